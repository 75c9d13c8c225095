package org.kegver.web.internal.ledger;

import java.util.List;
import org.kegver.sibling.base.FormatException;
import org.springframework.jdbc.BadSqlGrammarException;
import org.springframework.jdbc.core.JdbcTemplate;

/**
 * What a comparison of the tables with the chain found.
 *
 * @param rows how many rows the ledger had
 * @param differences a sentence for each
 */
public record TableComparison(long rows, List<String> differences) {
  /** Checks each row's hash and seal, and each table. It only reads, and holds up no writer. */
  public static TableComparison of(Transactions transactions, Seals seals, Projection projection) {
    try (ScratchTables right = new ScratchTables(seals, projection)) {
      // Most of the work comes before the snapshot, which keeps the database from reusing space.
      long early = transactions.head().seq();
      try {
        right.deriveThrough(early);
      } catch (FormatException e) {
        return damaged(early, e);
      }
      return transactions.snapshot(head -> finish(right, head, transactions.jdbc(), seals));
    }
  }

  private static TableComparison finish(
      ScratchTables right, Ledger.Head head, JdbcTemplate stored, Seals seals) {
    try {
      right.deriveThrough(head.seq());
      long strays =
          seals
              .db()
              .sql("select count(*) from ledger where seq < 1 or seq > ?")
              .param(head.seq())
              .query(Long.class)
              .single();
      FormatException.require(
          strays == 0 && seals.cover(head), "its head is not the last row that the service wrote");
      return new TableComparison(head.seq(), right.differences(stored));
    } catch (FormatException e) {
      return damaged(head.seq(), e);
    } catch (BadSqlGrammarException e) {
      return new TableComparison(head.seq(), List.of("A table or a column is missing."));
    }
  }

  private static TableComparison damaged(long rows, FormatException e) {
    return new TableComparison(rows, List.of("The chain is damaged: " + e.getMessage() + "."));
  }
}
