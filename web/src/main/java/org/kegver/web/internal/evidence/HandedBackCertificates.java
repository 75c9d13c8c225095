package org.kegver.web.internal.evidence;

import static org.kegver.sibling.base.FormatException.require;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.kegver.evidence.sibling.ledger.LedgerAction;
import org.kegver.evidence.sibling.ledger.LedgerRow;
import org.kegver.evidence.sibling.ledger.OutsideAllowance;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Json;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.web.internal.enroll.Decisions;
import org.kegver.web.internal.enroll.EnrollmentRow;
import org.kegver.web.internal.enroll.KeyHistory;
import org.kegver.web.internal.issuer.RevocationReason;
import org.kegver.web.internal.ledger.Ledger;
import org.kegver.web.internal.requester.Requesters;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * Joins another CA's certificate to the decision on its key. Unless {@link OutsideCas} names that
 * CA, the certificate may be forged, so it grants nothing and keeps no other out.
 */
@Component
record HandedBackCertificates(
    Ledger ledger,
    Decisions decisions,
    KeyHistory keys,
    Requesters requesters,
    OutsideCas cas,
    JdbcClient db) {
  private static final int MAX_ITEMS = 100;
  private static final int MAX_BYTES = 32 << 10;

  /** An administrator has no such limit, so a requester's forgeries cannot keep a real one out. */
  private static final int MAX_FROM_REQUESTER = 1000;

  /** A forgery counts as a live certificate with a verified key, so only few may be live. */
  private static final int MAX_LIVE_FROM_REQUESTER = 20;

  /** One result for each certificate. Only the requester's own keys match. */
  List<Json> fromRequester(String id, List<Bytes> certificates) throws FormatException {
    require(certificates.size() <= MAX_ITEMS, "it has more than " + MAX_ITEMS + " items");
    ledger.requireNoStop();
    return ledger.write(
        writer -> certificates.stream().map(der -> fromRequester(writer, id, der).json()).toList());
  }

  private ImportResult fromRequester(Ledger.Writer writer, String id, Bytes der) {
    try {
      return attach(writer, id, Optional.of(id), Certificate.decode(der))
          .orElseGet(() -> unmatched("You have had no such key verified for another CA."));
    } catch (FormatException e) {
      return ImportResult.skipped(Text.sentence(e.getMessage()));
    }
  }

  /**
   * Empty if no decision left this key to another CA.
   *
   * @param owner the requester that asks; empty for an administrator
   */
  Optional<ImportResult> attach(
      Ledger.Writer writer, String actor, Optional<String> owner, Certificate certificate) {
    List<EnrollmentRow> candidates =
        db
            .sql("select * from enrollments where key_hash = ? and decision = ? order by seq")
            .params(certificate.key().hash().hex(), Decisions.ALLOWED)
            .query(EnrollmentRow::read)
            .list()
            .stream()
            .filter(row -> row.route().takesCertificatesBack())
            // The table spares a stranger's call the reading of large rows, but the seal decides.
            .filter(row -> owner.stream().allMatch(row.requesterId()::equals))
            .filter(
                row ->
                    owner.stream()
                        .allMatch(
                            id ->
                                id.equals(
                                    ledger.read(row.seq(), LedgerRow.Decision.class).requester())))
            .sorted(
                Comparator.comparing(
                    row -> Duration.between(row.decidedAt(), certificate.notBefore()).abs()))
            .toList();
    Optional<ImportResult> refusal = Optional.empty();
    for (EnrollmentRow row : candidates) {
      try {
        OutsideAllowance allowance =
            decisions.allowance(row.seq(), requesters.profileOf(row.requesterId()));
        Optional<String> added = allowance.addedNames(certificate).stream().findFirst();
        FormatException.require(
            added.isEmpty(),
            "the certificate has a name that was not allowed: " + Text.quote(added.orElse("")));
        allowance.check(certificate);
        return Optional.of(add(writer, actor, owner.isPresent(), row, certificate));
      } catch (FormatException e) {
        refusal =
            refusal.or(
                () ->
                    Optional.of(
                        unmatched(
                            "Enrollment "
                                + row.seq()
                                + " has this key, but "
                                + e.getMessage()
                                + ".")));
      }
    }
    return refusal;
  }

  private ImportResult add(
      Ledger.Writer writer,
      String actor,
      boolean limited,
      EnrollmentRow row,
      Certificate certificate) {
    Optional<Long> known =
        db.sql("select enrollment from handed_back where certificate_hash = ?")
            .param(certificate.encoded().sha256().hex())
            .query(Long.class)
            .optional();
    if (known.isPresent()) {
      return ImportResult.known(known.orElseThrow());
    }
    if (certificate.encoded().length() > MAX_BYTES) {
      return ImportResult.skipped("The certificate is larger than 32 KiB.");
    }
    if (!cas.admits(certificate)) {
      return unmatched("No CA in kegver.ca.outside-cas has signed the certificate.");
    }
    if (limited && endingAfter(row, Long.MIN_VALUE) >= MAX_FROM_REQUESTER) {
      return ImportResult.skipped(
          "This key has "
              + MAX_FROM_REQUESTER
              + " certificates. Only an administrator can add more.");
    }
    if (limited
        && certificate.notAfter().isAfter(writer.now())
        && endingAfter(row, writer.now().toEpochMilli()) >= MAX_LIVE_FROM_REQUESTER) {
      return ImportResult.skipped(
          "This key has "
              + MAX_LIVE_FROM_REQUESTER
              + " certificates that have not expired. Only an administrator can add more.");
    }
    writer.append(
        new LedgerRow.Issued(
            row.seq(),
            LedgerRow.Issued.HANDED_BACK,
            certificate.serialHex(),
            certificate.encoded(),
            List.of(),
            Optional.of(actor)));
    if (keys.isCompromised(certificate.key().hash().hex())) {
      writer.append(
          new LedgerAction.Revoke(
              "(hand-back)",
              row.seq(),
              Optional.of(certificate.serialHex()),
              RevocationReason.KEY_COMPROMISE.toString()));
      return new ImportResult(
          "flagged",
          Optional.of(row.seq()),
          "Its key is marked as compromised. Revoke the certificate at its CA.");
    }
    return new ImportResult("added", Optional.of(row.seq()), "");
  }

  private long endingAfter(EnrollmentRow row, long millis) {
    return db.sql("select count(*) from handed_back where enrollment = ? and not_after > ?")
        .params(row.seq(), millis)
        .query(Long.class)
        .single();
  }

  private static ImportResult unmatched(String reason) {
    return new ImportResult("unmatched", Optional.empty(), reason);
  }
}
