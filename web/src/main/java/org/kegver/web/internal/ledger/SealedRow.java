package org.kegver.web.internal.ledger;

import org.kegver.evidence.sibling.ledger.LedgerEntry;
import org.kegver.evidence.sibling.ledger.LedgerRow;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;

/**
 * A row that an instance of the service wrote, as its seal shows.
 *
 * @param annex what the service needs of the row but no export may show, such as a password's hash
 * @param adopted whether the row was written before seals existed, and was sealed at the upgrade
 */
public record SealedRow(LedgerEntry entry, Bytes hash, String annex, boolean adopted) {
  public long seq() {
    return entry.seq();
  }

  /** What the row says, or a refusal if it is of another type. */
  public <T extends LedgerRow> T as(Class<T> type) {
    try {
      return entry.readAs(type);
    } catch (FormatException e) {
      throw Ledger.damaged(seq(), e);
    }
  }

  /** Leaves out the annex. */
  @Override
  public String toString() {
    return entry.toString();
  }
}
