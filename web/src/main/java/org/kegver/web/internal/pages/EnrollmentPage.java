package org.kegver.web.internal.pages;

import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.kegver.evidence.sibling.ledger.LedgerRow;
import org.kegver.evidence.sibling.ledger.WithoutProof;
import org.kegver.sibling.base.Text;
import org.kegver.web.internal.Refusal;
import org.kegver.web.internal.enroll.Decisions;
import org.kegver.web.internal.enroll.EnrollmentRow;
import org.kegver.web.internal.enroll.KeyHistory;
import org.kegver.web.internal.enroll.RevocationTargets;
import org.kegver.web.internal.enroll.Revocations;
import org.kegver.web.internal.enroll.TeamLimits;
import org.kegver.web.internal.evidence.EvidenceArchives;
import org.kegver.web.internal.ledger.Ledger;
import org.kegver.web.internal.pages.PageText.Fact;
import org.kegver.web.internal.requester.Actor;
import org.kegver.web.internal.requester.Requesters;
import org.kegver.web.internal.requester.Teams;
import org.kegver.web.internal.search.EnrollmentSearch;
import org.springframework.http.ResponseEntity;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.mvc.support.RedirectAttributes;

/** The page of one enrollment, which shows whether its key was made properly, and the evidence. */
@Controller
record EnrollmentPage(
    EnrollmentSearch search,
    Replays replays,
    EvidenceArchives evidence,
    Ledger ledger,
    Decisions decisions,
    KeyHistory keys,
    Requesters requesters,
    Revocations revocations,
    Clock clock,
    RevocationTargets targets,
    Teams teams,
    TeamLimits limits) {

  @GetMapping("/enrollments/{id}")
  String enrollment(
      @PathVariable long id,
      @RequestParam(defaultValue = "false") boolean again,
      @RequestParam Optional<Long> certificate,
      @RequestAttribute Viewer viewer,
      Model model) {
    describe(viewer.actor(teams), id, certificate, model);
    model.addAttribute("again", again).addAttribute("print", false);
    return "enrollment";
  }

  @GetMapping("/enrollments/{id}/report")
  String report(
      @PathVariable long id,
      @RequestParam Optional<Long> certificate,
      @RequestAttribute Viewer viewer,
      Model model) {
    describe(viewer.actor(teams), id, certificate, model);
    model.addAttribute("again", true).addAttribute("print", true);
    return "enrollment";
  }

  @GetMapping("/enrollments/{id}/evidence")
  ResponseEntity<byte[]> archive(
      @PathVariable long id,
      @RequestParam Optional<Long> certificate,
      @RequestAttribute Viewer viewer) {
    limits.requireShown(viewer.actor(teams), id);
    return evidence.download(id, certificate);
  }

  @PostMapping("/admin/enrollments/{id}/compromise")
  String compromise(
      @PathVariable long id,
      @RequestParam String reason,
      @RequestParam(defaultValue = "false") boolean onlyThisKey,
      @RequestAttribute Viewer viewer,
      RedirectAttributes next) {
    Actor actor = viewer.actor(teams);
    String keyHash =
        search.get(actor, id).row().keyHash().orElseThrow(() -> Refusal.notFound("key"));
    Revocations.Outcome marked =
        revocations.revoke(actor, reason, () -> targets.key(keyHash, !onlyThisKey));
    next.addFlashAttribute(
        "done",
        "The key is marked as compromised. "
            + Text.count(marked.revoked(), "certificate")
            + " revoked."
            + (marked.owed() == 0
                ? ""
                : " The issuer has yet to confirm " + marked.owed() + " more.")
            + (marked.elsewhere() == 0
                ? ""
                : " Another CA issued for "
                    + Text.count(marked.elsewhere(), "enrollment")
                    + "; revoke there by hand."));
    return "redirect:/enrollments/" + id;
  }

  private void describe(Actor actor, long id, Optional<Long> certificate, Model model) {
    EnrollmentSearch.Hit hit = search.get(actor, id);
    EnrollmentRow row = decisions.withChosenCertificate(hit.row(), certificate);
    LedgerRow.Decision decision = ledger.readAsStored(id, LedgerRow.Decision.class);
    Replays.Replay replay = replays.run(row);
    boolean compromised = row.keyHash().filter(keys::isCompromised).isPresent();
    List<String> warnings = warnings(hit, compromised);
    List<Revocations.Reached> line =
        row
            .keyHash()
            .map(
                hash ->
                    revocations
                        .preview(Actor.unlimited(actor.name()), targets.key(hash, true))
                        .certificates())
            .orElse(List.of())
            .stream()
            .filter(other -> limits.shows(actor, other.row()))
            .toList();
    String subject = decision.report().subject().orElse("");
    EnrollmentKind kind = EnrollmentKind.of(row);
    boolean doubted =
        !replay.differences().isEmpty()
            || (kind != EnrollmentKind.REFUSED && (compromised || hit.distrusted()));
    model
        .addAttribute("id", id)
        .addAttribute("subject", PageText.subject(subject.isEmpty() ? row.subject() : subject))
        .addAttribute("kind", kind)
        .addAttribute("marks", PageText.marks(hit))
        .addAttribute("tone", doubted ? "bad" : kind.tone())
        .addAttribute("headline", doubted ? "Do not rely on this key" : headline(kind))
        .addAttribute("reason", Text.printable(decision.reason()))
        .addAttribute("warnings", warnings)
        .addAttribute("differences", replay.differences())
        .addAttribute(
            "findings",
            decision.findings().stream().map(finding -> Text.printable(finding.message())).toList())
        .addAttribute("explanation", replay.explanation().orElse(null))
        .addAttribute(
            "asOf", replay.report().map(again -> PageText.time(again.verifiedAt())).orElse(""))
        .addAttribute("first", row.isRenewal() ? row.origin().orElseThrow().seq() : null)
        .addAttribute("facts", facts(actor, row, decision))
        .addAttribute("now", PageText.time(clock.instant()))
        .addAttribute("chosen", certificate.map(seq -> "certificate=" + seq).orElse(null))
        .addAttribute(
            "handedBack",
            row.route().takesCertificatesBack()
                ? decisions.withEachCertificate(row).stream()
                    .flatMap(one -> one.certificate().stream())
                    .toList()
                : List.of())
        .addAttribute("line", line)
        .addAttribute(
            "canMark",
            row.keyHash().isPresent()
                && (!compromised
                    || revocations.uncutLines().contains(id)
                    || line.stream().anyMatch(other -> !other.already())));
  }

  private static String headline(EnrollmentKind kind) {
    return switch (kind) {
      case ONLINE -> "This key was made together with the CA";
      case OFFLINE -> "This key was made offline, which proves less";
      case UNPROVED -> "This key was allowed without proof";
      case REFUSED -> "This request was refused";
    };
  }

  private List<String> warnings(EnrollmentSearch.Hit hit, boolean compromised) {
    List<String> warnings = new ArrayList<>();
    if (compromised) {
      warnings.add("This key is marked as compromised.");
    }
    EnrollmentRow row = hit.row();
    if (row.revokedAt().isPresent()) {
      String time = PageText.time(row.revokedAt().orElseThrow());
      String why = revocations.reason(row.seq()).map(reason -> " (" + reason + ")").orElse("");
      warnings.add(
          row.revocationOwed()
              ? "Its certificate was to be revoked at "
                  + time
                  + (row.route().takesCertificatesBack()
                      ? ". That is owed elsewhere: revoke it at its CA."
                      : ", and the issuer has not confirmed that.")
              : "Its certificate was revoked at " + time + why + ".");
    }
    if (hit.distrusted()) {
      warnings.add(
          "The CA has distrusted the parameters for the time at which this key was verified. Its checks may pass, but they no longer show how it was made.");
    }
    return warnings;
  }

  private List<Fact> facts(Actor actor, EnrollmentRow row, LedgerRow.Decision decision) {
    LedgerRow.Decision.Facts report = decision.report();
    String id = decision.requester();
    String requester =
        requesters.find(actor, id).map(known -> known.label() + " (" + id + ")").orElse(id);
    Optional<LedgerRow.Issued> certificate =
        row.certificate().map(issued -> ledger.readAsStored(issued.seq(), LedgerRow.Issued.class));
    return Fact.filled(
        Fact.text("Decided", PageText.time(row.decidedAt())),
        Fact.code("Verdict", report.verdict() + (row.isRenewal() ? " (a renewal)" : "")),
        Fact.code("Decision", decision.decision()),
        Fact.code(
            "Allowed by the mode", decision.withoutProof().map(WithoutProof::mode).orElse("")),
        Fact.text("Names", String.join(", ", report.names())),
        Fact.text("Requester", requester),
        Fact.text(
            "Profile", requesters.find(id).flatMap(known -> known.grant().profile()).orElse("")),
        Fact.text("Route", decision.route()),
        Fact.text("Key type", report.keyType().orElse("")),
        Fact.keyHash(row.keyHash().orElse("")),
        Fact.code("Serial number", certificate.map(LedgerRow.Issued::serial).orElse("")),
        Fact.text(
            "Issued by",
            certificate
                .filter(one -> !one.wasHandedBack())
                .map(LedgerRow.Issued::issuer)
                .orElse("")),
        Fact.text("Handed back by", certificate.flatMap(LedgerRow.Issued::actor).orElse("")),
        Fact.text(
            "Expires",
            row.certificate().map(issued -> PageText.time(issued.notAfter())).orElse("")),
        Fact.code(
            "Hash of ledger row " + row.seq(),
            ledger.row(row.seq()).map(Ledger.Row::hash).orElse("")));
  }
}
