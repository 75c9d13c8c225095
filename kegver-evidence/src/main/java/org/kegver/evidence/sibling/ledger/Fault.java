package org.kegver.evidence.sibling.ledger;

import org.kegver.sibling.base.Json;
import org.kegver.sibling.base.Text;

/**
 * Something wrong with a ledger.
 *
 * @param row the first that is, or may be, affected
 */
public record Fault(Kind kind, long row, String reason) {
  /** What happened, as far as the rows can tell. */
  public enum Kind {
    CHANGED,
    DROPPED,
    REORDERED,
    REWRITTEN,
    TAIL_CUT,
    BAD_CHECKPOINT,
    UNSIGNED,
    /** The export is damaged, which says nothing of the ledger. */
    BROKEN_EXPORT,
    /** The row is in its place, but what it records is not so. */
    FALSE_RECORD;

    @Override
    public String toString() {
      return Text.code(this);
    }
  }

  public Json json() {
    return new Json().put("fault", kind).put("row", row).put("reason", reason);
  }
}
