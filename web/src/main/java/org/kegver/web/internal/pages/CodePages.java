package org.kegver.web.internal.pages;

import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Clock;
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
import org.kegver.web.internal.requester.RequesterSearch;
import org.kegver.web.internal.requester.RequesterSearch.Selection;
import org.kegver.web.internal.requester.Requesters;
import org.kegver.web.internal.requester.Teams;
import org.springframework.http.HttpHeaders;
import org.springframework.http.ResponseEntity;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.multipart.MultipartFile;
import org.springframework.web.servlet.support.ServletUriComponentsBuilder;

/** Enrollment codes, and the requesters that hold them. */
@Controller
@RequestMapping("/admin/codes")
record CodePages(
    Requesters requesters, RequesterSearch search, Clock clock, Teams teams, Profiles profiles) {
  static final String PAGE = "/admin/codes";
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
      boolean hasCode,
      PageText.Badge state) {}

  @GetMapping
  String list(
      @RequestParam Optional<Long> before,
      @RequestParam(defaultValue = "") String id,
      @RequestParam(defaultValue = "") String batch,
      @RequestParam(defaultValue = "") String q,
      @RequestAttribute Viewer viewer,
      Model model) {
    Actor actor = viewer.actor(teams);
    Selection which = new Selection(id, batch, q);
    List<Requester> found = search.find(actor, which, before.orElse(Long.MAX_VALUE), SIZE + 1);
    model
        .addAttribute("lines", found.stream().limit(SIZE).map(this::line).toList())
        .addAttribute("profiles", actor.team().map(Team::profiles).orElse(profiles.names()))
        .addAttribute(
            "own",
            actor
                .team()
                .map(team -> String.join(", ", NamePattern.texts(team.patterns())))
                .orElse(""))
        .addAttribute("which", which)
        .addAttribute("query", query(which))
        .addAttribute("newest", before.isPresent() || found.isEmpty() ? null : found.get(0).seq())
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
      model.addAttribute("refusedList", true);
      // A page cannot choose a file again, so its text comes back in the field for pasting.
      if (devices.isBlank() && file.isPresent()) {
        model.addAttribute("uploaded", Text.decode(file.orElseThrow().getBytes()));
      }
      return refuse(refusal, viewer, response, model);
    }
  }

  /** The page sends its codes back, since a link would have them in its address. */
  @PostMapping("/csv")
  ResponseEntity<byte[]> csv(@RequestParam String codes, @RequestAttribute Viewer viewer) {
    Actor actor = viewer.actor(teams);
    StringBuilder csv = new StringBuilder(Csv.row(NewCode.COLUMNS));
    for (String code : Forms.words(codes)) {
      Requester holder =
          requesters
              .withCode(code)
              .filter(actor::reaches)
              .orElseThrow(() -> Refusal.notFound("code"));
      csv.append(Csv.row(new NewCode(holder, code).cells()));
    }
    return ResponseEntity.ok()
        .header(HttpHeaders.CONTENT_TYPE, "text/csv;charset=UTF-8")
        .header(HttpHeaders.CONTENT_DISPOSITION, "attachment; filename=\"codes.csv\"")
        .body(Bytes.utf8(csv.toString()).toArray());
  }

  /** The selection as the list's address has it. */
  static String query(Selection which) {
    if (!which.id().isBlank()) {
      return "id=" + PageText.query(which.id());
    }
    return which.batch().isBlank()
        ? "q=" + PageText.query(which.text())
        : "batch=" + PageText.query(which.batch());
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
    List<NewCode> made =
        requesters.create(viewer.actor(teams), plan.orders()).stream()
            .map(each -> new NewCode(each.requester(), each.code()))
            .toList();
    RepeatedFormFilter.keepAnswer();
    model
        .addAttribute("title", Text.count(made.size(), "new enrollment code"))
        .addAttribute("made", made)
        .addAttribute("picksNames", made.stream().anyMatch(NewCode::picksNames))
        .addAttribute("codes", made.stream().map(NewCode::code).collect(Collectors.joining(" ")))
        .addAttribute(
            "service", ServletUriComponentsBuilder.fromCurrentContextPath().toUriString());
    return "codes-made";
  }

  private String refuse(Refusal refusal, Viewer viewer, HttpServletResponse response, Model model) {
    response.setStatus(refusal.status().value());
    model.addAttribute("problem", refusal.getMessage() + " No code was made.");
    return list(Optional.empty(), "", "", "", viewer, model);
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
        code.isPresent(),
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
