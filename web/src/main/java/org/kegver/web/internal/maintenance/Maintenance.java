package org.kegver.web.internal.maintenance;

import java.io.PrintStream;
import java.time.Clock;
import org.kegver.InputException;
import org.kegver.sibling.base.Text;
import org.kegver.web.internal.data.DataFolder;
import org.kegver.web.internal.data.StorageKey;
import org.kegver.web.internal.ledger.BackupMarker;
import org.kegver.web.internal.ledger.ForeignRows;
import org.kegver.web.internal.ledger.H2Connections;
import org.kegver.web.internal.ledger.Ledger;
import org.kegver.web.internal.ledger.LedgerOpening;
import org.kegver.web.internal.ledger.LedgerSettings;
import org.kegver.web.internal.ledger.Projection;
import org.kegver.web.internal.ledger.RestoreCheck;
import org.kegver.web.internal.ledger.Seals;
import org.kegver.web.internal.ledger.TableComparison;
import org.kegver.web.internal.ledger.TableRebuild;
import org.kegver.web.internal.ledger.Transactions;
import org.kegver.web.internal.tables.DerivedTables;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.flyway.autoconfigure.FlywayAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.DataSourceTransactionManagerAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.JdbcClientAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.JdbcTemplateAutoConfiguration;
import org.springframework.boot.transaction.autoconfigure.TransactionAutoConfiguration;
import org.springframework.context.annotation.Import;
import org.springframework.jdbc.core.simple.JdbcClient;

/**
 * The part of the service that opens the database, without a port, a CA or a check that would
 * refuse a damaged ledger. It is no component, so that the service does not pick it up.
 */
@ImportAutoConfiguration({
  DataSourceAutoConfiguration.class,
  DataSourceTransactionManagerAutoConfiguration.class,
  FlywayAutoConfiguration.class,
  JdbcTemplateAutoConfiguration.class,
  JdbcClientAutoConfiguration.class,
  TransactionAutoConfiguration.class
})
@Import({H2Connections.Installer.class, StorageKey.class, Transactions.class, DerivedTables.class})
@EnableConfigurationProperties(LedgerSettings.class)
public record Maintenance(
    JdbcClient db,
    Transactions transactions,
    StorageKey key,
    Projection projection,
    DataFolder folder,
    LedgerSettings settings,
    Clock clock) {

  /** Prints what differs, and returns whether nothing does. */
  public boolean compare(PrintStream out) {
    TableComparison found = TableComparison.of(transactions, seals(), projection);
    found.differences().forEach(out::println);
    if (!found.differences().isEmpty()) {
      out.println("Find out who changed the database. Then run kegver database rebuild.");
      return false;
    }
    out.println("ok: the tables agree with the ledger's " + Text.count(found.rows(), "row") + ".");
    return true;
  }

  public void rebuild(PrintStream out) {
    RestoreCheck restoreCheck = new RestoreCheck(db, folder, settings, key, clock);
    Seals seals = opening().sealed();
    new ForeignRows(db, transactions, restoreCheck, folder, clock)
        .setAside(seals)
        .ifPresent(
            file -> out.println("Rows that the service did not write are now in " + file + "."));
    Ledger ledger = opening().ledger();
    TableRebuild.run(ledger, "(command line)").forEach(out::println);
    out.println(
        "Rebuilt the tables from the ledger's " + Text.count(ledger.head().seq() - 1, "row") + ".");
  }

  /** Upgrades the ledger first if the service has not, as its tables could not be compared. */
  Seals seals() {
    if (transactions.head().seq() == 0) {
      throw new InputException("the database has no ledger; check spring.datasource.url");
    }
    BackupMarker.addIfUnmarked(db, folder, settings);
    Seals seals = opening().sealed();
    if (opening().needsUpgrade()) {
      opening().ledger();
    }
    return seals;
  }

  private LedgerOpening opening() {
    return new LedgerOpening(db, transactions, key, folder, projection, clock);
  }
}
