package org.kegver.web.internal.evidence;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.kegver.evidence.sibling.ledger.LedgerRow;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.web.internal.enroll.Decisions;
import org.kegver.web.internal.enroll.EnrollmentRow;
import org.kegver.web.internal.enroll.EnrollmentState;
import org.kegver.web.internal.enroll.Route;
import org.kegver.web.internal.ledger.Ledger;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * Joins a certificate from a CA's export to the imported record that allowed it, or else hands it
 * back.
 */
@Component
record ImportedCertificates(
    Ledger ledger, Decisions decisions, HandedBackCertificates handedBack, JdbcClient db) {
  /** How far a CA's notBefore may be from its decision, where no Receipt ties the two together. */
  private static final Duration BACKDATING = Duration.ofDays(2);

  ImportResult attach(Ledger.Writer writer, String actor, Bytes der) {
    Certificate certificate;
    Optional<Bytes> receipt;
    try {
      certificate = Certificate.decode(der);
      receipt = certificate.extensions().receipt();
    } catch (FormatException e) {
      return ImportResult.skipped(Text.sentence(e.getMessage()));
    }
    Optional<EnrollmentRow> known = decisions.withCertificate(der.sha256().hex());
    if (known.isPresent()) {
      return ImportResult.known(known.orElseThrow().seq());
    }
    Optional<EnrollmentRow> match =
        db
            .sql(
                "select * from enrollments where key_hash = ? and route = ? and state = ? order by seq")
            .params(
                certificate.key().hash().hex(),
                Route.IMPORT.toString(),
                EnrollmentState.HANDED_OVER.toString())
            .query(EnrollmentRow::read)
            .list()
            .stream()
            .filter(
                row ->
                    receipt
                        .map(named -> hasReceipt(row, named))
                        .orElse(distance(row, certificate).compareTo(BACKDATING) <= 0))
            .min(Comparator.comparing(row -> distance(row, certificate)));
    if (match.isEmpty()) {
      return handedBack
          .attach(writer, actor, Optional.empty(), certificate)
          .orElseGet(
              () ->
                  new ImportResult(
                      "unmatched",
                      Optional.empty(),
                      "No imported record allows the certificate with the serial "
                          + certificate.serialHex()
                          + (receipt.isPresent() ? " and its Receipt." : ".")));
    }
    writer.append(
        new LedgerRow.Issued(
            match.orElseThrow().seq(),
            LedgerRow.Decision.IMPORT,
            certificate.serialHex(),
            certificate.encoded(),
            List.of()));
    return new ImportResult("added", match.map(EnrollmentRow::seq), "");
  }

  private boolean hasReceipt(EnrollmentRow row, Bytes receipt) {
    return ledger.read(row.seq(), LedgerRow.Decision.class).receipt().equals(Optional.of(receipt));
  }

  private static Duration distance(EnrollmentRow row, Certificate certificate) {
    return Duration.between(row.decidedAt(), certificate.notBefore()).abs();
  }
}
