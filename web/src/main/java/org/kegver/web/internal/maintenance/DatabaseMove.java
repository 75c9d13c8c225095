package org.kegver.web.internal.maintenance;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.util.List;
import org.kegver.InputException;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.io.DurableFiles;
import org.kegver.sibling.io.FileErrors;
import org.kegver.web.internal.data.DataFolder;
import org.kegver.web.internal.ledger.DatabaseTable;
import org.kegver.web.internal.ledger.Ledger;
import org.kegver.web.internal.ledger.RestoreCheck;
import org.kegver.web.internal.ledger.Seals;
import org.kegver.web.internal.ledger.TableComparison;
import org.springframework.jdbc.core.JdbcTemplate;

/**
 * Moves a service from H2 to PostgreSQL. One transaction copies all, so a kill leaves the target
 * empty or whole. H2's file is renamed last, so that nobody serves both and forks the ledger.
 */
public final class DatabaseMove {
  private static final String SOURCE = "ledger.mv.db";
  private static final String MOVED = "ledger-before-move.db";

  private DatabaseMove() {}

  /** Checks what can be checked before H2 is opened, which would make a missing file anew. */
  public static boolean isNeeded(Maintenance target, PrintStream out) {
    if (target.transactions().isEmbedded()) {
      throw new InputException(
          "first set spring.datasource.url to the PostgreSQL database that is to take the ledger");
    }
    DataFolder folder = target.folder();
    if (!folder.has(SOURCE) && !(folder.has(MOVED) && target.transactions().head().seq() > 0)) {
      throw new InputException(
          folder.file(SOURCE) + " does not exist, so there is nothing to move");
    }
    if (!folder.has(SOURCE)) {
      out.println("The ledger has been moved already.");
    }
    return folder.has(SOURCE);
  }

  /** The source's open file is locked, so no service can be writing to it. */
  public static void copy(Maintenance source, Maintenance target, PrintStream out) {
    new RestoreCheck(source.db(), source.folder(), source.settings(), source.key(), source.clock());
    Seals seals = source.seals();
    List<String> differences =
        TableComparison.of(source.transactions(), seals, source.projection()).differences();
    if (!differences.isEmpty()) {
      throw new InputException(
          "nothing was moved. "
              + differences.get(0)
              + " Run kegver database rebuild on the H2 database first");
    }
    Ledger.Head last = source.transactions().head();
    target.transactions().run(head -> holds(target, last) || copyTables(source, target));

    differences =
        TableComparison.of(target.transactions(), target.seals(), target.projection())
            .differences();
    if (!differences.isEmpty()) {
      throw new InputException("the copy is not the same: " + differences.get(0));
    }
    out.println(
        "Moved the ledger's "
            + Text.count(last.seq(), "row")
            + " to PostgreSQL, and checked the copy.");
  }

  /** Call this once H2 is closed. */
  public static void retire(DataFolder folder, PrintStream out) {
    try {
      Files.move(folder.file(SOURCE), folder.file(MOVED));
      DurableFiles.syncFolder(folder.path());
    } catch (IOException e) {
      throw FileErrors.cannotWrite(folder.file(MOVED), e);
    }
    out.println("H2's file is now " + MOVED + ". Delete it once the service runs.");
  }

  /** Whether an earlier run got as far as its commit. */
  private static boolean holds(Maintenance target, Ledger.Head last) {
    return target
        .db()
        .sql("select seq from ledger where seq = ? and hash = ?")
        .params(last.seq(), last.hash().hex())
        .query(Long.class)
        .optional()
        .isPresent();
  }

  /** Browser sessions stay behind, so people sign in again. */
  private static boolean copyTables(Maintenance source, Maintenance target) {
    JdbcTemplate from = source.transactions().jdbc();
    List<String> names =
        source
            .db()
            .sql(
                "select lower(table_name) from information_schema.tables where table_schema = 'PUBLIC'"
                    + " and table_name <> 'flyway_schema_history' and table_name not like 'SPRING_SESSION%'")
            .query((row, number) -> row.getString(1))
            .list();
    for (String name : names) {
      if (!name.equals("ledger_head")
          && target
              .db()
              .sql("select 1 from " + name + " limit 1")
              .query(Integer.class)
              .optional()
              .isPresent()) {
        throw new InputException(
            "the PostgreSQL database is not empty: its table "
                + name
                + " has rows. Give a new database");
      }
    }
    // Otherwise H2 would first gather each whole table in a temporary file.
    return source
        .transactions()
        .snapshot(
            head -> {
              from.execute("set lazy_query_execution true");
              names.forEach(
                  name -> DatabaseTable.of(from, name).copy(from, target.transactions().jdbc()));
              from.execute("set lazy_query_execution false");
              return true;
            });
  }
}
