package org.kegver.web.internal.search;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.kegver.web.internal.Columns;

/**
 * A row of the table of certificates. Times are in milliseconds.
 *
 * @param assurance online, offline or none
 */
public record CertificateRow(
    long seq,
    long enrollment,
    String requester,
    String profile,
    String team,
    String assurance,
    String serial,
    List<String> sans,
    long issuedAt,
    long notAfter,
    Optional<Long> revokedAt,
    boolean compromised) {
  static CertificateRow read(ResultSet row, int number) throws SQLException {
    return new CertificateRow(
        row.getLong("seq"),
        row.getLong("enrollment"),
        row.getString("requester_id"),
        row.getString("profile"),
        row.getString("team"),
        row.getString("assurance"),
        row.getString("serial"),
        row.getString("names").lines().toList(),
        row.getLong("issued_at"),
        row.getLong("not_after"),
        new Columns(row).number("revoked_at"),
        row.getBoolean("compromised"));
  }

  public boolean is(InventoryStatus status, long now) {
    return switch (status) {
      case LIVE -> revokedAt.isEmpty() && notAfter >= now;
      case EXPIRING -> is(InventoryStatus.LIVE, now) && notAfter < InventoryStatus.endOfSoon(now);
      case EXPIRED -> revokedAt.isEmpty() && notAfter < now;
      case REVOKED -> revokedAt.isPresent();
      case COMPROMISED -> compromised;
    };
  }

  boolean wasLiveUntil(long time) {
    return issuedAt < time && notAfter >= time && revokedAt.orElse(time) >= time;
  }

  /** Its place in the list of a status that it has. */
  IndexScan.Place place(InventoryStatus status) {
    long time =
        switch (status) {
          case LIVE, COMPROMISED -> issuedAt;
          case EXPIRING, EXPIRED -> notAfter;
          case REVOKED -> revokedAt.orElseThrow();
        };
    return new IndexScan.Place(time, seq);
  }
}
