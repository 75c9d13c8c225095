package org.kegver.evidence.sibling.ledger;

import java.util.List;
import java.util.Optional;
import org.kegver.Parameters;
import org.kegver.Policy;
import org.kegver.Receipt;
import org.kegver.Report;
import org.kegver.Verdict;
import org.kegver.Verifier;
import org.kegver.evidence.sibling.ledger.LedgerRow.Decision;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Text;

/** Verifies a recorded decision again, for the command, the archives and the pages alike. */
final class DecisionCheck {
  private DecisionCheck() {}

  static Decision.Replay run(Decision row, List<Parameters> known, LedgerRow.PolicyVersion inForce)
      throws FormatException {
    Policy policy = inForce.forRoute(row.route());
    Decision.Facts recorded = row.report();
    List<Parameters> named =
        known.stream()
            .filter(set -> row.parameters().equals(Optional.of(set.fingerprint())))
            .toList();
    Verifier verifier =
        asRecorded(
            Verifier.of(named).withPolicy(policy).at(recorded.verifiedAt()),
            recorded.verdict(),
            recorded.transcriptHash());
    Report again = verifier.verify(row.requestFile());
    return new Decision.Replay(verifier, policy, again, contradiction(row, again, inForce));
  }

  /**
   * Some records were made under a strict reading of attestation statements, and their verdict must
   * stay reproducible. Only those records have this verdict and no transcript hash. The strict
   * reading can only refuse, so no record gains an {@code ok} or a Receipt by it.
   */
  static Verifier asRecorded(Verifier verifier, String verdict, Optional<String> transcriptHash) {
    return verdict.equals(Verdict.MALFORMED_TRANSCRIPT.code()) && transcriptHash.isEmpty()
        ? verifier.withStrictStatements()
        : verifier;
  }

  private static Optional<String> contradiction(
      Decision row, Report again, LedgerRow.PolicyVersion policy) {
    Decision.Facts recorded = row.report();
    if (!again.verdict().code().equals(recorded.verdict())) {
      return Optional.of(
          "it records the verdict "
              + Text.quote(recorded.verdict())
              + ", but its request gets "
              + again.verdict());
    }
    if (!again.keyHash().equals(recorded.keyHash())
        || !again.subject().equals(recorded.subject())
        || !again.names().equals(recorded.names())
        || !again.transcriptHash().equals(recorded.transcriptHash())
        || !again.mode().map(Report.Mode::code).equals(recorded.mode())) {
      return Optional.of(
          "it records another key, transcript or mode, or other names, than its request has");
    }
    if (row.withoutProof().isPresent()) {
      return ModeCheck.contradiction(row, again, policy);
    }
    if (row.receipt().isEmpty()) {
      // A plugin's record gives its own mode, which no policy's row has.
      return unless(
          row.first().isEmpty() && (!row.isAllowed() || row.route().equals(Decision.IMPORT)),
          "it allows a key with no Receipt");
    }
    if (row.isRenewal()) {
      return unless(
          row.isAllowed()
              && again.keyHash().isPresent()
              && again.verdict() != Verdict.BAD_REQUEST_SIGNATURE,
          "it renews a key on a request that the key did not sign");
    }
    return unless(
        row.isAllowed()
            && row.receipt().equals(again.receipt().map(Receipt::encoded).map(Bytes::of)),
        "its Receipt is not one that its request earns");
  }

  private static Optional<String> unless(boolean holds, String clause) {
    return holds ? Optional.empty() : Optional.of(clause);
  }
}
