package org.kegver.web.internal.pages;

import java.time.Clock;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.kegver.evidence.sibling.ledger.LedgerRow;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Text;
import org.kegver.web.internal.enroll.Decisions;
import org.kegver.web.internal.enroll.EnrollmentRow;
import org.kegver.web.internal.enroll.OutsideRevocations;
import org.kegver.web.internal.enroll.RenewalLines;
import org.kegver.web.internal.enroll.RevocationTargets;
import org.kegver.web.internal.enroll.Revocations;
import org.kegver.web.internal.enroll.TeamLimits;
import org.kegver.web.internal.evidence.EvidenceArchives;
import org.kegver.web.internal.issuer.IssuingCas;
import org.kegver.web.internal.issuer.RevocationReason;
import org.kegver.web.internal.ledger.Ledger;
import org.kegver.web.internal.requester.Actor;
import org.kegver.web.internal.requester.Teams;
import org.kegver.web.internal.search.EnrollmentSearch;
import org.springframework.http.ResponseEntity;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RequestParam;

/** The page of one enrollment, which shows whether its key was made properly, and the evidence. */
@Controller
record EnrollmentPage(
    EnrollmentSearch search,
    Replays replays,
    EvidenceArchives evidence,
    Ledger ledger,
    Decisions decisions,
    Conclusions conclusions,
    EnrollmentFacts facts,
    KeyOwners owners,
    RenewalLines lines,
    IssuingCas cas,
    Revocations revocations,
    OutsideRevocations outside,
    Clock clock,
    RevocationTargets targets,
    Teams teams,
    TeamLimits limits) {
  private static final int MAX_LINE = 50;

  @GetMapping("/enrollments/{id}")
  String enrollment(
      @PathVariable long id,
      @RequestParam(defaultValue = "false") boolean again,
      @RequestParam Optional<Long> certificate,
      @RequestAttribute Viewer viewer,
      Model model) {
    describe(viewer.actor(teams), id, certificate, model);
    offerForms(viewer, decisions.get(id), model);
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

  private void describe(Actor actor, long id, Optional<Long> certificate, Model model) {
    EnrollmentSearch.Hit hit = search.get(actor, id);
    EnrollmentRow row = decisions.withChosenCertificate(hit.row(), certificate);
    LedgerRow.Decision decision = ledger.readAsStored(id, LedgerRow.Decision.class);
    Optional<CertificateSigner> signer = row.certificate().map(held -> signer(held.seq()));
    Replays.Replay replay = replays.run(row, signer.map(CertificateSigner::cas).orElse(List.of()));
    boolean belied =
        !replay.differences().isEmpty()
            || signer.filter(one -> one.tone().equals("bad")).isPresent();
    Conclusions.Conclusion conclusion = conclusions.of(actor, hit, row, decision, belied);
    String subject = decision.report().subject().orElse("");
    EnrollmentKind kind = EnrollmentKind.of(row);
    boolean refused = kind == EnrollmentKind.REFUSED;
    model
        .addAttribute("id", id)
        .addAttribute("subject", PageText.subject(subject.isEmpty() ? row.subject() : subject))
        .addAttribute("kind", kind)
        .addAttribute("refused", refused)
        .addAttribute("otherCause", refused && !decision.decision().equals("not-verified"))
        .addAttribute("marks", EnrollmentLine.marks(hit))
        .addAttribute("tone", conclusion.tone())
        .addAttribute("headline", conclusion.headline())
        .addAttribute("reason", PageText.plain(Text.printable(decision.reason())))
        .addAttribute("warnings", conclusion.warnings())
        .addAttribute("names", conclusion.names())
        .addAttribute(
            "owner",
            row.keyHash().filter(key -> refused).flatMap(key -> owners.of(actor, key)).orElse(null))
        .addAttribute("signer", signer.orElse(null))
        .addAttribute("differences", replay.differences())
        .addAttribute(
            "findings",
            decision.findings().stream().map(finding -> Text.printable(finding.message())).toList())
        .addAttribute("explanation", replay.explanation().orElse(null))
        .addAttribute(
            "asOf", replay.report().map(again -> PageText.time(again.verifiedAt())).orElse(""))
        .addAttribute("first", row.isRenewal() ? row.origin().orElseThrow().seq() : null)
        .addAttribute("facts", facts.of(actor, row, decision))
        .addAttribute("now", PageText.time(clock.instant()))
        .addAttribute("chosen", certificate.map(seq -> "certificate=" + seq).orElse(null))
        .addAttribute(
            "handedBack",
            row.route().takesCertificatesBack()
                ? decisions.withEachCertificate(row).stream()
                    .flatMap(one -> one.certificate().stream())
                    .toList()
                : List.of());
    describeLine(actor, row.keyHash().filter(key -> !refused), model);
  }

  private CertificateSigner signer(long seq) {
    try {
      return CertificateSigner.of(ledger.readAsStored(seq, LedgerRow.Issued.class), cas);
    } catch (FormatException e) {
      throw Ledger.damaged(seq, e);
    }
  }

  private void describeLine(Actor actor, Optional<String> keyHash, Model model) {
    List<EnrollmentRow> line =
        keyHash.map(lines::enrollmentsWith).orElse(List.of()).stream()
            .filter(other -> limits.shows(actor, other))
            .limit(MAX_LINE + 1)
            .toList();
    model
        .addAttribute("lineIsCut", line.size() > MAX_LINE)
        .addAttribute(
            "lines",
            line.stream()
                .limit(MAX_LINE)
                .map(other -> EnrollmentLine.of(search.get(actor, other.seq())))
                .toList());
  }

  private void offerForms(Viewer viewer, EnrollmentRow row, Model model) {
    if (!viewer.admin() && !viewer.team()) {
      return;
    }
    Actor anyone = Actor.unlimited(viewer.name());
    List<String> serials = outside.serials(row);
    Map<String, String> reasons = new LinkedHashMap<>();
    Arrays.stream(RevocationReason.values())
        .filter(reason -> reason != RevocationReason.KEY_COMPROMISE)
        .forEach(
            reason -> reasons.put(reason.toString(), "Because " + Conclusions.meaning(reason)));
    model
        .addAttribute(
            "canMark",
            row.keyHash()
                .filter(key -> revocations.preview(anyone, targets.key(key, true)).changes())
                .isPresent())
        .addAttribute("canRevoke", !serials.isEmpty() && row.revokedAt().isEmpty())
        .addAttribute("canRecord", viewer.admin() && outside.isOwed(row))
        .addAttribute("serials", String.join(", ", serials))
        .addAttribute("reasons", reasons);
  }
}
