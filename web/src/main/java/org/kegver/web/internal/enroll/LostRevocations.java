package org.kegver.web.internal.enroll;

import java.io.IOException;
import java.time.Clock;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.kegver.evidence.sibling.ledger.LedgerAction;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.web.internal.Columns;
import org.kegver.web.internal.Refusal;
import org.kegver.web.internal.issuer.Issuer;
import org.kegver.web.internal.issuer.OutsideIssuer;
import org.kegver.web.internal.issuer.RevocationReason;
import org.kegver.web.internal.ledger.Ledger;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/** The revoked certificates whose enrollments were lost in a restore. */
@Component
public final class LostRevocations {
  private static final Logger LOG = LoggerFactory.getLogger(LostRevocations.class);

  /** When and why one was revoked. */
  public record Entry(Instant revokedAt, RevocationReason reason) {}

  private final JdbcClient db;
  private final Ledger ledger;
  private final Issuer issuer;
  private final Clock clock;

  /** The rows of which this process has told the issuer. Telling it twice does no harm. */
  private final Set<Long> told = ConcurrentHashMap.newKeySet();

  LostRevocations(JdbcClient db, Ledger ledger, Issuer issuer, Clock clock) {
    this.db = db;
    this.ledger = ledger;
    this.issuer = issuer;
    this.clock = clock;
  }

  public Optional<Entry> find(String certificateHash) {
    return db.sql("select revoked_at, reason from lost_revocations where certificate_hash = ?")
        .param(certificateHash)
        .query(
            (row, number) ->
                new Entry(
                    new Columns(row).time("revoked_at"),
                    RevocationReason.parse(row.getString("reason"))))
        .optional();
  }

  /** An outside CA may not have heard of the revocation before the ledger lost it. */
  @Scheduled(fixedDelay = 1, timeUnit = TimeUnit.MINUTES)
  void tellIssuer() {
    if (issuer instanceof OutsideIssuer outside) {
      db
          .sql("select seq from lost_revocations where not_after > ?")
          .param(clock.millis())
          .query((row, number) -> row.getLong(1))
          .list()
          .stream()
          .filter(seq -> !told.contains(seq))
          .forEach(seq -> tell(outside, seq));
    }
  }

  private void tell(OutsideIssuer outside, long seq) {
    try {
      LedgerAction.RevokeLost order = ledger.read(seq, LedgerAction.RevokeLost.class);
      if (order.issuer().equals(outside.name())) {
        outside.revoke(
            Certificate.decode(order.certificate()), RevocationReason.parse(order.reason()));
      }
      told.add(seq);
    } catch (IOException | FormatException | Refusal e) {
      LOG.atWarn()
          .addKeyValue("row", seq)
          .addKeyValue("reason", e.getMessage())
          .log("the issuer did not revoke");
    }
  }
}
