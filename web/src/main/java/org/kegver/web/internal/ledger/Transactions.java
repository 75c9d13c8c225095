package org.kegver.web.internal.ledger;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.h2.mvstore.MVStore;
import org.kegver.InputException;
import org.springframework.jdbc.core.ConnectionCallback;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.RowMapper;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Runs transactions under the lock of the chain's head, and makes them durable, on H2 and on
 * PostgreSQL. Writes that wait for the lock share one transaction, and so one commit and one sync.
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

  private static final String SELECT_HEAD = "select seq, hash from ledger_head where id = 1";
  private static final RowMapper<Ledger.Head> HEAD = (row, number) -> Ledger.Head.read(row);

  static final Duration WAIT_FOR_TURN = Duration.ofSeconds(30);

  /** Each write is a subtransaction, and PostgreSQL slows all readers beyond 64 of those. */
  static final int MAX_GROUP = 32;

  private final JdbcClient db;
  private final JdbcTemplate jdbc;
  private final TransactionTemplate transactions;
  private final Optional<H2Files> h2;

  private final WriteQueue queue = new WriteQueue();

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
    return db.sql(SELECT_HEAD).query(HEAD).single();
  }

  /** Gives the work the head, which stays locked. It returns once the work is durable. */
  public <T> T run(Function<Ledger.Head, T> work) {
    return run(WAIT_FOR_TURN, head -> work.apply(head.get()));
  }

  /** The work may run on another writer's thread. */
  <T> T run(Duration patience, Function<LockedHead, T> work) {
    if (TransactionSynchronizationManager.isActualTransactionActive()) {
      throw new IllegalStateException(
          "a write inside a transaction would not be durable when it returns");
    }
    QueuedWrite<T> write = new QueuedWrite<>(work);
    if (queue.enter(write, patience)) {
      lead(write);
    }
    return write.outcome();
  }

  /** How many writes of this instance have yet to begin. */
  int waiting() {
    return queue.size();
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

  /** Commits a group of writes, and settles each of them whatever happens. */
  private void lead(QueuedWrite<?> own) {
    List<QueuedWrite<?>> group = new ArrayList<>(List.of(own));
    try {
      // H2 syncs after the handover, while the next group already writes.
      commitAndHandOver(group).ifPresent(store -> h2.orElseThrow().force(store));
    } catch (RuntimeException | Error e) {
      group.forEach(write -> write.fail(e));
    } finally {
      group.forEach(QueuedWrite::settle);
    }
  }

  /** Returns H2's store, if the commit went to one. */
  private Optional<MVStore> commitAndHandOver(List<QueuedWrite<?>> group) {
    try {
      Runnable transaction = () -> transactions.executeWithoutResult(status -> runAll(group));
      Optional<MVStore> store = h2.map(H2Files::store);
      store.ifPresentOrElse(open -> h2.orElseThrow().alone(open, transaction), transaction);
      return store;
    } finally {
      queue.handOver();
    }
  }

  /**
   * Runs the group's first write, and adds those that wait. If the first one throws, no other has
   * begun, so it needs no savepoint. If a later one cannot be undone, the whole group fails.
   */
  private void runAll(List<QueuedWrite<?>> group) {
    LockedHead head = lockHead();
    group.get(0).run(head);
    if (queue.size() == 0) {
      head.statements().flush();
      return;
    }
    head.save();
    while (group.size() < MAX_GROUP) {
      QueuedWrite<?> next = queue.take().orElse(null);
      if (next == null) {
        return;
      }
      group.add(next);
      try {
        next.run(head);
        head.save();
      } catch (RuntimeException | Error e) {
        next.fail(e);
        head.undo();
      }
    }
  }

  private LockedHead lockHead() {
    Statements statements = new Statements(jdbc, db, isEmbedded());
    if (!isEmbedded()) {
      statements.add(POSTGRESQL_GUARDS);
    }
    return new LockedHead(statements, statements.query(HEAD, SELECT_HEAD + " for update").get(0));
  }

  /** Another encoding would refuse some names, or measure and sort them differently from Java. */
  private static void requireUtf8(JdbcClient db) {
    String encoding = db.sql("show server_encoding").query(String.class).single();
    if (!encoding.equals("UTF8")) {
      throw new InputException(
          "the database's encoding is " + encoding + "; make one with the encoding UTF8");
    }
  }
}
