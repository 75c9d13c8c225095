package org.kegver.web.internal.enroll;

import java.time.Instant;
import java.util.Optional;
import org.kegver.evidence.sibling.ledger.LedgerAction;
import org.kegver.web.internal.ledger.Ledger;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Who marked a key or revoked a certificate, when, and why, as the ledger's rows have it. */
@Component
public record RevocationHistory(JdbcClient db, Ledger ledger, KeyHistory keys) {

  /** What someone did. The reason is RFC 5280's for an order, and else their own words. */
  public record Act(String actor, Instant time, String reason) {}

  public Optional<Act> mark(String keyHash) {
    return keys.markedIn(keyHash)
        .map(
            seq -> {
              LedgerAction.MarkCompromised row =
                  ledger.readAsStored(seq, LedgerAction.MarkCompromised.class);
              return new Act(row.actor(), time(seq), row.reason());
            });
  }

  /** The latest order to revoke. Release 0.1.0 wrote none, and revoked by the mark alone. */
  public Optional<Act> order(long enrollment) {
    return rowIn("order_seq", enrollment)
        .map(
            seq -> {
              LedgerAction.Revoke row = ledger.readAsStored(seq, LedgerAction.Revoke.class);
              return new Act(row.actor(), row.firstAt().orElseGet(() -> time(seq)), row.reason());
            });
  }

  /** The latest statement that another CA has revoked the enrollment's certificates. */
  public Optional<Act> recorded(long enrollment) {
    return rowIn("recorded_seq", enrollment)
        .map(
            seq -> {
              LedgerAction.RecordRevocation row =
                  ledger.readAsStored(seq, LedgerAction.RecordRevocation.class);
              return new Act(row.actor(), time(seq), row.note());
            });
  }

  private Optional<Long> rowIn(String column, long enrollment) {
    return db.sql("select " + column + " from enrollments where seq = ?")
        .param(enrollment)
        .query(Long.class)
        .optional();
  }

  private Instant time(long seq) {
    return ledger.row(seq).orElseThrow().entry().time();
  }
}
