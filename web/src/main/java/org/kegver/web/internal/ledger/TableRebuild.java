package org.kegver.web.internal.ledger;

import java.util.List;
import org.kegver.InputException;
import org.kegver.evidence.sibling.ledger.LedgerAction;
import org.kegver.sibling.base.FormatException;
import org.springframework.jdbc.core.JdbcTemplate;

/** Replaces the derived tables with what the chain demands, in one transaction. */
public final class TableRebuild {
  private TableRebuild() {}

  /** Returns what differed, which the row of the rebuild records too. */
  public static List<String> run(Ledger ledger, String actor) {
    return rebuild(ledger, actor, true);
  }

  /** Tables of another version differ by design, so this records no differences. */
  static void upgrade(Ledger ledger) {
    if (!ledger.write(writer -> writer.head().seq() == 0 && noteVersion(ledger))) {
      rebuild(ledger, LedgerAction.Rebuild.UPGRADE, false);
    }
  }

  private static List<String> rebuild(Ledger ledger, String actor, boolean compare) {
    JdbcTemplate stored = ledger.transactions().jdbc();
    try (ScratchTables right = new ScratchTables(ledger.seals(), ledger.projection())) {
      derive(right, ledger.head());
      return ledger.write(
          writer -> {
            derive(right, writer.head());
            List<String> differences = compare ? right.differences(stored) : List.of();
            right.copyTo(stored);
            noteVersion(ledger);
            writer.append(new LedgerAction.Rebuild(actor, differences));
            return differences;
          });
    }
  }

  private static void derive(ScratchTables right, Ledger.Head head) {
    try {
      right.deriveThrough(head.seq());
    } catch (FormatException e) {
      throw new InputException(
          "the chain itself is damaged, so no table can be derived from it: "
              + e.getMessage()
              + ". Restore a backup");
    }
  }

  private static boolean noteVersion(Ledger ledger) {
    JdbcTemplate stored = ledger.transactions().jdbc();
    stored.update("delete from tables_version");
    stored.update("insert into tables_version values (?)", ledger.projection().version());
    return true;
  }
}
