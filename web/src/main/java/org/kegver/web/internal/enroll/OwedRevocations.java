package org.kegver.web.internal.enroll;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.kegver.evidence.sibling.ledger.LedgerAction;
import org.kegver.evidence.sibling.ledger.LedgerRow;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.web.internal.Columns;
import org.kegver.web.internal.Refusal;
import org.kegver.web.internal.issuer.CaKeys;
import org.kegver.web.internal.issuer.Crls;
import org.kegver.web.internal.issuer.Issuer;
import org.kegver.web.internal.issuer.IssuingCas;
import org.kegver.web.internal.issuer.OutsideIssuer;
import org.kegver.web.internal.issuer.RevocationReason;
import org.kegver.web.internal.ledger.Ledger;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/**
 * Gets each recorded revocation onto its CA's CRL. Until then the revocation is "owed": the
 * overview, the search and the metrics show it, and the service retries it each minute.
 */
@Component
record OwedRevocations(
    Ledger ledger,
    Decisions decisions,
    Issuer issuer,
    IssuingCas cas,
    CaKeys caKeys,
    Crls crls,
    JdbcClient db,
    MeterRegistry metrics,
    Clock clock)
    implements InitializingBean {
  private static final Logger LOG = LoggerFactory.getLogger(OwedRevocations.class);

  /** A revocation that has not taken effect. An imported certificate has no CA. */
  private record Debt(long enrollment, RevocationReason reason, Optional<String> caId) {}

  @Override
  public void afterPropertiesSet() {
    cas.inUse().stream()
        .filter(ca -> ca.isBuiltIn() && !caKeys.has(ca.id()))
        .forEach(ca -> oweAgain(ca.id()));
    Gauge.builder("kegver.revocations.owed", () -> unexpiredDebts().size() + unseenDebts())
        .register(metrics);
  }

  boolean isIssuerOutside() {
    return issuer instanceof OutsideIssuer;
  }

  /** Tries at once to publish the owed revocations among these enrollments. */
  void settle(List<Long> enrollments) {
    settleAll(enrollments.stream().flatMap(seq -> debts("enrollment = ?", seq).stream()).toList());
  }

  @Scheduled(fixedDelay = 1, timeUnit = TimeUnit.MINUTES)
  void retry() {
    settleAll(unexpiredDebts());
  }

  /** Marks a CA's revocations as owed again, since without its key it can publish no CRL. */
  private void oweAgain(String caId) {
    if (db.sql(
                "select count(*) from enrollments join revocations on enrollments.seq = enrollment"
                    + " where ca_id = ? and not_after > ? and not revocation_owed")
            .params(caId, clock.millis())
            .query(Long.class)
            .single()
        > 0) {
      ledger.run(writer -> writer.append(new LedgerAction.LoseCaKey("(start)", caId)));
    }
  }

  private void settleAll(List<Debt> debts) {
    List<Debt> settled = debts.stream().filter(this::publish).toList();
    if (!settled.isEmpty()) {
      ledger.run(writer -> settled.forEach(debt -> confirm(writer, debt)));
    }
  }

  /** Returns whether the CA lists the certificate, which is false for a CA that we cannot call. */
  private boolean publish(Debt debt) {
    try {
      Optional<String> ours = debt.caId().filter(caKeys::has);
      if (ours.isPresent()) {
        crls.of(ours.orElseThrow());
        return true;
      }
      if (issuer instanceof OutsideIssuer outside) {
        LedgerRow.Issued stored = decisions.certificateOf(decisions.get(debt.enrollment()));
        if (stored.issuer().equals(outside.name())) {
          outside.revoke(Certificate.decode(stored.certificate()), debt.reason());
          return true;
        }
      }
    } catch (IOException | FormatException | Refusal e) {
      LOG.atWarn()
          .addKeyValue("enrollment", debt.enrollment())
          .addKeyValue("reason", e.getMessage())
          .log("the issuer did not revoke");
    }
    return false;
  }

  private void confirm(Ledger.Writer writer, Debt debt) {
    EnrollmentRow row = decisions.get(debt.enrollment());
    if (row.revocationOwed()) {
      String serial = row.certificate().orElseThrow().serial();
      writer.append(
          new LedgerRow.Revocation(
              debt.enrollment(), serial, Optional.of(debt.reason().toString())));
    }
  }

  /** Leaves out expired certificates, which no client accepts and which so need no alarm. */
  private List<Debt> unexpiredDebts() {
    return debts("not_after > ?", clock.millis());
  }

  /** Counts the compromised keys that went to another CA, and whose certificate never came back. */
  private long unseenDebts() {
    return db.sql(
            "select count(*) from enrollments where revocation_owed = true and not_after is null")
        .query(Long.class)
        .single();
  }

  private List<Debt> debts(String condition, Object value) {
    return db.sql(
            "select enrollment, reason, ca_id from enrollments join revocations on enrollments.seq = enrollment"
                + " where revocation_owed = true and "
                + condition)
        .param(value)
        .query(
            (row, number) ->
                new Debt(
                    row.getLong("enrollment"),
                    RevocationReason.parse(row.getString("reason")),
                    new Columns(row).text("ca_id")))
        .list();
  }
}
