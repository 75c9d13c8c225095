package org.kegver.web.internal.tables;

import java.time.Instant;
import org.kegver.evidence.sibling.ledger.LedgerAction;
import org.kegver.evidence.sibling.ledger.LedgerRow;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.web.internal.enroll.EnrollmentState;
import org.kegver.web.internal.issuer.RevocationReason;
import org.kegver.web.internal.ledger.SealedRow;

/**
 * The tables of compromised keys and revoked certificates. Release 0.1.0 wrote no order for each
 * revocation, so an adopted mark itself revokes its key's certificates, and those that came later.
 */
record RevocationTables(Sql sql, SealedRow stored) {
  void apply(LedgerRow row) throws FormatException {
    if (row instanceof LedgerAction.MarkCompromised mark) {
      mark(mark.keyHash());
    } else if (row instanceof LedgerAction.Revoke order) {
      order(order.enrollment(), order.reason());
      sql.update(
          "update enrollments set order_seq = ? where seq = ?", stored.seq(), order.enrollment());
      order.firstAt().ifPresent(time -> backdate(order.enrollment(), time));
    } else if (row instanceof LedgerAction.RevokeLost order) {
      lost(order);
    } else if (row instanceof LedgerRow.Issued issued) {
      takeEffect(issued.enrollment());
      if (stored.adopted() && !issued.chain().isEmpty()) {
        revokeIfMarked(sql.enrollment(issued.enrollment()).keyHash().orElse(""));
      }
    } else if (row instanceof LedgerRow.Revocation confirmed) {
      sql.update(
          "update enrollments set revocation_owed = false where seq = ?", confirmed.enrollment());
    } else if (row instanceof LedgerAction.RecordRevocation done) {
      sql.update(
          "update enrollments set revocation_owed = false, recorded_seq = ? where seq = ?",
          stored.seq(),
          done.enrollment());
    } else if (row instanceof LedgerAction.LoseCaKey lost) {
      sql.update(
          "update enrollments set revocation_owed = true where not_after > ? and seq in (select enrollment from revocations where ca_id = ?)",
          stored.entry().time(),
          lost.ca());
    }
  }

  private void backdate(long enrollment, Instant time) {
    sql.update(
        "update enrollments set revoked_at = ? where seq = ? and revoked_at > ?",
        time,
        enrollment,
        time);
  }

  /** A later order changes only the reason. */
  private void lost(LedgerAction.RevokeLost order) throws FormatException {
    Certificate certificate = Certificate.decode(order.certificate());
    String hash = order.certificate().sha256().hex();
    if (!sql.changes(
        "update lost_revocations set seq = ?, reason = ? where certificate_hash = ?",
        stored.seq(),
        order.reason(),
        hash)) {
      sql.update(
          "insert into lost_revocations (certificate_hash, seq, ca_id, serial, not_after, revoked_at, reason) values (?, ?, ?, ?, ?, ?, ?)",
          hash,
          stored.seq(),
          order.ca(),
          certificate.serialHex(),
          certificate.notAfter(),
          order.firstAt(),
          order.reason());
    }
  }

  private void mark(String keyHash) {
    if (!sql.exists("compromised_keys where key_hash = ?", keyHash)) {
      sql.update(
          "insert into compromised_keys (key_hash, seq, marked_at) values (?, ?, ?)",
          keyHash,
          stored.seq(),
          stored.entry().time());
      // Another CA may have certified the key without showing us the certificate.
      sql.update(
          "update enrollments set revocation_owed = true where key_hash = ? and state = ?",
          keyHash,
          EnrollmentState.HANDED_OVER);
    }
    sql.update("delete from uncut_lines where key_hash = ?", keyHash);
    if (stored.adopted()) {
      sql.update("insert into uncut_lines (key_hash) values (?)", keyHash);
      revokeIfMarked(keyHash);
    }
  }

  private void revokeIfMarked(String keyHash) {
    sql.list(
            (row, number) -> row.getLong(1),
            "select e.seq from enrollments e join compromised_keys k on k.key_hash = e.key_hash"
                + " where e.key_hash = ? and certificate_seq is not null and revoked_at is null",
            keyHash)
        .forEach(enrollment -> order(enrollment, RevocationReason.KEY_COMPROMISE.toString()));
  }

  private void order(long enrollment, String reason) {
    sql.update("delete from revocations where enrollment = ?", enrollment);
    sql.update(
        "insert into revocations (enrollment, reason, seq) values (?, ?, ?)",
        enrollment,
        reason,
        stored.seq());
    takeEffect(enrollment);
  }

  /** A revocation that is ordered while its certificate is being issued waits for it. */
  private void takeEffect(long enrollment) {
    if (sql.changes(
        "update revocations set seq = ?, ca_id = (select ca_id from enrollments natural join certificate_cas where seq = ?) where enrollment = ?",
        stored.seq(),
        enrollment,
        enrollment)) {
      sql.update(
          "update enrollments set revoked_at = coalesce(revoked_at, ?), revocation_owed = true where seq = ? and certificate_seq is not null",
          stored.entry().time(),
          enrollment);
    }
  }
}
