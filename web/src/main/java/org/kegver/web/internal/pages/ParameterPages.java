package org.kegver.web.internal.pages;

import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.kegver.Parameters;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.sibling.setup.SetupStatement;
import org.kegver.web.internal.Reasons;
import org.kegver.web.internal.Refusal;
import org.kegver.web.internal.params.JointParameters;
import org.kegver.web.internal.params.ParameterRotation;
import org.kegver.web.internal.params.ParameterSets;
import org.kegver.web.internal.params.RunningRotations;
import org.kegver.web.internal.params.SetupSettings;
import org.kegver.web.internal.params.Succession;
import org.kegver.web.internal.requester.Actor;
import org.kegver.web.internal.search.EnrollmentSearch;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.multipart.MultipartFile;
import org.springframework.web.servlet.mvc.support.RedirectAttributes;

/** The CA's parameter sets. */
@Controller
@RequestMapping("/admin/parameters")
record ParameterPages(
    ParameterSets sets,
    ParameterRotation rotation,
    JointParameters joint,
    RunningRotations searches,
    SetupSettings settings,
    EnrollmentSearch search,
    Clock clock) {
  private static final String PAGE = "/admin/parameters";

  record Card(
      String name,
      String fingerprint,
      PageText.Badge state,
      boolean distrusted,
      boolean hasStatements,
      List<PageText.Fact> facts) {}

  @GetMapping
  String list(Model model) {
    Instant now = clock.instant();
    Succession succession = sets.succession();
    Optional<ParameterSets.Stored> current = succession.currentAt(now);
    model.addAttribute("sets", sets.all().stream().map(set -> card(set, succession, now)).toList());
    model.addAttribute("jointOnly", succession.isJointOnly());
    succession
        .deadline(now)
        .filter(deadline -> current.isPresent())
        .ifPresent(
            deadline ->
                model
                    .addAttribute("due", PageText.time(deadline.askFrom()))
                    .addAttribute("deadline", PageText.time(deadline.end())));
    model.addAttribute("current", current.map(set -> set.parameters().fingerprint()).orElse(null));
    searches
        .latest()
        .ifPresent(
            latest ->
                model
                    .addAttribute("search", latest)
                    .addAttribute("began", PageText.time(latest.startedAt()))
                    .addAttribute(
                        "seconds",
                        Duration.between(latest.startedAt(), clock.instant()).toSeconds()));
    return "parameters";
  }

  @PostMapping
  String rotate(@RequestAttribute Viewer viewer, RedirectAttributes next) {
    return Forms.act(
        next,
        PAGE,
        () -> {
          rotation.start(viewer.name(), Optional.empty());
          return "The rotation has begun.";
        });
  }

  @PostMapping("/joint")
  String install(
      @RequestParam(name = "file") Optional<List<MultipartFile>> uploads,
      @RequestAttribute Viewer viewer,
      RedirectAttributes next)
      throws IOException {
    List<byte[]> files = new ArrayList<>();
    for (MultipartFile upload : uploads.orElse(List.of())) {
      if (!upload.isEmpty()) {
        files.add(upload.getBytes());
      }
    }
    return Forms.act(next, PAGE, () -> outcome(joint.install(viewer.name(), files)));
  }

  @PostMapping("/alone")
  String rotateAlone(
      @RequestParam String reason,
      @RequestParam(defaultValue = "false") boolean confirmed,
      @RequestAttribute Viewer viewer,
      Model model,
      RedirectAttributes next) {
    try {
      String why = Reasons.checked(reason);
      if (!confirmed) {
        List<String> effects =
            List.of(
                "The service makes a set alone, which becomes current, and makes later sets alone too.",
                "For keys under those sets, an auditor must take the CA's word that the trapdoor is gone.",
                "The ledger records the reason: " + Text.printable(why));
        return new Confirmation(
                "Go back to self-made parameters?",
                effects,
                List.of(),
                "Make parameters alone",
                PAGE)
            .show(model);
      }
      rotation.start(viewer.name(), Optional.of(why));
    } catch (Refusal refusal) {
      return Forms.refuse(next, PAGE, refusal);
    }
    next.addFlashAttribute("done", "The rotation has begun.");
    return "redirect:" + PAGE;
  }

  @PostMapping("/{fingerprint}/distrust")
  String distrust(
      @PathVariable String fingerprint,
      @RequestParam String from,
      @RequestParam String reason,
      @RequestParam(defaultValue = "false") boolean confirmed,
      @RequestAttribute Viewer viewer,
      Model model,
      RedirectAttributes next) {
    try {
      ParameterSets.Stored set =
          sets.find(fingerprint).orElseThrow(() -> Refusal.notFound("parameter set"));
      String why = Reasons.checked(reason);
      Instant start = start(from, set);
      if (!confirmed) {
        return preview(set, start, why, viewer).show(model);
      }
      sets.distrust(viewer.name(), fingerprint, start, why);
    } catch (Refusal refusal) {
      next.addFlashAttribute("refusedSet", fingerprint);
      return Forms.refuse(next, PAGE, refusal);
    }
    next.addFlashAttribute(
        "done",
        "The parameters are distrusted. Nothing is revoked yet."
            + (sets.current().isEmpty()
                ? " There are no current parameters now: "
                    + (sets.succession().isJointOnly()
                        ? "install the result of a new joint setup."
                        : "rotate them.")
                : ""));
    return "redirect:/enrollments?distrusted=" + fingerprint;
  }

  private Instant start(String day, ParameterSets.Stored set) {
    Instant start;
    try {
      start = LocalDate.parse(day.strip()).atStartOfDay(ZoneOffset.UTC).toInstant();
    } catch (DateTimeParseException e) {
      throw Refusal.badInput("Write a day as 2030-01-31.");
    }
    if (start.isAfter(clock.instant()) || start.isBefore(Instant.EPOCH)) {
      throw Refusal.badInput("Distrust must begin between 1970 and now.");
    }
    if (!set.isTrustedAt(start)) {
      throw Refusal.badInput(
          "Nothing changed: these parameters are already distrusted from "
              + PageText.time(set.distrustedFrom().orElseThrow())
              + ".");
    }
    return start;
  }

  private Confirmation preview(
      ParameterSets.Stored set, Instant start, String reason, Viewer viewer) {
    String fingerprint = set.parameters().fingerprint();
    List<Long> certified = sets.certifiedSince(fingerprint, start);
    List<String> effects =
        List.of(
            effectOnEnrollment(set),
            Text.count(certified.size(), "certificate")
                + ", with a key verified under "
                + fingerprint
                + " since "
                + PageText.time(start)
                + ", can then be renewed only with a new key. Nothing is revoked.",
            "The ledger records the reason: " + Text.printable(reason));
    Actor actor = Actor.unlimited(viewer.name());
    return new Confirmation(
        "Distrust these parameters?",
        effects,
        // One more than is shown, so that the page says that there are more.
        certified.stream()
            .limit(Confirmation.MAX_SHOWN + 1L)
            .map(seq -> EnrollmentLine.of(search.get(actor, seq)))
            .toList(),
        "Distrust for good",
        PAGE);
  }

  private String effectOnEnrollment(ParameterSets.Stored set) {
    List<ParameterSets.Stored> all = sets.all();
    if (sets.currentOf(all).filter(current -> current.seq() == set.seq()).isEmpty()) {
      return "These are not the current parameters. Only a client that is pinned to them can no longer enroll.";
    }
    Succession succession = sets.succession();
    if (succession.isJointOnly() && succession.without(set).currentAt(clock.instant()).isEmpty()) {
      return "These are the current parameters, so all enrollment stops until you install the result of a new joint setup. To avoid that, cancel and install it first.";
    }
    return succession
        .without(set)
        .currentAt(clock.instant())
        .map(
            other ->
                "These are the current parameters. New keys will use "
                    + other.parameters().fingerprint()
                    + " instead.")
        .orElse(
            "These are the current parameters, so all enrollment stops until "
                + (settings.autoRotate()
                    ? "the service has made new ones, which can take minutes"
                    : "you make new ones")
                + ". To avoid that, cancel and rotate first.");
  }

  private static String outcome(JointParameters.Installed set) {
    return (set.added()
            ? "The parameters are installed. "
            : "The parameters were installed already. ")
        + (set.current()
            ? "New keys use them now."
            : set.currentFrom()
                .map(from -> "They become current at " + PageText.time(from) + ".")
                .orElse("They become current only if the other joint parameters are distrusted."));
  }

  private static Card card(ParameterSets.Stored set, Succession succession, Instant now) {
    Parameters parameters = set.parameters();
    boolean current = succession.currentAt(now).equals(Optional.of(set));
    boolean coming =
        now.isBefore(parameters.notBefore())
            || (set.hasStatements() && succession.currentFrom(set, now).isPresent());
    String other = succession.isWithdrawn(set) ? "Withdrawn" : coming ? "Next" : "Earlier";
    String use = current ? "Current" : set.ours() ? other : "For audits only";
    PageText.Badge state =
        set.distrustedFrom()
            .map(from -> new PageText.Badge("bad", "Distrusted from " + PageText.time(from)))
            .orElse(new PageText.Badge(current ? "note" : "plain", use));
    return new Card(
        Text.printable(parameters.name()),
        parameters.fingerprint(),
        state,
        set.distrustedFrom().isPresent(),
        set.hasStatements(),
        facts(set));
  }

  private static List<PageText.Fact> facts(ParameterSets.Stored set) {
    Parameters parameters = set.parameters();
    List<PageText.Fact> facts = new ArrayList<>();
    facts.add(PageText.Fact.code("Fingerprint", parameters.fingerprint()));
    facts.add(PageText.Fact.text("Valid", PageText.validity(parameters)));
    facts.add(PageText.Fact.text("Group", parameters.groupBits() + " bits"));
    for (SetupStatement statement : set.statements()) {
      boolean ofCa = statement.signer() == SetupStatement.Role.CA;
      Certificate signer = ofCa ? statement.ca() : statement.witness();
      String whose = ofCa ? "CA's" : "Witness's";
      facts.add(
          PageText.Fact.text(
              whose + " statement",
              "Signed as %s at %s, after %s"
                  .formatted(
                      Text.printable(signer.subject().text()),
                      PageText.time(statement.signedAt()),
                      Text.count(statement.runs(), "run"))));
      facts.add(
          PageText.Fact.code(whose + " certificate, SHA-256", signer.encoded().sha256().hex()));
    }
    set.madeAloneBecause()
        .ifPresent(why -> facts.add(PageText.Fact.text("Made alone because", Text.printable(why))));
    return facts;
  }
}
