package org.kegver.web.internal.ledger;

import java.time.Clock;
import java.util.List;
import java.util.Map;
import org.kegver.InputException;
import org.kegver.sibling.base.FormatException;
import org.kegver.web.internal.data.DataFolder;
import org.kegver.web.internal.data.StorageKey;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.DependsOn;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Opens the ledger at a start: seals the rows of a release without seals, and upgrades tables. */
@Component
@DependsOn("restoreCheck")
public record LedgerOpening(
    JdbcClient db,
    Transactions transactions,
    StorageKey key,
    DataFolder folder,
    Projection projection,
    Clock clock) {
  /** Without this file, someone could remove all seals and have the service make new ones. */
  static final String SEALED_FILE = "ledger-is-sealed.txt";

  private static final Logger LOG = LoggerFactory.getLogger(LedgerOpening.class);
  private static final int PAGE = 1000;

  /** Refuses a ledger that ends in rows which the service did not write. */
  @Bean
  public Ledger ledger() {
    Seals seals = sealed();
    Ledger ledger = new Ledger(db, transactions, seals, projection, clock);
    if (!transactions.run(seals::cover)) {
      throw new InputException(
          "the ledger ends in a row that no instance of the service wrote, so someone has changed the database. Find out who, and then run kegver database rebuild, which sets such rows aside");
    }
    if (needsUpgrade()) {
      TableRebuild.upgrade(ledger);
    }
    return ledger;
  }

  /** Whether an earlier release seems to have derived the tables. The upgrade makes sure. */
  public boolean needsUpgrade() {
    return TablesVersion.read(db, new Seals(db, key), transactions.head()) < projection.version();
  }

  /** The seals, once the ledger has them and the storage key is known to be theirs. */
  public Seals sealed() {
    Seals seals = new Seals(db, key);
    transactions.run(
        Transactions.WAIT_FOR_TURN,
        head -> head.get().seq() > 0 && seals.areAbsent() && adopt(seals, head.statements()));
    if (!seals.areAbsent() && !seals.cover(firstRow()) && !seals.cover(transactions.head())) {
      throw key.foreign();
    }
    folder.ensure(
        SEALED_FILE,
        () -> "The ledger's rows are sealed. The service refuses a database without seals.\n");
    return seals;
  }

  private Ledger.Head firstRow() {
    return db.sql("select seq, hash from ledger order by seq limit 1")
        .query((row, number) -> Ledger.Head.read(row))
        .optional()
        .orElse(Ledger.Head.EMPTY);
  }

  /** Seals the stored hashes. The rebuild that follows checks each row against its hash. */
  private boolean adopt(Seals seals, Statements statements) {
    if (folder.has(SEALED_FILE)) {
      throw new InputException(
          "the ledger's rows have lost their seals, so someone may have changed the database. Restore a backup. Only if this database is itself a backup from release 0.1.0, delete "
              + folder.file(SEALED_FILE)
              + " and start again");
    }
    // Seals under another instance's own, new key would shut out the real one.
    db.sql("select fingerprint, ticket_key from parameter_sets where ticket_key is not null")
        .query((row, number) -> key.open(row.getString(2), row.getString(1)))
        .list();
    LOG.warn("upgrading the ledger, which reads each of its rows once");
    Map<Long, String> annexes =
        FormatException.asInput(() -> projection.earlierAnnexes(statements));
    for (List<Ledger.Head> page = after(0);
        !page.isEmpty();
        page = after(page.get(page.size() - 1).seq())) {
      page.forEach(
          row ->
              seals.add(
                  statements,
                  row.seq(),
                  row.hash().hex(),
                  annexes.getOrDefault(row.seq(), ""),
                  true));
    }
    return true;
  }

  private List<Ledger.Head> after(long seq) {
    return db.sql(
            "select seq, hash from ledger where seq > ? and seq <= (select seq from ledger_head) order by seq limit ?")
        .params(seq, PAGE)
        .query((row, number) -> Ledger.Head.read(row))
        .list();
  }
}
