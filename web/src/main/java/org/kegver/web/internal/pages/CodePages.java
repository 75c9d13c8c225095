package org.kegver.web.internal.pages;

import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.kegver.evidence.sibling.ledger.NamePattern;
import org.kegver.evidence.sibling.ledger.Team;
import org.kegver.evidence.sibling.tables.Csv;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.Text;
import org.kegver.web.internal.Refusal;
import org.kegver.web.internal.requester.Actor;
import org.kegver.web.internal.requester.Profiles;
import org.kegver.web.internal.requester.Requester;
import org.kegver.web.internal.requester.Requesters;
import org.kegver.web.internal.requester.Teams;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.multipart.MultipartFile;
import org.springframework.web.servlet.mvc.support.RedirectAttributes;

/** Enrollment codes, and the requesters that hold them. */
@Controller
@RequestMapping("/admin/codes")
record CodePages(Requesters requesters, Clock clock, Teams teams, Profiles profiles) {
  private static final String PAGE = "/admin/codes";
  private static final int SIZE = 50;

  record Line(
      String id,
      String label,
      String grant,
      String profile,
      String expires,
      String uses,
      int attempts,
      boolean disabled,
      PageText.Badge state) {}

  @GetMapping
  String list(
      @RequestParam Optional<Long> before,
      @RequestParam(defaultValue = "") String id,
      @RequestAttribute Viewer viewer,
      Model model) {
    Actor actor = viewer.actor(teams);
    List<Requester> found =
        id.isBlank()
            ? requesters.before(actor, before.orElse(Long.MAX_VALUE), SIZE + 1)
            : requesters.find(actor, id.strip()).stream().toList();
    model
        .addAttribute("lines", found.stream().limit(SIZE).map(this::line).toList())
        .addAttribute("profiles", actor.team().map(Team::profiles).orElse(profiles.names()))
        .addAttribute(
            "own",
            actor
                .team()
                .map(team -> String.join(", ", NamePattern.texts(team.patterns())))
                .orElse(""))
        .addAttribute("id", id)
        .addAttribute("older", found.size() > SIZE ? found.get(SIZE - 1).seq() : null);
    return "codes";
  }

  /** Shows what the code would grant, and makes it once that is confirmed. */
  @PostMapping
  String one(
      @RequestParam String label,
      @RequestParam String subject,
      @RequestParam String names,
      @RequestParam(defaultValue = "") String patterns,
      @RequestParam(defaultValue = "") String profile,
      @RequestParam int days,
      @RequestParam int uses,
      @RequestParam(defaultValue = "false") boolean confirmed,
      @RequestAttribute Viewer viewer,
      HttpServletResponse response,
      Model model) {
    try {
      CodePlan plan =
          CodePlan.ofOne(label, subject, names, patterns, defaults(viewer, days, uses, profile));
      return confirmed ? create(viewer, plan, model) : preview(PAGE, plan, model);
    } catch (Refusal refusal) {
      return refuse(refusal, viewer, response, model);
    }
  }

  /**
   * Shows what the codes of a list would grant.
   *
   * @param confirmedList the list that a preview showed, which its form sends back to be made
   */
  @PostMapping("/bulk")
  String bulk(
      @RequestParam(defaultValue = "") String devices,
      @RequestParam Optional<MultipartFile> file,
      @RequestParam Optional<String> confirmedList,
      @RequestParam(defaultValue = "") String profile,
      @RequestParam int days,
      @RequestParam int uses,
      @RequestAttribute Viewer viewer,
      HttpServletResponse response,
      Model model)
      throws IOException {
    try {
      CodePlan.Defaults usual = defaults(viewer, days, uses, profile);
      if (confirmedList.isPresent()) {
        return create(viewer, CodePlan.ofConfirmed(confirmedList.orElseThrow(), usual), model);
      }
      return preview(
          PAGE + "/bulk", CodePlan.ofList(Forms.textOrFile("a list", devices, file), usual), model);
    } catch (Refusal refusal) {
      return refuse(refusal, viewer, response, model);
    }
  }

  @PostMapping("/reset-attempts")
  String reset(@RequestParam String id, @RequestAttribute Viewer viewer, RedirectAttributes next) {
    return Forms.act(
        next,
        PAGE,
        () -> {
          requesters.resetAttempts(viewer.actor(teams), id);
          return "The attempts of " + id + " are back at 0.";
        });
  }

  @PostMapping("/disable")
  String disable(
      @RequestParam String id, @RequestAttribute Viewer viewer, RedirectAttributes next) {
    return Forms.act(
        next,
        PAGE,
        () -> {
          requesters.disable(viewer.actor(teams), id);
          return id + " is disabled. Its certificates are not revoked.";
        });
  }

  private CodePlan.Defaults defaults(Viewer viewer, int days, int uses, String profile) {
    Actor actor = viewer.actor(teams);
    return new CodePlan.Defaults(days, uses, profile, order -> requesters.checked(actor, order));
  }

  private static String preview(String action, CodePlan plan, Model model) {
    model
        .addAttribute("action", action)
        .addAttribute("count", Text.count(plan.orders().size(), "code"))
        .addAttribute("plan", plan);
    return "codes-preview";
  }

  /** The codes are in this one answer. A redirect would have to store them in the session. */
  private String create(Viewer viewer, CodePlan plan, Model model) {
    List<Requesters.Created> made = requesters.create(viewer.actor(teams), plan.orders());
    StringBuilder csv = new StringBuilder(Csv.row(List.of("requester", "label", "code")));
    List<PageText.Fact> secrets = new ArrayList<>();
    for (Requesters.Created each : made) {
      String label = each.requester().label();
      csv.append(Csv.row(List.of(each.requester().id(), label, each.code())));
      secrets.add(PageText.Fact.code(Text.printable(label), each.code()));
    }
    model
        .addAttribute("title", Text.count(made.size(), "new enrollment code"))
        .addAttribute("back", PAGE)
        .addAttribute("secrets", secrets)
        .addAttribute(
            "csv", Base64.getEncoder().encodeToString(Bytes.utf8(csv.toString()).toArray()));
    return "secrets";
  }

  private String refuse(Refusal refusal, Viewer viewer, HttpServletResponse response, Model model) {
    response.setStatus(refusal.status().value());
    model.addAttribute("problem", refusal.getMessage() + " No code was made.");
    return list(Optional.empty(), "", viewer, model);
  }

  private Line line(Requester requester) {
    Optional<Requester.Code> code = requester.code();
    String grant =
        Stream.of(
                List.of(requester.grant().subject()),
                requester.grant().names(),
                requester.grant().patternTexts())
            .flatMap(List::stream)
            .filter(part -> !part.isEmpty())
            .collect(Collectors.joining(", "));
    return new Line(
        requester.id(),
        Text.printable(requester.label()),
        Text.printable(grant),
        requester.grant().profile().orElse(""),
        code.map(limits -> PageText.time(limits.expiresAt())).orElse("–"),
        code.map(limits -> limits.uses() + " of " + limits.maxUses()).orElse("–"),
        requester.attempts(),
        requester.disabled(),
        state(requester));
  }

  private PageText.Badge state(Requester requester) {
    if (requester.disabled()) {
      return new PageText.Badge("bad", "Disabled");
    }
    return new PageText.Badge("plain", requester.code().map(this::state).orElse("No code"));
  }

  private String state(Requester.Code code) {
    if (code.uses() >= code.maxUses()) {
      return "Used up";
    }
    return clock.instant().isAfter(code.expiresAt()) ? "Expired" : "Open";
  }
}
