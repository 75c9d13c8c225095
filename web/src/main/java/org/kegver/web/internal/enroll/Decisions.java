package org.kegver.web.internal.enroll;

import java.util.List;
import java.util.Optional;
import org.kegver.Report;
import org.kegver.ca.sibling.keys.Finding;
import org.kegver.evidence.sibling.ledger.LedgerRow;
import org.kegver.evidence.sibling.ledger.OutsideAllowance;
import org.kegver.evidence.sibling.ledger.PluginRecord;
import org.kegver.evidence.sibling.ledger.WithoutProof;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.web.internal.Columns;
import org.kegver.web.internal.Refusal;
import org.kegver.web.internal.ledger.Ledger;
import org.kegver.web.internal.requester.Caller;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Writes decisions into the ledger, and finds them again. */
@Component
public record Decisions(JdbcClient db, KeyHistory keys, Ledger ledger) {
  public static final String ALLOWED = "allowed";

  /**
   * A decision to record.
   *
   * @param request its DER, if it could be read
   * @param receipt what the certificate is to carry, if the key is verified and allowed
   * @param policy the row of the policy in force
   */
  public record Decided(
      Route route,
      String requesterId,
      Optional<Bytes> request,
      Report report,
      String decision,
      String reason,
      boolean flagged,
      Optional<Bytes> receipt,
      long policy,
      Optional<Caller> caller,
      List<Finding> findings,
      Optional<Imported> imported,
      Optional<WithoutProof> withoutProof) {}

  /** Who imported a plugin's record, and how it differs from what its request shows. */
  public record Imported(String actor, PluginRecord record, Optional<String> disagreement) {}

  public Optional<EnrollmentRow> find(long seq) {
    return db.sql("select * from enrollments where seq = ?")
        .param(seq)
        .query(EnrollmentRow::read)
        .optional();
  }

  public EnrollmentRow get(long seq) {
    return find(seq).orElseThrow(() -> Refusal.notFound("enrollment"));
  }

  /** The requester that was given this certificate, as the sealed rows have it. */
  public Optional<String> holderOf(Bytes certificate) {
    return withCertificate(certificate.sha256().hex())
        .map(this::certificateOf)
        .filter(issued -> issued.certificate().equals(certificate))
        .map(issued -> ledger.read(issued.enrollment(), LedgerRow.Decision.class))
        // The service gave out no certificate that was imported or handed back.
        .filter(decision -> decision.imported().isEmpty() && !decision.takesCertificatesBack())
        .map(LedgerRow.Decision::requester);
  }

  public Optional<EnrollmentRow> withCertificate(String certificateHash) {
    return db
        .sql("select * from enrollments where certificate_hash = ?")
        .param(certificateHash)
        .query(EnrollmentRow::read)
        .list()
        .stream()
        .findFirst();
  }

  /** Whether the service gave out a certificate with this one's key and serial number. */
  public boolean hasSerialAndKeyOf(Certificate certificate) {
    return db.sql(
                "select count(*) from enrollments where serial = ? and key_hash = ? and route in (?, ?)")
            .params(
                certificate.serialHex(),
                certificate.key().hash().hex(),
                Route.API.toString(),
                Route.EST.toString())
            .query(Long.class)
            .single()
        > 0;
  }

  /** The enrollment once for each of its certificates, the one that ends last first. */
  public List<EnrollmentRow> withEachCertificate(EnrollmentRow row) {
    if (!row.route().takesCertificatesBack()) {
      return row.certificate().isPresent() ? List.of(row) : List.of();
    }
    return db.sql("select * from handed_back where enrollment = ? order by not_after desc, seq")
        .param(row.seq())
        .query(
            (found, number) ->
                row.with(
                    new EnrollmentRow.Issued(
                        found.getLong("seq"),
                        found.getString("certificate_hash"),
                        found.getString("serial"),
                        new Columns(found).time("not_after"))))
        .list();
  }

  /** The enrollment with the certificate of this ledger row, or as it is if none is chosen. */
  public EnrollmentRow withChosenCertificate(EnrollmentRow row, Optional<Long> chosen) {
    return chosen.isEmpty()
        ? row
        : withEachCertificate(row).stream()
            .filter(one -> one.certificate().map(EnrollmentRow.Issued::seq).equals(chosen))
            .findFirst()
            .orElseThrow(() -> Refusal.notFound("certificate"));
  }

  /** Which certificates of another CA fit this enrollment, as the sealed rows have it. */
  public OutsideAllowance allowance(long seq, Optional<String> profile) {
    LedgerRow.Decision decision = ledger.read(seq, LedgerRow.Decision.class);
    try {
      return new OutsideAllowance(
          decision, ledger.read(decision.policy(), LedgerRow.PolicyVersion.class), profile);
    } catch (FormatException e) {
      throw Ledger.damaged(seq, e);
    }
  }

  LedgerRow.Issued certificateOf(EnrollmentRow row) {
    return ledger.read(row.certificate().orElseThrow().seq(), LedgerRow.Issued.class);
  }

  /** Returns the number of the decision. */
  public long record(Ledger.Writer writer, Decided decided) {
    Report report = decided.report();
    Optional<Long> earlier =
        decided
            .receipt()
            .flatMap(receipt -> report.keyHash())
            .flatMap(keys::find)
            .filter(KeyHistory.Known::verified)
            .map(KeyHistory.Known::firstSeq);
    return writer.append(
        new LedgerRow.Decision(
            decided.route().toString(),
            decided.requesterId(),
            decided.decision(),
            decided.reason(),
            decided.flagged(),
            earlier,
            decided.receipt(),
            decided.policy(),
            decided.caller().flatMap(Caller::certificateHash),
            decided.caller().flatMap(Caller::clientKey),
            decided.findings().stream().map(LedgerRow.Decision.KeyFinding::of).toList(),
            decided.imported().map(Imported::actor),
            decided.imported().flatMap(Imported::disagreement),
            decided.imported().map(Imported::record),
            LedgerRow.Decision.Facts.of(report),
            decided.request(),
            decided.withoutProof()));
  }
}
