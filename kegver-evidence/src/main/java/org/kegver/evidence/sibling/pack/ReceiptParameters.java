package org.kegver.evidence.sibling.pack;

import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.kegver.Parameters;
import org.kegver.Receipt;
import org.kegver.evidence.sibling.ledger.LedgerAction;

/** Checks that the parameters which a period's Receipts name are published and not distrusted. */
final class ReceiptParameters {
  /** For each set of parameters, pairs of an allowed row and the second of its Receipt. */
  private final Map<String, LongStream.Builder> receipts = new TreeMap<>();

  private final Map<String, Instant> distrusted = new HashMap<>();

  void add(long seq, Receipt receipt) {
    receipts
        .computeIfAbsent(receipt.parametersFingerprint(), set -> LongStream.builder())
        .add(seq)
        .add(receipt.verifiedAt().getEpochSecond());
  }

  void distrust(LedgerAction.DistrustParameters distrust) {
    distrusted.put(distrust.fingerprint(), distrust.from());
  }

  void finish(List<Parameters> published, AuditOutcome outcome) {
    receipts.forEach((set, pairs) -> check(set, pairs.build().toArray(), published, outcome));
  }

  private void check(String set, long[] pairs, List<Parameters> published, AuditOutcome outcome) {
    if (!published.isEmpty()
        && published.stream().noneMatch(given -> given.fingerprint().equals(set))) {
      outcome.fail(
          "unknown-parameters",
          "The parameters "
              + set
              + ", of row "
              + pairs[0]
              + " and any later keys, are not among those that were given.");
    }
    long from = distrusted.getOrDefault(set, Instant.MAX).getEpochSecond();
    for (int i = 0; i < pairs.length; i += 2) {
      if (pairs[i + 1] >= from) {
        outcome.fail(
            "distrusted-key",
            "The key of row "
                + pairs[i]
                + " was verified under parameters that are distrusted for that time.");
      }
    }
  }
}
