package org.kegver.web.internal.tables;

import org.kegver.evidence.sibling.ledger.LedgerAction;
import org.kegver.evidence.sibling.ledger.LedgerRow;
import org.kegver.sibling.base.FormatException;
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
    } else if (row instanceof LedgerRow.Issued issued) {
      takeEffect(issued.enrollment());
      if (stored.adopted() && !issued.chain().isEmpty()) {
        revokeIfMarked(sql.enrollment(issued.enrollment()).keyHash().orElse(""));
      }
    } else if (row instanceof LedgerRow.Revocation confirmed) {
      sql.update(
          "update enrollments set revocation_owed = false where seq = ?", confirmed.enrollment());
    } else if (row instanceof LedgerAction.LoseCaKey lost) {
      sql.update(
          "update enrollments set revocation_owed = true where not_after > ? and seq in (select enrollment from revocations where ca_id = ?)",
          stored.entry().time(),
          lost.ca());
    }
  }

  private void mark(String keyHash) {
    if (!sql.exists("compromised_keys where key_hash = ?", keyHash)) {
      sql.update(
          "insert into compromised_keys (key_hash, seq, marked_at) values (?, ?, ?)",
          keyHash,
          stored.seq(),
          stored.entry().time());
    }
    sql.update("delete from uncut_lines where key_hash = ?", keyHash);
    if (stored.adopted()) {
      sql.update("insert into uncut_lines (key_hash) values (?)", keyHash);
      revokeIfMarked(keyHash);
    }
  }

  private void revokeIfMarked(String keyHash) {
    sql.statement(
            "select e.seq from enrollments e join compromised_keys k on k.key_hash = e.key_hash"
                + " where e.key_hash = ? and certificate_seq is not null and revoked_at is null",
            keyHash)
        .query((row, number) -> row.getLong(1))
        .list()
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
    if (sql.update(
            "update revocations set seq = ?, ca_id = (select ca_id from enrollments natural join certificate_cas where seq = ?) where enrollment = ?",
            stored.seq(),
            enrollment,
            enrollment)
        > 0) {
      sql.update(
          "update enrollments set revoked_at = coalesce(revoked_at, ?), revocation_owed = true where seq = ? and certificate_seq is not null",
          stored.entry().time(),
          enrollment);
    }
  }
}
