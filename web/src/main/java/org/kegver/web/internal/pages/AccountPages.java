package org.kegver.web.internal.pages;

import java.util.ArrayList;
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
  private static final String TOKEN_STOPS =
      "The present token stops working at once, and so does every program that uses it.";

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
      return Forms.refuse(next, PAGE, refusal);
    }
    return once(model, "New account", "Password of " + name.strip(), password);
  }

  @PostMapping("/password")
  String password(
      @RequestParam String name,
      @RequestParam(defaultValue = "false") boolean removeToken,
      @RequestParam(defaultValue = "false") boolean confirmed,
      @RequestAttribute Viewer viewer,
      Model model) {
    if (!confirmed) {
      List<String> effects = new ArrayList<>();
      effects.add("The present password stops working, and " + name + " is signed out everywhere.");
      if (accounts.get(name).hasToken()) {
        effects.add(removeToken ? TOKEN_STOPS : "The account's token keeps working.");
      }
      return confirm(model, "Replace the password of " + name, effects);
    }
    String password = RandomSecrets.create("");
    boolean hadToken = accounts.get(name).hasToken();
    accounts.setPassword(viewer.name(), name, password, removeToken);
    if (removeToken && hadToken) {
      model.addAttribute("done", "The token of " + name + " is removed.");
    }
    return once(model, "New password", "Password of " + name, password);
  }

  @PostMapping("/token")
  String token(
      @RequestParam String name,
      @RequestParam(defaultValue = "false") boolean confirmed,
      @RequestAttribute Viewer viewer,
      Model model) {
    if (!confirmed && accounts.get(name).hasToken()) {
      return confirm(model, "Replace the token of " + name, List.of(TOKEN_STOPS));
    }
    return once(model, "New token", "Token of " + name, accounts.newToken(viewer.name(), name));
  }

  @PostMapping("/remove-token")
  String removeToken(
      @RequestParam String name,
      @RequestParam(defaultValue = "false") boolean confirmed,
      @RequestAttribute Viewer viewer,
      Model model,
      RedirectAttributes next) {
    if (!confirmed && accounts.get(name).hasToken()) {
      return confirm(model, "Remove the token of " + name, List.of(TOKEN_STOPS));
    }
    return Forms.act(
        next,
        PAGE,
        () ->
            accounts.removeToken(viewer.name(), name)
                ? "The token of " + name + " is removed."
                : "Nothing changed: " + name + " has no token.");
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
          if (accounts.get(name).disabled() == disabled) {
            return "Nothing changed: "
                + name
                + " was already "
                + (disabled ? "disabled." : "enabled.");
          }
          accounts.setDisabled(viewer.name(), name, disabled);
          if (disabled) {
            sessions.endAll(name);
          }
          return name + (disabled ? " is disabled and signed out." : " is enabled.");
        });
  }

  private static String confirm(Model model, String action, List<String> effects) {
    return new Confirmation(action + "?", effects, List.of(), action, PAGE).show(model);
  }

  private static String once(Model model, String title, String name, String secret) {
    RepeatedFormFilter.keepAnswer();
    model
        .addAttribute("title", title)
        .addAttribute("back", PAGE)
        .addAttribute("secrets", List.of(PageText.Fact.code(name, secret)));
    return "secrets";
  }
}
