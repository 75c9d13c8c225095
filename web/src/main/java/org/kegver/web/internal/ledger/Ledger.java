package org.kegver.web.internal.ledger;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.h2.mvstore.MVStore;
import org.kegver.InputException;
import org.kegver.evidence.sibling.ledger.LedgerEntry;
import org.kegver.evidence.sibling.ledger.LedgerRow;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.web.internal.Columns;
import org.kegver.web.internal.Refusal;
import org.springframework.context.annotation.DependsOn;
import org.springframework.dao.CannotAcquireLockException;
import org.springframework.dao.DataAccessException;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.http.HttpStatus;
import org.springframework.jdbc.core.ConnectionCallback;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;
import org.springframework.transaction.TransactionException;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * The hash chain, and the one way to change anything in the database.
 *
 * <p>Each write locks the chain's head before it reads, so all writes of all instances happen one
 * after another. That alone prevents every race over a binding, a code or a key.
 */
@Component
@DependsOn("restoreCheck")
public final class Ledger {
  /** A row as it is stored. Whether its hash is right, only a check of the chain can tell. */
  public record Row(LedgerEntry entry, String hash) {}

  /** The last row's number and hash. */
  public record Head(long seq, Bytes hash) {}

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

  private static final Duration WAIT_FOR_TURN = Duration.ofSeconds(30);

  private static final String GONE_BACK =
      "The database has lost rows that the service had recorded. Its operator must see to that.";
  private static final String DISK_FULL = "The ledger's disk is full.";
  private static final String NO_CHECKPOINT_FILE = "The checkpoint file cannot be written.";

  /**
   * Without the checkpoint file, a start could not tell that rows of these kinds were lost. Other
   * writes go on, since a revocation must not wait for that file.
   */
  private static final Set<String> NEED_CHECKPOINT_FILE = Set.of("ticket", "decision");

  /** The work's result, and the last row if the work added any. */
  private record Written<T>(T result, Optional<Head> head) {}

  private final JdbcClient db;
  private final JdbcTemplate jdbc;
  private final TransactionTemplate transactions;
  private final Clock clock;
  private final Optional<H2Files> h2;
  private final LastSeen lastSeen;
  private volatile boolean lastWriteFailed;
  private volatile boolean checkpointFileFails;

  /** Writers queue on this lock, so that they do not each hold a pooled connection. */
  private final ReentrantLock turn = new ReentrantLock(true);

  Ledger(JdbcClient db, JdbcTemplate jdbc, TransactionTemplate transactions, Clock clock) {
    this.db = db;
    this.jdbc = jdbc;
    this.transactions = transactions;
    this.clock = clock;
    ConnectionCallback<String> product =
        connection -> connection.getMetaData().getDatabaseProductName();
    boolean embedded = "H2".equals(jdbc.execute(product));
    if (!embedded) {
      requireUtf8(db);
    }
    this.h2 = embedded ? Optional.of(new H2Files(jdbc)) : Optional.empty();
    this.lastSeen = new LastSeen(db, () -> h2.flatMap(H2Files::loss));
    lastSeen.follow(head());
  }

  /** Whether the database is H2, inside this process. */
  public boolean isEmbedded() {
    return h2.isPresent();
  }

  /**
   * Throws a {@link Refusal} with the status 503 if the database lacks a row that this instance has
   * seen. Every write checks this. Call it too before signing what was read, such as a CRL. It
   * costs one look-up by key.
   */
  public void requireIntact() {
    if (!lastSeen.isIntact()) {
      throw cannotRecord(GONE_BACK);
    }
  }

  /** Why no enrollment can be recorded now, in a sentence that anyone may read. It only reads. */
  public Optional<String> obstacle() {
    if (!lastSeen.isIntact()) {
      return Optional.of(GONE_BACK);
    }
    if (isDiskFull()) {
      return Optional.of(DISK_FULL);
    }
    if (lastWriteFailed || isReadOnly()) {
      return Optional.of("The database cannot be written.");
    }
    return checkpointFileFails ? Optional.of(NO_CHECKPOINT_FILE) : Optional.empty();
  }

  /**
   * Runs the work alone, in one transaction, and returns once it is durable. If the work throws,
   * nothing of it remains. It must not call another service, since every writer waits for it.
   */
  public <T> T write(Function<Writer, T> work) {
    return write(WAIT_FOR_TURN, work);
  }

  <T> T write(Duration patience, Function<Writer, T> work) {
    if (isDiskFull()) {
      throw cannotRecord(DISK_FULL);
    }
    try {
      Written<T> written = writeDurably(patience, work);
      lastWriteFailed = false;
      written.head().ifPresent(lastSeen::advance);
      return written.result();
    } catch (DataAccessException | TransactionException e) {
      // A constraint violation concerns one row, and does not mean that the database is failing.
      if (!(e instanceof DataIntegrityViolationException)) {
        lastWriteFailed = true;
      }
      throw e;
    }
  }

  /** H2 shows a write to others before it is durable. Call this before handing on what was read. */
  public void awaitDurable() {
    h2.ifPresent(files -> files.force(files.store()));
  }

  /** As {@link #write}, for work with no result. */
  public void run(Consumer<Writer> work) {
    write(
        writer -> {
          work.accept(writer);
          return true;
        });
  }

  public Head head() {
    return db.sql("select seq, hash from ledger_head").query(Ledger::readHead).single();
  }

  public Optional<Row> row(long seq) {
    return db.sql("select * from ledger where seq = ?")
        .param(seq)
        .query(Ledger::readRow)
        .optional();
  }

  /** Reads a row that an index or another row refers to, or refuses if it is damaged. */
  public <T extends LedgerRow> T read(long seq, Class<T> type) {
    try {
      return row(seq).orElseThrow(() -> new FormatException("it is missing")).entry().readAs(type);
    } catch (FormatException e) {
      throw damaged(seq, e);
    }
  }

  /** The refusal for a call that needs a damaged row. */
  public static Refusal damaged(long seq, FormatException cause) {
    return new Refusal(
        HttpStatus.INTERNAL_SERVER_ERROR,
        "ledger-damaged",
        "Row %s of the ledger cannot be used: %s. Have the whole ledger checked."
            .formatted(seq, cause.getMessage()));
  }

  /** Up to {@code limit} rows that follow row {@code seq}, in order. */
  public List<Row> rowsAfter(long seq, int limit) {
    return db.sql("select * from ledger where seq > ? order by seq limit ?")
        .params(seq, limit)
        .query(Ledger::readRow)
        .list();
  }

  /**
   * Follows the writes of other instances, and detects when a failed database works again. This
   * must poll, since a service that is not ready gets no calls that would show the recovery.
   */
  @Scheduled(fixedDelay = 1, timeUnit = TimeUnit.SECONDS)
  void watch() {
    try {
      if (h2.isPresent()) {
        h2.orElseThrow().store();
        lastSeen.isIntact();
      } else {
        lastSeen.follow(head());
      }
      if (lastWriteFailed) {
        run(writer -> db.sql("update ledger_head set seq = seq where id = 1").update());
      }
    } catch (DataAccessException | TransactionException | Refusal stillFailing) {
      // The health check and each refused call report this failure, and the next run retries.
    }
  }

  /** The newest row that this instance has seen, if the database was last found to lack it. */
  Optional<Head> lostHead() {
    return lastSeen.head().filter(head -> lastSeen.isLost());
  }

  boolean isIntact() {
    return lastSeen.isIntact();
  }

  void setCheckpointFileFails(boolean fails) {
    checkpointFileFails = fails;
  }

  private static Refusal cannotRecord(String detail) {
    return Refusal.unavailable("cannot-record", detail, Duration.ofSeconds(15));
  }

  private boolean isDiskFull() {
    return h2.filter(files -> !files.hasRoom()).isPresent();
  }

  /** A PostgreSQL standby answers reads normally, so it must be asked whether it is read-only. */
  private boolean isReadOnly() {
    return h2.isPresent()
        ? h2.orElseThrow().store().isReadOnly()
        : db.sql("show transaction_read_only").query(String.class).single().equals("on");
  }

  private <T> Written<T> writeDurably(Duration patience, Function<Writer, T> work) {
    Supplier<Written<T>> transaction =
        () -> Objects.requireNonNull(transactions.execute(status -> writeLocked(work)));
    MVStore store;
    Written<T> written;
    awaitTurn(patience);
    try {
      if (h2.isEmpty()) {
        return transaction.get();
      }
      store = h2.orElseThrow().store();
      written = h2.orElseThrow().alone(store, transaction);
    } finally {
      turn.unlock();
    }
    h2.orElseThrow().force(store);
    return written;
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

  private <T> Written<T> writeLocked(Function<Writer, T> work) {
    if (h2.isEmpty()) {
      jdbc.execute(POSTGRESQL_GUARDS);
    }
    Head before =
        db.sql("select seq, hash from ledger_head where id = 1 for update")
            .query(Ledger::readHead)
            .single();
    requireIntact();
    Writer writer = new Writer(before, clock.instant().truncatedTo(ChronoUnit.MILLIS));
    T result = work.apply(writer);
    if (writer.head.seq() == before.seq()) {
      return new Written<>(result, Optional.empty());
    }
    db.sql("update ledger_head set seq = ?, hash = ? where id = 1")
        .params(writer.head.seq(), writer.head.hash().hex())
        .update();
    return new Written<>(result, Optional.of(writer.head));
  }

  private static Head readHead(ResultSet row, int number) throws SQLException {
    return new Head(row.getLong("seq"), Bytes.fromHex(row.getString("hash")));
  }

  private static Row readRow(ResultSet row, int number) throws SQLException {
    return new Row(
        new LedgerEntry(
            row.getLong("seq"),
            new Columns(row).time("recorded_at"),
            row.getString("kind"),
            row.getString("body")),
        row.getString("hash"));
  }

  /** Adds rows. It exists only inside a write, so a method that takes one runs under the lock. */
  public final class Writer {
    private final Instant now;
    private Head head;

    private Writer(Head head, Instant now) {
      this.head = head;
      this.now = now;
    }

    /** The time of this write. */
    public Instant now() {
      return now;
    }

    public Head head() {
      return head;
    }

    /** Adds a row, and returns its number. */
    public long append(LedgerRow row) {
      LedgerEntry entry = LedgerEntry.of(head.seq() + 1, now, row);
      if (checkpointFileFails && NEED_CHECKPOINT_FILE.contains(entry.kind())) {
        throw cannotRecord(NO_CHECKPOINT_FILE);
      }
      head = new Head(entry.seq(), LedgerEntry.link(head.hash(), entry.digest()));
      db.sql("insert into ledger (seq, recorded_at, kind, body, hash) values (?, ?, ?, ?, ?)")
          .params(entry.seq(), now.toEpochMilli(), entry.kind(), entry.body(), head.hash().hex())
          .update();
      return entry.seq();
    }
  }
}
