package org.kegver.web.internal.ledger;

import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.jdbc.core.simple.JdbcClient;

/**
 * The newest durable row that this instance has seen. Its hash covers all earlier rows, so a
 * database that lacks it was rolled back, even if it has since grown past that row's number.
 */
final class LastSeen {
  private static final Logger LOG = LoggerFactory.getLogger(LastSeen.class);

  private final JdbcClient db;
  private final Supplier<Optional<String>> lossOfFile;
  private final AtomicBoolean lost = new AtomicBoolean();
  private volatile Optional<Ledger.Head> head = Optional.empty();

  LastSeen(JdbcClient db, Supplier<Optional<String>> lossOfFile) {
    this.db = db;
    this.lossOfFile = lossOfFile;
  }

  Optional<Ledger.Head> head() {
    return head;
  }

  /** Takes a row that this instance has written itself. */
  synchronized void advance(Ledger.Head written) {
    if (head.filter(row -> row.seq() >= written.seq()).isEmpty()) {
      head = Optional.of(written);
    }
  }

  /** Takes the head that the database showed, if its chain continues the one seen so far. */
  void follow(Ledger.Head shown) {
    if (isIntact() && !head().equals(Optional.of(shown)) && holds(shown)) {
      advance(shown);
    }
  }

  /** Asks the database each time, and logs each change of the answer. */
  boolean isIntact() {
    Optional<String> loss =
        lossOfFile
            .get()
            .or(
                () ->
                    head()
                        .filter(row -> !holds(row))
                        .map(row -> "it lacks row " + row.seq() + ", or has another in its place"));
    if (lost.getAndSet(loss.isPresent()) != loss.isPresent()) {
      loss.ifPresentOrElse(
          reason ->
              LOG.atError()
                  .addKeyValue("reason", reason)
                  .log(
                      "the database has gone back, so nothing is written; see \"After a restore\" in docs/ca/backup.md"),
          () -> LOG.warn("the database has all its rows again"));
    }
    return loss.isEmpty();
  }

  /** What {@link #isIntact} last found. */
  boolean isLost() {
    return lost.get();
  }

  private boolean holds(Ledger.Head row) {
    return db.sql(
            "select l.seq from ledger l, ledger_head h where l.seq = ? and l.hash = ? and h.seq >= l.seq")
        .params(row.seq(), row.hash().hex())
        .query(Long.class)
        .optional()
        .isPresent();
  }
}
