package org.kegver.web.internal.restore;

import java.util.Map;
import org.kegver.evidence.sibling.ledger.LedgerAction;
import org.kegver.web.internal.ledger.Ledger;

/** Adds the rows of a restore, and counts them by action for the log. */
record RestoreWriter(Ledger.Writer writer, Map<String, Integer> done) {
  void add(LedgerAction action) {
    add(action, "");
  }

  void add(LedgerAction action, String annex) {
    writer.append(action, annex);
    done.merge(action.action(), 1, Integer::sum);
  }
}
