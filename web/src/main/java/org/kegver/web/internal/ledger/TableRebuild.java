package org.kegver.web.internal.ledger;

import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import org.kegver.InputException;
import org.kegver.evidence.sibling.ledger.LedgerAction;
import org.kegver.sibling.base.FormatException;

/** Replaces the derived tables with what the chain demands, in one transaction. */
public final class TableRebuild {
  private TableRebuild() {}

  /** Returns what differed, which the row of the rebuild records too. */
  public static List<String> run(Ledger ledger, String actor) {
    return withRightTables(
        ledger,
        (right, writer) -> {
          List<String> differences = right.differences(ledger.transactions().jdbc());
          replace(ledger, right, writer, actor, differences);
          return differences;
        });
  }

  /**
   * Tables of an earlier version differ by design, so an upgrade records no differences, and would
   * wipe out a change unseen. It therefore goes by the version that the whole chain shows.
   */
  static void upgrade(Ledger ledger) {
    withRightTables(
        ledger,
        (right, writer) -> {
          boolean due =
              TablesVersion.read(right.db(), ledger.seals(), writer.head())
                  < ledger.projection().version();
          if (due) {
            replace(ledger, right, writer, LedgerAction.Rebuild.UPGRADE, List.of());
          }
          return due;
        });
  }

  /** Most rows are read before the write begins, so that other writers wait less. */
  private static <T> T withRightTables(
      Ledger ledger, BiFunction<ScratchTables, Ledger.Writer, T> work) {
    try (ScratchTables right = new ScratchTables(ledger.seals(), ledger.projection())) {
      derive(right, ledger.head());
      return ledger.write(
          writer -> {
            derive(right, writer.head());
            return work.apply(right, writer);
          });
    }
  }

  private static void replace(
      Ledger ledger,
      ScratchTables right,
      Ledger.Writer writer,
      String actor,
      List<String> differences) {
    right.copyTo(ledger.transactions().jdbc());
    writer.append(
        new LedgerAction.Rebuild(actor, differences, Optional.of(ledger.projection().version())));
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
}
