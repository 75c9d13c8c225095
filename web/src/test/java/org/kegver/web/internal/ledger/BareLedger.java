package org.kegver.web.internal.ledger;

import com.zaxxer.hikari.HikariDataSource;
import java.nio.file.Path;
import java.time.Clock;
import java.util.function.Consumer;
import org.flywaydb.core.Flyway;
import org.kegver.web.internal.data.DataFolder;
import org.kegver.web.internal.data.StorageKey;
import org.kegver.web.internal.tables.DerivedTables;
import org.springframework.beans.BeanUtils;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.support.DefaultTransactionStatus;
import org.springframework.transaction.support.TransactionTemplate;

/** A database and a data folder without the service, so that only the test writes. */
final class BareLedger implements AutoCloseable {
  private final HikariDataSource source = new HikariDataSource();
  private final DataFolder folder;
  private final JdbcTemplate jdbc;

  /** Runs around each commit, which it is given. */
  volatile Consumer<Runnable> committing = Runnable::run;

  BareLedger(Path folder, String url) {
    this.folder = new DataFolder(folder);
    source.setJdbcUrl(url);
    source.setMaximumPoolSize(3);
    Flyway.configure().dataSource(source).load().migrate();
    this.jdbc = new JdbcTemplate(source);
  }

  static BareLedger onH2(Path folder) {
    return new BareLedger(folder, "jdbc:h2:file:" + folder.resolve("ledger"));
  }

  JdbcTemplate jdbc() {
    return jdbc;
  }

  /** Opens the ledger as a further instance would. */
  Ledger open() {
    return open(new DerivedTables());
  }

  Ledger open(Projection projection) {
    JdbcClient db = JdbcClient.create(jdbc);
    JdbcTransactionManager manager =
        new JdbcTransactionManager(source) {
          @Override
          protected void doCommit(DefaultTransactionStatus status) {
            committing.accept(() -> super.doCommit(status));
          }
        };
    Transactions transactions = new Transactions(db, jdbc, new TransactionTemplate(manager));
    return new LedgerOpening(db, transactions, key(), folder, projection, Clock.systemUTC())
        .ledger();
  }

  @Override
  public void close() {
    source.close();
  }

  private StorageKey key() {
    try {
      return BeanUtils.instantiateClass(
          StorageKey.class.getDeclaredConstructor(DataFolder.class), folder);
    } catch (NoSuchMethodException e) {
      throw new AssertionError(e);
    }
  }
}
