package org.kegver.web.internal.pages;

import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.kegver.evidence.sibling.ledger.LedgerRow;
import org.kegver.evidence.sibling.ledger.WithoutProof;
import org.kegver.sibling.base.Text;
import org.kegver.web.internal.enroll.EnrollmentRow;
import org.kegver.web.internal.ledger.Ledger;
import org.kegver.web.internal.pages.PageText.Fact;
import org.kegver.web.internal.requester.Actor;
import org.kegver.web.internal.requester.Requesters;
import org.springframework.stereotype.Component;

/** The record of an enrollment, with a few words on each term of ours. */
@Component
record EnrollmentFacts(Ledger ledger, Requesters requesters, Clock clock) {

  /** A fact, and what it means; the note may be empty. */
  record Noted(Fact fact, String note) {}

  private static final Map<String, String> NOTES =
      Map.of(
          "Requester",
              "Who asked. Each enrollment code has its own requester, and renewals keep it.",
          "Profile", "The kind of certificate that this requester gets.",
          "Route", "How the request reached the service.",
          "Decision", "What the service did with the request, as the ledger and the API name it.",
          "Verdict on the proof",
              "Whether the request shows how its key was made. The service can refuse a request whatever this says.",
          "Allowed by the mode", "The step of the rollout that let a key pass without proof.");

  /** The label and the id, or the id alone if this actor may not see the requester. */
  static String requesterName(Requesters requesters, Actor actor, String id) {
    return Text.printable(
        requesters
            .find(actor, id)
            .filter(known -> !known.label().isEmpty())
            .map(known -> known.label() + " (" + id + ")")
            .orElse(id));
  }

  List<Noted> of(Actor actor, EnrollmentRow row, LedgerRow.Decision decision) {
    LedgerRow.Decision.Facts report = decision.report();
    String id = decision.requester();
    Optional<LedgerRow.Issued> certificate =
        row.certificate().map(issued -> ledger.readAsStored(issued.seq(), LedgerRow.Issued.class));
    Optional<Instant> end = row.certificate().map(EnrollmentRow.Issued::notAfter);
    return Fact.filled(
            Fact.text("Names", String.join(", ", report.names())),
            new Fact(
                "Requester",
                requesterName(requesters, actor, id),
                false,
                "/certificates?requester=" + PageText.query(id)),
            Fact.text(
                "Profile",
                requesters.find(id).flatMap(known -> known.grant().profile()).orElse("")),
            Fact.text("Decided", PageText.time(row.decidedAt())),
            Fact.text(
                end.filter(clock.instant()::isAfter).isPresent() ? "Expired" : "Expires",
                end.map(PageText::time).orElse("")),
            Fact.code("Serial number", certificate.map(LedgerRow.Issued::serial).orElse("")),
            Fact.text(
                "Issued by",
                certificate
                    .filter(one -> !one.wasHandedBack())
                    .map(LedgerRow.Issued::issuer)
                    .orElse("")),
            Fact.text("Handed back by", certificate.flatMap(LedgerRow.Issued::actor).orElse("")),
            Fact.text("Key type", report.keyType().orElse("")),
            Fact.keyHash(row.keyHash().orElse("")),
            Fact.text("Route", decision.route()),
            Fact.code("Decision", decision.decision()),
            Fact.code(
                "Verdict on the proof", report.verdict() + (row.isRenewal() ? " (a renewal)" : "")),
            Fact.code(
                "Allowed by the mode", decision.withoutProof().map(WithoutProof::mode).orElse("")),
            Fact.code(
                "Hash of ledger row " + row.seq(),
                ledger.row(row.seq()).map(Ledger.Row::hash).orElse("")))
        .stream()
        .map(fact -> new Noted(fact, NOTES.getOrDefault(fact.name(), "")))
        .toList();
  }
}
