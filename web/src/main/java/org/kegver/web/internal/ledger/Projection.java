package org.kegver.web.internal.ledger;

import java.util.List;
import java.util.Map;
import org.kegver.evidence.sibling.ledger.LedgerRow;
import org.kegver.sibling.base.FormatException;

/**
 * How the other tables follow from the chain. Each new row passes through here, and so does each
 * old row when the tables are compared or rebuilt. So the two cannot disagree.
 */
public interface Projection {
  /** Changes the tables as the row demands. It may read only those tables, and no clock. */
  void apply(Statements statements, SealedRow stored, LedgerRow row) throws FormatException;

  /** The tables that {@link #apply} writes. */
  List<String> tables();

  /** A start rebuilds the tables if the ledger shows that an earlier version derived them. */
  int version();

  /** The annexes of rows that were written before seals, as the old tables have them. */
  Map<Long, String> earlierAnnexes(Statements statements) throws FormatException;
}
