package org.kegver.web.internal.ledger;

import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.function.Supplier;
import org.h2.mvstore.MVStore;
import org.kegver.InputException;
import org.springframework.dao.CannotAcquireLockException;
import org.springframework.jdbc.core.ConnectionCallback;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Runs transactions under the lock of the chain's head, and makes them durable, on H2 and on
 * PostgreSQL.
 */
@Component
public final class Transactions {
  /**
   * Per-transaction settings. A hung or disconnected instance must not hold the lock for ever, nor
   * others wait for ever. A commit must wait for the disk, whatever the server's default is.
   */
  private static final String POSTGRESQL_GUARDS =
      """
      select set_config('lock_timeout', '30s', true),
        set_config('idle_in_transaction_session_timeout', '60s', true),
        set_config('synchronous_commit', replace(current_setting('synchronous_commit'), 'off', 'on'), true)
      """;

  static final Duration WAIT_FOR_TURN = Duration.ofSeconds(30);

  private final JdbcClient db;
  private final JdbcTemplate jdbc;
  private final TransactionTemplate transactions;
  private final Optional<H2Files> h2;

  /** Writers queue on this lock, so that they do not each hold a pooled connection. */
  private final ReentrantLock turn = new ReentrantLock(true);

  Transactions(JdbcClient db, JdbcTemplate jdbc, TransactionTemplate transactions) {
    this.db = db;
    this.jdbc = jdbc;
    this.transactions = transactions;
    ConnectionCallback<String> product =
        connection -> connection.getMetaData().getDatabaseProductName();
    boolean embedded = "H2".equals(jdbc.execute(product));
    if (!embedded) {
      requireUtf8(db);
    }
    this.h2 = embedded ? Optional.of(new H2Files(jdbc)) : Optional.empty();
  }

  public JdbcTemplate jdbc() {
    return jdbc;
  }

  /** Whether the database is H2, inside this process. */
  public boolean isEmbedded() {
    return h2.isPresent();
  }

  public Ledger.Head head() {
    return readHead("");
  }

  /** Gives the work the head, which stays locked. It returns once the work is durable. */
  public <T> T run(Function<Ledger.Head, T> work) {
    return run(WAIT_FOR_TURN, work);
  }

  <T> T run(Duration patience, Function<Ledger.Head, T> work) {
    Supplier<T> transaction =
        () -> Objects.requireNonNull(transactions.execute(status -> work.apply(lockHead())));
    MVStore store;
    T result;
    awaitTurn(patience);
    try {
      if (h2.isEmpty()) {
        return transaction.get();
      }
      store = h2.orElseThrow().store();
      result = h2.orElseThrow().alone(store, transaction);
    } finally {
      turn.unlock();
    }
    h2.orElseThrow().force(store);
    return result;
  }

  /** Lets the work read all tables as they were at one moment, while others go on writing. */
  public <T> T snapshot(Function<Ledger.Head, T> work) {
    TransactionTemplate reading =
        new TransactionTemplate(Objects.requireNonNull(transactions.getTransactionManager()));
    // H2's repeatable read fixes each table only when it is first read.
    reading.setIsolationLevel(
        isEmbedded()
            ? TransactionDefinition.ISOLATION_SERIALIZABLE
            : TransactionDefinition.ISOLATION_REPEATABLE_READ);
    return Objects.requireNonNull(reading.execute(status -> work.apply(head())));
  }

  void moveHead(Ledger.Head head) {
    db.sql("update ledger_head set seq = ?, hash = ? where id = 1")
        .params(head.seq(), head.hash().hex())
        .update();
  }

  Optional<H2Files> h2() {
    return h2;
  }

  boolean isDiskFull() {
    return h2.filter(files -> !files.hasRoom()).isPresent();
  }

  /** A PostgreSQL standby answers reads normally, so it must be asked whether it is read-only. */
  boolean isReadOnly() {
    return h2.isPresent()
        ? h2.orElseThrow().store().isReadOnly()
        : db.sql("show transaction_read_only").query(String.class).single().equals("on");
  }

  private Ledger.Head lockHead() {
    if (h2.isEmpty()) {
      jdbc.execute(POSTGRESQL_GUARDS);
    }
    return readHead(" for update");
  }

  private Ledger.Head readHead(String lock) {
    return db.sql("select seq, hash from ledger_head where id = 1" + lock)
        .query((row, number) -> Ledger.Head.read(row))
        .single();
  }

  /** Another encoding would refuse some names, or measure and sort them differently from Java. */
  private static void requireUtf8(JdbcClient db) {
    String encoding = db.sql("show server_encoding").query(String.class).single();
    if (!encoding.equals("UTF8")) {
      throw new InputException(
          "the database's encoding is " + encoding + "; make one with the encoding UTF8");
    }
  }

  /** Bounds the whole wait. PostgreSQL's lock_timeout alone would add up over queued writers. */
  private void awaitTurn(Duration patience) {
    if (turn.isHeldByCurrentThread()) {
      throw new IllegalStateException(
          "a write inside a write would not be durable when it returns");
    }
    try {
      if (turn.tryLock(patience.toNanos(), TimeUnit.NANOSECONDS)) {
        return;
      }
    } catch (InterruptedException stopping) {
      Thread.currentThread().interrupt();
    }
    throw new CannotAcquireLockException("the writers ahead have not finished");
  }
}
