package org.kegver.web.internal.enroll;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Optional;
import org.kegver.sibling.base.Text;
import org.kegver.web.internal.Columns;

/**
 * A row of the index of decisions. The ledger row of the same number is the record.
 *
 * @param origin the key's first verification; empty unless the key is verified and was allowed
 * @param revocationOwed whether it is revoked, and its CA's CRL may still lack it
 * @param fallback whether it was allowed without proof after a verified key
 */
public record EnrollmentRow(
    long seq,
    Instant decidedAt,
    Route route,
    String requesterId,
    String subject,
    Optional<String> keyHash,
    Optional<String> requestHash,
    Optional<String> verdict,
    String decision,
    boolean flagged,
    Optional<Origin> origin,
    boolean usedCode,
    EnrollmentState state,
    Optional<Issued> certificate,
    Optional<Instant> revokedAt,
    boolean revocationOwed,
    boolean fallback) {

  /** The decision that holds the key's transcript, and what its Receipt says. */
  public record Origin(long seq, Instant verifiedAt, String parameters, boolean online) {
    public String mode() {
      return online ? "online" : "offline";
    }
  }

  /** The certificate, which is in the ledger row of this number. */
  public record Issued(long seq, String hash, String serial, Instant notAfter) {}

  /** Whether the key was verified by an earlier decision. */
  public boolean isRenewal() {
    return origin.filter(first -> first.seq() != seq).isPresent();
  }

  /** This enrollment with another of the certificates that were handed back for it. */
  EnrollmentRow with(Issued other) {
    return new EnrollmentRow(
        seq,
        decidedAt,
        route,
        requesterId,
        subject,
        keyHash,
        requestHash,
        verdict,
        decision,
        flagged,
        origin,
        usedCode,
        state,
        Optional.of(other),
        revokedAt,
        revocationOwed,
        fallback);
  }

  /** Maps a row of {@code select * from enrollments}. */
  public static EnrollmentRow read(ResultSet row, int number) throws SQLException {
    Columns columns = new Columns(row);
    return new EnrollmentRow(
        row.getLong("seq"),
        columns.time("decided_at"),
        Text.constant(Route.values(), row.getString("route")).orElseThrow(),
        row.getString("requester_id"),
        row.getString("subject"),
        columns.text("key_hash"),
        columns.text("request_hash"),
        columns.text("verdict"),
        row.getString("decision"),
        row.getBoolean("flagged"),
        columns.number("first_seq").isEmpty()
            ? Optional.empty()
            : Optional.of(
                new Origin(
                    row.getLong("first_seq"),
                    columns.time("verified_at"),
                    row.getString("parameters"),
                    row.getBoolean("online"))),
        row.getBoolean("used_code"),
        Text.constant(EnrollmentState.values(), row.getString("state")).orElseThrow(),
        columns.number("certificate_seq").isEmpty()
            ? Optional.empty()
            : Optional.of(
                new Issued(
                    row.getLong("certificate_seq"),
                    row.getString("certificate_hash"),
                    row.getString("serial"),
                    columns.time("not_after"))),
        columns.optionalTime("revoked_at"),
        row.getBoolean("revocation_owed"),
        row.getBoolean("fallback"));
  }
}
