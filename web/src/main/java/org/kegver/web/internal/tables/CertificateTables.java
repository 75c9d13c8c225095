package org.kegver.web.internal.tables;

import java.util.List;
import java.util.Optional;
import org.kegver.evidence.sibling.ledger.LedgerAction;
import org.kegver.evidence.sibling.ledger.LedgerRow;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.web.internal.Tally;
import org.kegver.web.internal.enroll.EnrollmentRow;
import org.kegver.web.internal.ledger.SealedRow;

/** The list of certificates and their counts. It follows what the other tables made of a row. */
record CertificateTables(Sql sql, SealedRow stored) {
  private static final int MAX_SERIAL = 130;

  /** A certificate, with the time of its enrollment's revocation. */
  private record Revoked(
      long seq,
      String profile,
      String team,
      String assurance,
      long issuedAt,
      long notAfter,
      Optional<Long> counted,
      long revokedAt) {}

  private record Marked(long seq, String profile, String team, String assurance, long issuedAt) {}

  void apply(LedgerRow row) {
    if (row instanceof LedgerAction.Revoke order) {
      followRevocations("seq", order.enrollment());
    } else if (row instanceof LedgerAction.MarkCompromised mark) {
      markCompromised(mark.keyHash());
      followRevocations("key_hash", mark.keyHash());
    }
  }

  void add(RecordedCertificate recorded) {
    Certificate certificate = recorded.certificate();
    EnrollmentRow enrollment = recorded.enrollment();
    TallyGroup group = TallyGroup.of(sql, enrollment.requesterId());
    String assurance = enrollment.origin().map(EnrollmentRow.Origin::mode).orElse("none");
    long notAfter = certificate.notAfter().toEpochMilli();
    // CAs backdate, and a certificate may reach the ledger long after it was issued.
    long claimed =
        Math.max(certificate.notBefore().toEpochMilli(), enrollment.decidedAt().toEpochMilli());
    long issuedAt = Math.min(claimed, Math.min(stored.entry().time().toEpochMilli(), notAfter));
    sql.update(
        """
        insert into certificates (seq, enrollment, requester_id, profile, team, assurance, serial, names, issued_at, not_after, compromised)
        values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
        """,
        stored.seq(),
        enrollment.seq(),
        enrollment.requesterId(),
        group.profile(),
        group.team(),
        assurance,
        SearchTables.cut(certificate.serialHex(), MAX_SERIAL),
        String.join("\n", recorded.altNames()),
        issuedAt,
        notAfter,
        false);
    if (sql.exists("compromised_keys where key_hash = ?", enrollment.keyHash())) {
      markCompromised(enrollment.keyHash().orElseThrow());
    }
    group.count(sql, Tally.ISSUED, Tally.ISSUED.bucket(issuedAt), assurance, 1);
    countExpiry(group, notAfter, assurance, 1);
    if (stored.adopted()) {
      followRevocations("key_hash", enrollment.keyHash());
    } else if (enrollment.revokedAt().isPresent()) {
      followRevocations("seq", enrollment.seq());
    }
  }

  /** The case expression keeps the planner off the index of all uncompromised certificates. */
  private void markCompromised(String keyHash) {
    for (Marked one :
        sql.list(
            Marked.class,
            "select c.seq, c.profile, c.team, c.assurance, c.issued_at from enrollments e"
                + " join certificates c on c.enrollment = e.seq where e.key_hash = ? and case when c.compromised then 1 else 0 end = 0",
            keyHash)) {
      sql.update("update certificates set compromised = true where seq = ?", one.seq());
      new TallyGroup(one.profile(), one.team())
          .count(
              sql, Tally.COMPROMISED, Tally.COMPROMISED.bucket(one.issuedAt()), one.assurance(), 1);
    }
  }

  /** Takes over the time of revocation, which a restore can also move to an earlier one. */
  private void followRevocations(String column, Object value) {
    sql.list(
            (row, number) ->
                new Revoked(
                    row.getLong(1),
                    row.getString(2),
                    row.getString(3),
                    row.getString(4),
                    row.getLong(5),
                    row.getLong(6),
                    Optional.ofNullable(row.getObject(7, Long.class)),
                    row.getLong(8)),
            "select c.seq, c.profile, c.team, c.assurance, c.issued_at, c.not_after, c.revoked_at, e.revoked_at"
                + " from enrollments e join certificates c on c.enrollment = e.seq where e."
                + column
                + " = ? and coalesce(c.revoked_at, -1) <> e.revoked_at",
            value)
        .forEach(this::revoke);
  }

  private void revoke(Revoked one) {
    TallyGroup group = new TallyGroup(one.profile(), one.team());
    if (one.counted().isPresent()) {
      group.count(
          sql, Tally.REVOKED, lastDay(one, one.counted().orElseThrow()), one.assurance(), -1);
    } else {
      countExpiry(group, one.notAfter(), one.assurance(), -1);
    }
    group.count(sql, Tally.REVOKED, lastDay(one, one.revokedAt()), one.assurance(), 1);
    sql.update("update certificates set revoked_at = ? where seq = ?", one.revokedAt(), one.seq());
  }

  private static long lastDay(Revoked one, long revokedAt) {
    return Tally.REVOKED.bucket(Math.max(one.issuedAt(), Math.min(revokedAt, one.notAfter())));
  }

  private void countExpiry(TallyGroup group, long notAfter, String assurance, int change) {
    for (Tally tally : List.of(Tally.EXPIRES, Tally.EXPIRES_HOURLY)) {
      group.count(sql, tally, tally.bucket(notAfter), assurance, change);
    }
  }
}
