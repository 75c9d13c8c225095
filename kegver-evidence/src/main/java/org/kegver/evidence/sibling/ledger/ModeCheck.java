package org.kegver.evidence.sibling.ledger;

import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import org.kegver.Report;
import org.kegver.Verdict;
import org.kegver.ca.sibling.Ruling.Mode;
import org.kegver.ca.sibling.keys.Finding;
import org.kegver.evidence.internal.compact.HashIndex;
import org.kegver.evidence.sibling.ledger.LedgerRow.Decision;
import org.kegver.evidence.sibling.ledger.LedgerRow.PolicyVersion;

/** Checks the keys that the service allowed without proof. Each fault is a clause. */
final class ModeCheck {
  private final HashIndex unprovedKeys = new HashIndex();

  /** The numbers of the requesters that have had a verified key. */
  private final BitSet verified = new BitSet();

  /** What the row, its request and its policy show by themselves, as in an evidence archive. */
  static Optional<String> contradiction(Decision row, Report again, PolicyVersion policy) {
    WithoutProof claim = row.withoutProof().orElseThrow();
    Mode mode = policy.modeFor(row.route(), claim.profile());
    List<String> findings =
        row.findings().stream()
            .filter(found -> !found.advisory())
            .map(Decision.KeyFinding::check)
            .toList();
    boolean objected = again.verdict() != Verdict.NO_TRANSCRIPT || !findings.isEmpty();
    if (!row.isAllowed() || row.receipt().isPresent() || row.first().isPresent() || again.isOk()) {
      return Optional.of("it calls a refused or verified key allowed without proof");
    }
    if (mode == Mode.ENFORCE || (objected && mode != Mode.AUDIT)) {
      return Optional.of("it allows without proof what " + mode + " mode refuses");
    }
    if (!WithoutProof.isSigned(again)) {
      return Optional.of("it allows a request that its key did not sign");
    }
    if (findings.contains(Finding.BLOCKLIST)
        || again.keyType().filter(type -> policy.keyTypes().contains(type.code())).isEmpty()) {
      return Optional.of("it allows a key that its policy refuses in every mode");
    }
    if (!claim.mode().equals(mode.toString()) || claim.objection().isPresent() != objected) {
      return Optional.of("it misstates its mode, or what a stricter one would say");
    }
    return (objected || claim.fallback()) && !row.flagged()
        ? Optional.of("it is not flagged")
        : Optional.empty();
  }

  /** Whether the row renews a key that was allowed without proof. Ask before {@link #accept}. */
  boolean renews(Decision row) {
    return row.withoutProof().isPresent() && unprovedKeys.has(row.report().keyHash().orElse(""));
  }

  /** Follows an allowed decision, and returns the rule that it breaks, given the earlier ones. */
  Optional<String> accept(Decision row, RequesterState requester) {
    if (row.withoutProof().isEmpty()) {
      verified.set(requester.number);
      return Optional.empty();
    }
    WithoutProof claim = row.withoutProof().orElseThrow();
    unprovedKeys.put(row.report().keyHash().orElse(""), 0);
    if (!claim.profile().equals(requester.profile)) {
      return Optional.of("it takes its mode from another profile than its requester's");
    }
    // All of step-ca's unnamed users are one requester.
    return verified.get(requester.number) && !row.isHandedOver() && !claim.fallback()
        ? Optional.of("it hides that its requester fell back from a verified key")
        : Optional.empty();
  }
}
