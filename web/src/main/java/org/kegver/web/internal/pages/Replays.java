package org.kegver.web.internal.pages;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.kegver.Parameters;
import org.kegver.Report;
import org.kegver.Verdict;
import org.kegver.evidence.sibling.ledger.LedgerRow;
import org.kegver.evidence.sibling.ledger.LedgerRow.Decision;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.web.internal.Refusal;
import org.kegver.web.internal.enroll.EnrollmentRow;
import org.kegver.web.internal.enroll.Verifications;
import org.kegver.web.internal.ledger.Ledger;
import org.kegver.web.internal.params.ParameterSets;
import org.springframework.stereotype.Component;

/** Repeats a recorded verification, with the time, policy and parameters that it had. */
@Component
record Replays(Ledger ledger, ParameterSets sets, Verifications verifications) {
  /**
   * The result of a replay.
   *
   * @param differences where today's result is not the recorded one; empty if all agrees
   */
  record Replay(
      Optional<Report> report, Optional<ChecksView> explanation, List<String> differences) {}

  private static final String ISSUER_UNKNOWN =
      "That the CA signed the certificate: the ledger lacks the CA's certificate. Download the"
          + " evidence, and check it with kegver verify --ca-cert.";

  /**
   * A renewal has no transcript of its own, so it is the first request that is verified.
   *
   * @param cas the CA certificates against which the row's certificate is checked
   */
  Replay run(EnrollmentRow row, List<Bytes> cas) {
    Decision own = ledger.readAsStored(row.seq(), Decision.class);
    long first = own.first().orElse(row.seq());
    Decision origin = first == row.seq() ? own : ledger.readAsStored(first, Decision.class);
    List<String> differences = new ArrayList<>();
    Stream.concat(
            Stream.of(row.seq(), first, origin.policy()),
            row.certificate().map(EnrollmentRow.Issued::seq).stream())
        .distinct()
        .filter(seq -> seq > 0 && !fitsChain(seq))
        .forEach(
            seq ->
                differences.add("Row " + seq + " of the ledger does not fit its hash and seal."));
    Optional<String> keyHash = own.report().keyHash();
    if (!own.decision().equals(row.decision())
        || (own.withoutProof().isPresent() && row.origin().isPresent())
        || (keyHash.isPresent() && !keyHash.equals(row.keyHash()))) {
      differences.add("The search index differs from the ledger.");
    }
    if (origin.request().isEmpty()) {
      return new Replay(Optional.empty(), Optional.empty(), differences);
    }
    return verifications.queued(
        () -> {
          try {
            return verify(row, first, origin, cas, differences);
          } catch (FormatException e) {
            throw Ledger.damaged(first, e);
          }
        });
  }

  private Replay verify(
      EnrollmentRow row, long first, Decision decision, List<Bytes> cas, List<String> differences)
      throws FormatException {
    byte[] request = decision.requestFile();
    List<Parameters> known =
        sets.all().stream()
            .filter(set -> set.seq() < first)
            .map(ParameterSets.Stored::parameters)
            .toList();
    Decision.Replay replay =
        decision.verifyAgain(
            known, ledger.readAsStored(decision.policy(), LedgerRow.PolicyVersion.class));
    replay
        .contradiction()
        .ifPresent(clause -> differences.add("Row " + first + " is false: " + clause + "."));
    Report audited = replay.report();
    if (row.certificate().isPresent()) {
      LedgerRow.Issued issued =
          ledger.readAsStored(row.certificate().orElseThrow().seq(), LedgerRow.Issued.class);
      audited = issued.audit(replay.verifier(), request, cas);
    }
    // An imported certificate has no chain. That contradicts no record, so only the request counts.
    boolean issuerUnknown = audited.verdict() == Verdict.ISSUER_NOT_CHECKED;
    Report report = issuerUnknown ? replay.report() : audited;
    if (report.verdict() != replay.report().verdict()) {
      differences.add(
          "With its certificate, the verdict is "
              + report.verdict()
              + ". "
              + PageText.plain(report.reason()));
    }
    if (row.origin()
        .filter(
            origin ->
                report.isOk()
                    && origin.online() != report.mode().equals(Optional.of(Report.Mode.ONLINE)))
        .isPresent()) {
      differences.add("The search index gives another mode than the transcript.");
    }
    Optional<Parameters> used =
        report.parametersFingerprint().flatMap(sets::find).map(ParameterSets.Stored::parameters);
    ChecksView explanation = ChecksView.of(report, request, replay.policy(), used);
    return new Replay(
        Optional.of(report),
        Optional.of(issuerUnknown ? explanation.withNotProved(ISSUER_UNKNOWN) : explanation),
        differences);
  }

  private boolean fitsChain(long seq) {
    try {
      ledger.sealed(seq);
      return true;
    } catch (Refusal changed) {
      return false;
    }
  }
}
