package org.kegver.evidence.sibling.ledger;

import static org.kegver.sibling.base.FormatException.require;

import java.util.BitSet;
import org.kegver.sibling.base.FormatException;

/** The part of {@link RuleCheck} that holds a revocation at another CA to an earlier order. */
final class RevocationCheck {
  private final BitSet ordered = new BitSet();

  /**
   * Throws if the row breaks a rule.
   *
   * @param hasGaps whether rows were left out, so that the order may be among them
   */
  void accept(LedgerRow row, long seq, boolean hasGaps) throws FormatException {
    if (row instanceof LedgerAction.Revoke order && isEarlier(order.enrollment(), seq)) {
      ordered.set(Math.toIntExact(order.enrollment()));
    } else if (row instanceof LedgerAction.RecordRevocation done) {
      require(
          isEarlier(done.enrollment(), seq)
              && (hasGaps || ordered.get(Math.toIntExact(done.enrollment()))),
          "it records a revocation that no row ordered");
    }
  }

  private static boolean isEarlier(long enrollment, long seq) {
    return 0 < enrollment && enrollment < seq;
  }
}
