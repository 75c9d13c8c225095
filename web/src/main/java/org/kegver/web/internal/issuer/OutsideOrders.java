package org.kegver.web.internal.issuer;

import java.time.Instant;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.web.internal.Columns;
import org.kegver.web.internal.ledger.Ledger;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * Stores the progress of each order to an outside CA for its next try, which may run on another
 * instance. All of them use the table ejbca_orders.
 */
@Component
record OutsideOrders(Ledger ledger, JdbcClient db) {
  private static final int BATCH = 500;

  /**
   * How far an order has come.
   *
   * @param unansweredSince when a call was sent whose outcome is not known
   * @param approval the CA's number for the approval that the order waits for
   */
  record Progress(Optional<Instant> unansweredSince, Optional<Long> approval) {
    static final Progress NONE = new Progress(Optional.empty(), Optional.empty());
  }

  Progress get(long enrollment) {
    return db.sql("select * from ejbca_orders where enrollment = ?")
        .param(enrollment)
        .query(
            (row, number) -> {
              Columns columns = new Columns(row);
              return new Progress(
                  columns.optionalTime("unanswered_since"), columns.number("approval"));
            })
        .optional()
        .orElse(Progress.NONE);
  }

  void set(long enrollment, Progress progress) {
    ledger.run(
        writer -> {
          db.sql("delete from ejbca_orders where enrollment = ?").param(enrollment).update();
          if (!progress.equals(Progress.NONE)) {
            db.sql(
                    "insert into ejbca_orders (enrollment, unanswered_since, approval) values (?, ?, ?)")
                .param(enrollment)
                .param(progress.unansweredSince().map(Instant::toEpochMilli).orElse(null))
                .param(progress.approval().orElse(null))
                .update();
          }
        });
  }

  /**
   * Whether the certificate is recorded for another order, such as the one being renewed. This
   * order does not count, since a try that outlived its lease may have just recorded it.
   */
  boolean answersAnother(Certificate certificate, long enrollment) {
    return !db.sql("select seq from enrollments where certificate_hash = ? and seq <> ?")
        .params(certificate.encoded().sha256().hex(), enrollment)
        .query(Long.class)
        .list()
        .isEmpty();
  }

  /** Those of the serial numbers that are recorded for another order. */
  Set<String> serialsOfOthers(Collection<String> serials, long enrollment) {
    List<String> all = List.copyOf(serials);
    Set<String> recorded = new HashSet<>();
    for (int from = 0; from < all.size(); from += BATCH) {
      recorded.addAll(
          db.sql("select serial from enrollments where serial in (:serials) and seq <> :own")
              .param("serials", all.subList(from, Math.min(from + BATCH, all.size())))
              .param("own", enrollment)
              .query((row, number) -> row.getString(1))
              .list());
    }
    return recorded;
  }
}
