package org.kegver.web.internal.search;

import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.Stream;
import org.kegver.web.internal.Tally;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Counts the verified keys that went to another CA, and whose certificate never came back. */
@Component
public record UnreturnedKeys(JdbcClient db) {
  /** The whole days that a CA's approvals and a weekly export may take. */
  public static final int GRACE_DAYS = 7;

  /** The keys of a route, which a search with this filter finds up to the last day. */
  public record Overdue(String route, long count, EnrollmentFilter filter, LocalDate lastDay) {}

  public List<Overdue> at(Instant now) {
    long lastDay = Tally.UNRETURNED.bucket(now.toEpochMilli()) - GRACE_DAYS - 1;
    return Stream.of(EnrollmentFilter.ANY_CA_UNRETURNED, EnrollmentFilter.STEP_CA_UNRETURNED)
        .map(
            filter ->
                new Overdue(
                    filter.value.toString(),
                    count(filter, lastDay),
                    filter,
                    LocalDate.ofEpochDay(lastDay)))
        .toList();
  }

  private long count(EnrollmentFilter filter, long lastDay) {
    return db.sql(
            "select coalesce(sum(total), 0) from tallies where tally = ? and bucket <= ? and kind = ?")
        .params(Tally.UNRETURNED.toString(), lastDay, filter.value)
        .query(Long.class)
        .single();
  }
}
