package org.kegver.web.internal.pages;

import java.util.List;
import java.util.stream.Collectors;
import org.kegver.evidence.sibling.ledger.Team;
import org.kegver.sibling.base.Text;
import org.kegver.web.internal.RandomSecrets;
import org.kegver.web.internal.Refusal;
import org.kegver.web.internal.requester.Profiles;
import org.kegver.web.internal.requester.Teams;
import org.kegver.web.internal.security.Accounts;
import org.kegver.web.internal.security.Role;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.mvc.support.RedirectAttributes;

/** Local accounts and their tokens. */
@Controller
@RequestMapping("/admin/accounts")
record AccountPages(Accounts accounts, LocalSessions sessions, Teams teams, Profiles profiles) {
  private static final String PAGE = "/admin/accounts";

  @GetMapping
  String list(Model model) {
    List<Accounts.Account> all = accounts.all();
    model
        .addAttribute("accounts", all)
        .addAttribute("profiles", String.join(" ", profiles.names()))
        .addAttribute(
            "teams",
            all.stream()
                .filter(account -> account.role() == Role.TEAM)
                .map(account -> teams.get(account.name()))
                .collect(Collectors.toMap(Team::name, team -> team)));
    return "accounts";
  }

  /** The service picks the first password, so that none is weak or shared between accounts. */
  @PostMapping
  String create(
      @RequestParam String name,
      @RequestParam String role,
      @RequestParam(defaultValue = "") String patterns,
      @RequestParam(name = "profiles", defaultValue = "") String allowed,
      @RequestAttribute Viewer viewer,
      Model model,
      RedirectAttributes next) {
    String password = RandomSecrets.create("");
    try {
      Role chosen = Text.constant(Role.values(), role).orElseThrow(() -> Refusal.notFound("role"));
      if (chosen == Role.TEAM) {
        accounts.createTeam(
            viewer.name(), name.strip(), Forms.words(patterns), Forms.words(allowed), password);
      } else if (patterns.isBlank() && allowed.isBlank()) {
        accounts.create(viewer.name(), name.strip(), chosen, password);
      } else {
        throw Refusal.badInput("Patterns and profiles limit only the role team.");
      }
    } catch (Refusal refusal) {
      next.addFlashAttribute("problem", refusal.getMessage());
      return "redirect:" + PAGE;
    }
    return once(model, "New account", "Password of " + name.strip(), password);
  }

  @PostMapping("/password")
  String password(@RequestParam String name, @RequestAttribute Viewer viewer, Model model) {
    String password = RandomSecrets.create("");
    accounts.setPassword(viewer.name(), name, password);
    return once(model, "New password", "Password of " + name, password);
  }

  @PostMapping("/token")
  String token(@RequestParam String name, @RequestAttribute Viewer viewer, Model model) {
    return once(model, "New token", "Token of " + name, accounts.newToken(viewer.name(), name));
  }

  @PostMapping("/disabled")
  String setDisabled(
      @RequestParam String name,
      @RequestParam boolean disabled,
      @RequestAttribute Viewer viewer,
      RedirectAttributes next) {
    return Forms.act(
        next,
        PAGE,
        () -> {
          if (disabled && name.equals(viewer.name())) {
            throw Refusal.badInput("Another administrator must disable your account.");
          }
          accounts.setDisabled(viewer.name(), name, disabled);
          if (disabled) {
            sessions.endAll(name);
          }
          return name + (disabled ? " is disabled and signed out." : " is enabled.");
        });
  }

  private static String once(Model model, String title, String name, String secret) {
    model
        .addAttribute("title", title)
        .addAttribute("back", PAGE)
        .addAttribute("secrets", List.of(PageText.Fact.code(name, secret)));
    return "secrets";
  }
}
