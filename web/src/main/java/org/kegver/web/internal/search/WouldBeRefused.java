package org.kegver.web.internal.search;

import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.kegver.ca.sibling.Ruling.Mode;
import org.kegver.web.internal.Tally;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** The clients whose latest key has no proof, and which a stricter mode would therefore refuse. */
@Component
public record WouldBeRefused(JdbcClient db) {
  /**
   * A client, as of its latest enrollment.
   *
   * @param requester empty for step-ca, as is the label
   * @param names one to a line
   * @param refusedFrom the mildest mode that refuses it
   * @param refusal that mode's code for it
   */
  public record Entry(
      long enrollment,
      Instant decidedAt,
      String requester,
      String label,
      String names,
      String profile,
      String team,
      String refusedFrom,
      String refusal,
      String verdict) {}

  /** How many entries have these values. */
  public record Total(String profile, String refusedFrom, String refusal, long count) {}

  public List<Total> totals(Instant now) {
    return db.sql(
            "select profile, kind, sum(total) from tallies where tally = ? and bucket >= ? group by profile, kind having sum(total) > 0")
        .params(Tally.UNPROVED.toString(), today(now))
        .query(
            (row, number) -> {
              String kind = row.getString(2);
              int space = kind.indexOf(' ');
              return new Total(
                  row.getString(1),
                  kind.substring(0, space),
                  kind.substring(space + 1),
                  row.getLong(3));
            })
        .list();
  }

  /** A few entries, beginning with those that if-present refuses, since that mode comes first. */
  public List<Entry> first(int limit, Instant now) {
    return Stream.of(Mode.IF_PRESENT, Mode.ENFORCE)
        .flatMap(
            mode ->
                read(
                    "refused_from = ? and last_day >= ? order by refused_from, last_day desc, seq desc limit "
                        + limit,
                    mode.toString(),
                    today(now))
                    .stream())
        .limit(limit)
        .toList();
  }

  /** The next entries after an enrollment, oldest first. */
  public List<Entry> after(long enrollment, int limit, Instant now) {
    return read("seq > ? and last_day >= ? order by seq limit " + limit, enrollment, today(now));
  }

  private List<Entry> read(String choice, Object value, long today) {
    return db.sql(
            "select u.*, e.decided_at, e.verdict, coalesce(r.label, '') as label from (select * from unproved_clients where "
                + choice
                + ") u left join enrollments e on e.seq = u.seq left join requesters r on r.id = u.requester_id order by u.seq")
        .params(value, today)
        .query(
            (row, number) ->
                new Entry(
                    row.getLong("seq"),
                    Instant.ofEpochMilli(row.getLong("decided_at")),
                    row.getString("requester_id"),
                    row.getString("label"),
                    row.getString("names"),
                    row.getString("profile"),
                    row.getString("team"),
                    row.getString("refused_from"),
                    row.getString("refusal"),
                    row.getString("verdict")))
        .list();
  }

  private static long today(Instant now) {
    return Tally.UNPROVED.bucket(now.toEpochMilli());
  }
}
