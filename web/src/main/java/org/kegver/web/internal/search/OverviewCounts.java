package org.kegver.web.internal.search;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * What the overview counts. No count reads more than {@link #CAP} rows of a table that grows with
 * enrollments.
 */
@Component
public record OverviewCounts(JdbcClient db) {
  public static final int CAP = 1000;

  /** An unused ticket is abandoned after this time, which is enough for the largest key. */
  private static final Duration ABANDONED_AFTER = Duration.ofHours(1);

  /**
   * The decisions of one kind on one day.
   *
   * @param assurance online, offline or none
   */
  public record Count(
      long epochDay, String verdict, String decision, String assurance, long total) {}

  /** A ticket that led to no key. */
  public record Abandoned(Instant issuedAt, String requesterId) {}

  /**
   * A key that was marked as compromised.
   *
   * @param subject of its first enrollment, and empty if it has none
   */
  public record Compromise(String keyHash, long markedAt, String subject) {}

  /** Newest first, up to the cap. */
  public List<Compromise> compromises(long sinceMillis) {
    return db.sql(
            "select key_hash, marked_at, coalesce((select subject from enrollments e where e.key_hash = k.key_hash order by e.key_hash, e.seq limit 1), '') as subject"
                + " from compromised_keys k where marked_at >= ? order by marked_at desc limit "
                + CAP)
        .param(sinceMillis)
        .query(Compromise.class)
        .list();
  }

  /** How many keys were marked since a time, up to the cap. */
  public int compromisedKeys(long sinceMillis) {
    return countSince("compromised_keys where marked_at", sinceMillis);
  }

  /** How many certificates were revoked since a time, up to the cap. */
  public int revocations(long sinceMillis) {
    return countSince("certificates where revoked_at", sinceMillis);
  }

  private int countSince(String source, long sinceMillis) {
    return db.sql(
            "select count(*) from (select 1 as one from "
                + source
                + " >= ? limit "
                + CAP
                + ") capped")
        .param(sinceMillis)
        .query(Integer.class)
        .single();
  }

  public List<Count> days(long first, long last) {
    return db.sql(
            "select epoch_day, verdict, decision, assurance, total from daily_counts where epoch_day between ? and ?")
        .params(first, last)
        .query(Count.class)
        .list();
  }

  /** How many rows the kind's index has since a time, up to the cap. */
  public int count(EnrollmentFilter kind, long sinceMillis) {
    return new IndexScan.ByTime(kind.column, kind.value, "decided_at", sinceMillis, Long.MAX_VALUE)
        .next(db, Optional.empty(), CAP)
        .size();
  }

  /** Newest first, up to the cap. */
  public List<Abandoned> abandoned(long sinceMillis, Instant now) {
    return db.sql(
            "select issued_at, requester_id from tickets where used = ? and issued_at >= ? and issued_at <= ? order by used, issued_at desc limit "
                + CAP)
        .params(false, sinceMillis, now.minus(ABANDONED_AFTER).toEpochMilli())
        .query(
            (row, number) -> new Abandoned(Instant.ofEpochMilli(row.getLong(1)), row.getString(2)))
        .list();
  }
}
