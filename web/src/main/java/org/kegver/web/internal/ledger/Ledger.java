package org.kegver.web.internal.ledger;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import org.kegver.evidence.sibling.ledger.LedgerEntry;
import org.kegver.evidence.sibling.ledger.LedgerRow;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Json;
import org.kegver.web.internal.Columns;
import org.kegver.web.internal.Refusal;
import org.springframework.dao.DataAccessException;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.http.HttpStatus;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.transaction.TransactionException;

/**
 * The hash chain, and the one way to change anything in the database. {@link LedgerOpening} makes
 * it.
 *
 * <p>Each write locks the chain's head before it reads, so all writes of all instances happen one
 * after another. That alone prevents every race over a binding, a code or a key.
 */
public final class Ledger {
  /** A row as it is stored. Whether its hash is right, only its seal or the chain can tell. */
  public record Row(LedgerEntry entry, String hash) {
    public static Row read(ResultSet row) throws SQLException {
      return new Row(
          new LedgerEntry(
              row.getLong("seq"),
              new Columns(row).time("recorded_at"),
              row.getString("kind"),
              row.getString("body")),
          row.getString("hash"));
    }

    /** The row as a line of an export. */
    public Json json() {
      return entry.json(hash);
    }
  }

  /** The last row's number and hash. */
  public record Head(long seq, Bytes hash) {
    public static final Head EMPTY = new Head(0, LedgerEntry.GENESIS);

    static Head read(ResultSet row) throws SQLException {
      return new Head(row.getLong("seq"), new Columns(row).hash("hash"));
    }
  }

  private static final String FOREIGN_HEAD =
      "The ledger ends in a row that the service did not write. Its operator must see to that.";
  private static final String STOPPED =
      "The database differs from the ledger, so nothing is issued until its operator rebuilds the tables.";
  private static final String GONE_BACK =
      "The database has lost rows that the service had recorded. Its operator must see to that.";
  private static final String DISK_FULL = "The ledger's disk is full.";
  private static final String NO_CHECKPOINT_FILE = "The checkpoint file cannot be written.";

  /**
   * Without the checkpoint file, a start could not tell that rows of these kinds were lost. Other
   * writes go on, since a revocation must not wait for that file.
   */
  private static final Set<String> NEED_CHECKPOINT_FILE = Set.of("ticket", "decision");

  /** The work's result, and the rows that it added. */
  private record Written<T>(T result, List<SealedRow> rows) {}

  private final JdbcClient db;
  private final Transactions transactions;
  private final Seals seals;
  private final Projection projection;
  private final Clock clock;
  private final LastSeen lastSeen;
  private volatile boolean lastWriteFailed;
  private volatile boolean checkpointFileFails;
  private volatile Consumer<List<SealedRow>> afterWrite = rows -> {};

  /** A difference that this instance found. It holds even if someone deletes the recorded one. */
  private volatile Optional<String> stopHere = Optional.empty();

  public Ledger(
      JdbcClient db, Transactions transactions, Seals seals, Projection projection, Clock clock) {
    this.db = db;
    this.transactions = transactions;
    this.seals = seals;
    this.projection = projection;
    this.clock = clock;
    this.lastSeen = new LastSeen(db, () -> transactions.h2().flatMap(H2Files::loss));
    followHead();
  }

  /** Whether the database is H2, inside this process. */
  public boolean isEmbedded() {
    return transactions.isEmbedded();
  }

  /** How the tables differ from the chain, if a comparison has found so since the last rebuild. */
  public Optional<String> stop() {
    return stopHere.or(this::recordedStop);
  }

  /** Refuses with 503 while the tables differ. Call it before anything is signed on their word. */
  public void requireNoStop() {
    if (stop().isPresent()) {
      throw Refusal.unavailable("tables-differ", STOPPED, Duration.ofMinutes(5));
    }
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
    if (!isOwn(head())) {
      return Optional.of(FOREIGN_HEAD);
    }
    if (stop().isPresent()) {
      return Optional.of(STOPPED);
    }
    if (transactions.isDiskFull()) {
      return Optional.of(DISK_FULL);
    }
    if (lastWriteFailed || transactions.isReadOnly()) {
      return Optional.of("The database cannot be written.");
    }
    return checkpointFileFails ? Optional.of(NO_CHECKPOINT_FILE) : Optional.empty();
  }

  /**
   * Runs the work alone, and returns once it is durable. If the work throws, nothing of it remains.
   * It must not call another service, since every writer waits for it. It may run on another
   * writer's thread and see rows that are not yet committed, so it must change only the database.
   */
  public <T> T write(Function<Writer, T> work) {
    return write(Transactions.WAIT_FOR_TURN, work);
  }

  <T> T write(Duration patience, Function<Writer, T> work) {
    if (transactions.isDiskFull()) {
      throw cannotRecord(DISK_FULL);
    }
    try {
      Written<T> written = transactions.run(patience, head -> writeLocked(head, work));
      lastWriteFailed = false;
      written.rows().forEach(row -> lastSeen.advance(new Head(row.seq(), row.hash())));
      afterWrite.accept(written.rows());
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
    transactions.h2().ifPresent(files -> files.force(files.store()));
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
    return transactions.head();
  }

  public Optional<Row> row(long seq) {
    return db.sql("select * from ledger where seq = ?")
        .param(seq)
        .query((row, number) -> Row.read(row))
        .optional();
  }

  /** Reads a row that an index or another row refers to, or refuses if it is damaged. */
  public <T extends LedgerRow> T read(long seq, Class<T> type) {
    return sealed(seq).as(type);
  }

  /** Reads a row whether or not its seal holds, for a page that shows what is wrong with it. */
  public <T extends LedgerRow> T readAsStored(long seq, Class<T> type) {
    try {
      return row(seq).orElseThrow(() -> new FormatException("it is missing")).entry().readAs(type);
    } catch (FormatException e) {
      throw damaged(seq, e);
    }
  }

  /** The row as an instance wrote it, or a refusal. A table's word counts only with this. */
  public SealedRow sealed(long seq) {
    try {
      return seals.read(seq, seq).get(0);
    } catch (FormatException e) {
      throw damaged(seq, new FormatException("it is missing, or is not as the service wrote it"));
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
        .query((row, number) -> Row.read(row))
        .list();
  }

  /**
   * Follows the writes of other instances, and detects when a failed database works again. This
   * must poll, since a service that is not ready gets no calls that would show the recovery.
   */
  @Scheduled(fixedDelay = 1, timeUnit = TimeUnit.SECONDS)
  void watch() {
    try {
      if (isEmbedded()) {
        transactions.h2().orElseThrow().store();
        lastSeen.isIntact();
      } else {
        followHead();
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

  /** Whether the database has all that this instance has seen, and ends in a row of the service. */
  boolean isIntact() {
    return lastSeen.isIntact() && isOwn(head());
  }

  Optional<String> recordedStop() {
    return db.sql("select reason from stops order by seq limit 1").query(String.class).optional();
  }

  void stopHere(Optional<String> difference) {
    stopHere = difference;
  }

  boolean isStoppedOnlyHere() {
    return stopHere.isPresent() && recordedStop().isEmpty();
  }

  Transactions transactions() {
    return transactions;
  }

  Seals seals() {
    return seals;
  }

  Projection projection() {
    return projection;
  }

  /** The listener gets the rows of each write once they are durable, before the write returns. */
  void afterEachWrite(Consumer<List<SealedRow>> listener) {
    afterWrite = listener;
  }

  void setCheckpointFileFails(boolean fails) {
    checkpointFileFails = fails;
  }

  private static Refusal cannotRecord(String detail) {
    return Refusal.unavailable("cannot-record", detail, Duration.ofSeconds(15));
  }

  private void followHead() {
    Head head = head();
    if (isOwn(head)) {
      lastSeen.follow(head);
    }
  }

  private boolean isOwn(Head head) {
    return lastSeen.head().equals(Optional.of(head)) || seals.cover(head);
  }

  private void requireOwn(Head head) {
    requireIntact();
    // Whatever is added here gets a seal and a checkpoint, which would vouch for all earlier rows.
    if (!isOwn(head)) {
      throw cannotRecord(FOREIGN_HEAD);
    }
  }

  private <T> Written<T> writeLocked(LockedHead head, Function<Writer, T> work) {
    head.checkOnce(this::requireOwn);
    Writer writer = new Writer(head, clock.instant().truncatedTo(ChronoUnit.MILLIS));
    T result = work.apply(writer);
    if (!writer.added.isEmpty()) {
      head.moveTo(writer.head);
    }
    return new Written<>(result, writer.added);
  }

  /** Adds rows. It exists only inside a write, so a method that takes one runs under the lock. */
  public final class Writer {
    private final Statements statements;
    private final Instant now;
    private final List<SealedRow> added = new ArrayList<>();
    private Head head;

    private Writer(LockedHead locked, Instant now) {
      this.statements = locked.statements();
      this.head = locked.get();
      this.now = now;
    }

    /** The time of this write. */
    public Instant now() {
      return now;
    }

    public Head head() {
      return head;
    }

    /** Adds a row, changes the tables as it demands, and returns its number. */
    public long append(LedgerRow row) {
      return append(row, "");
    }

    /** As {@link #append(LedgerRow)}, with the {@linkplain SealedRow#annex annex} of the row. */
    public long append(LedgerRow row, String annex) {
      LedgerEntry entry = LedgerEntry.of(head.seq() + 1, now, row);
      if (checkpointFileFails && NEED_CHECKPOINT_FILE.contains(entry.kind())) {
        throw cannotRecord(NO_CHECKPOINT_FILE);
      }
      head = new Head(entry.seq(), LedgerEntry.link(head.hash(), entry.digest()));
      statements.add(
          "insert into ledger (seq, recorded_at, kind, body, hash) values (?, ?, ?, ?, ?)",
          entry.seq(),
          now.toEpochMilli(),
          entry.kind(),
          entry.body(),
          head.hash().hex());
      seals.add(statements, entry.seq(), head.hash().hex(), annex, false);
      SealedRow sealed = new SealedRow(entry, head.hash(), annex, false);
      added.add(sealed);
      try {
        projection.apply(statements, sealed, row);
      } catch (FormatException e) {
        throw damaged(entry.seq(), e);
      }
      statements.flush();
      return entry.seq();
    }
  }
}
