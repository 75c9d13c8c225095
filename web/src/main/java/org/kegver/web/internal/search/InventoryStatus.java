package org.kegver.web.internal.search;

import org.kegver.sibling.base.Text;
import org.kegver.web.internal.Tally;

/** The lists of the inventory. A certificate is exactly one of live, expired and revoked. */
public enum InventoryStatus {
  LIVE("issued_at"),
  /** Live, and ending by the last of the next {@link #SOON_DAYS} days. */
  EXPIRING("not_after"),
  EXPIRED("not_after"),
  REVOKED("revoked_at"),
  COMPROMISED("issued_at");

  public static final int SOON_DAYS = 30;

  /** The column that orders the list. */
  final String order;

  InventoryStatus(String order) {
    this.order = order;
  }

  /** The first millisecond that is no longer soon. */
  static long endOfSoon(long now) {
    return (Tally.EXPIRES.bucket(now) + SOON_DAYS + 1) * Tally.DAY;
  }

  @Override
  public String toString() {
    return Text.code(this);
  }
}
