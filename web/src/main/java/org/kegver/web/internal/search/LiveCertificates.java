package org.kegver.web.internal.search;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.kegver.web.internal.Tally;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * Counts the certificates that are neither expired nor revoked. It reads tallies, and of single
 * certificates only those that expire in what is left of the present hour.
 */
@Component
public record LiveCertificates(JdbcClient db) {
  /** A requester's profile and team. Either is empty for none. */
  public record Group(String profile, String team) {}

  private record Sum(String profile, String team, String kind, long total) {}

  private record Change(long bucket, Sum sum) {}

  public Map<Group, ProofCounts> at(Instant now) {
    return at(now, afterToday(now));
  }

  private Map<Group, ProofCounts> afterToday(Instant now) {
    return from(Tally.EXPIRES, Tally.EXPIRES.bucket(now.toEpochMilli()) + 1);
  }

  private Map<Group, ProofCounts> at(Instant now, Map<Group, ProofCounts> afterToday) {
    long millis = now.toEpochMilli();
    long today = Tally.EXPIRES.bucket(millis);
    long hour = Tally.EXPIRES_HOURLY.bucket(millis);
    Map<Group, ProofCounts> live = new HashMap<>(afterToday);
    add(
        live,
        sums(
            Tally.EXPIRES_HOURLY,
            hour + 1,
            Tally.EXPIRES_HOURLY.bucket((today + 1) * Tally.DAY) - 1));
    add(
        live,
        db.sql(
                "select profile, team, assurance as kind, count(*) - count(revoked_at) as total from certificates"
                    + " where not_after >= ? and not_after < ? group by profile, team, assurance")
            .params(millis, (hour + 1) * Tally.HOUR)
            .query(Sum.class)
            .list());
    return present(live);
  }

  /**
   * The counts at the end of each day from the first until yesterday, and then the present ones.
   */
  public List<Map<Group, ProofCounts>> since(long firstDay, Instant now) {
    long today = Tally.EXPIRES.bucket(now.toEpochMilli());
    Map<Long, List<Sum>> undone = new HashMap<>();
    for (Tally tally : List.of(Tally.ISSUED, Tally.EXPIRES, Tally.REVOKED)) {
      int sign = tally == Tally.ISSUED ? -1 : 1;
      db.sql(
              "select bucket, profile, team, kind, total from tallies where tally = ? and bucket > ? and bucket <= ?")
          .params(tally.toString(), firstDay, today)
          .query(
              (row, number) ->
                  new Change(
                      row.getLong(1),
                      new Sum(
                          row.getString(2),
                          row.getString(3),
                          row.getString(4),
                          sign * row.getLong(5))))
          .list()
          .forEach(
              change ->
                  undone
                      .computeIfAbsent(change.bucket(), day -> new ArrayList<>())
                      .add(change.sum()));
    }
    // Going back from the end of today needs no entry from before the period.
    Map<Group, ProofCounts> live = afterToday(now);
    List<Map<Group, ProofCounts>> days = new ArrayList<>(List.of(at(now, live)));
    for (long day = today; day > firstDay; day--) {
      add(live, undone.getOrDefault(day, List.of()));
      days.add(0, present(live));
    }
    return days;
  }

  /** Adds groups up by their profile or their team, in the order of its name. */
  public static Map<String, ProofCounts> by(
      Function<Group, String> name, Map<Group, ProofCounts> live) {
    Map<String, ProofCounts> sums = new TreeMap<>();
    live.forEach((group, share) -> sums.merge(name.apply(group), share, ProofCounts::plus));
    return sums;
  }

  /** A tally's totals from one bucket on. */
  Map<Group, ProofCounts> from(Tally tally, long first) {
    Map<Group, ProofCounts> totals = new HashMap<>();
    add(totals, sums(tally, first, Long.MAX_VALUE));
    return totals;
  }

  private List<Sum> sums(Tally tally, long first, long last) {
    return db.sql(
            "select profile, team, kind, sum(total) as total from tallies where tally = ? and bucket between ? and ? group by profile, team, kind")
        .params(tally.toString(), first, last)
        .query(Sum.class)
        .list();
  }

  private static void add(Map<Group, ProofCounts> live, List<Sum> sums) {
    for (Sum sum : sums) {
      live.merge(
          new Group(sum.profile(), sum.team()),
          ProofCounts.of(sum.kind(), sum.total()),
          ProofCounts::plus);
    }
  }

  private static Map<Group, ProofCounts> present(Map<Group, ProofCounts> live) {
    Map<Group, ProofCounts> copy = new HashMap<>(live);
    copy.values().removeIf(share -> share.all() <= 0);
    return copy;
  }
}
