package org.kegver.web.internal.pages;

import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.kegver.web.TestService;
import org.springframework.jdbc.core.simple.JdbcClient;

/** Counts for the days before today, so that the chart has something to draw. */
final class InventedHistory {
  private InventedHistory() {}

  static void addTo(TestService service) {
    Random random = new Random(4);
    for (int ago = 1; ago < 30; ago++) {
      LocalDate day = LocalDate.now(ZoneOffset.UTC).minusDays(ago);
      int busy = day.getDayOfWeek().getValue() > 5 ? 25 : 130 - 2 * ago;
      Map.of(
              "ok,allowed,online",
              busy,
              "ok,allowed,offline",
              busy * ago / 110,
              "no-transcript,not-verified,none",
              busy / 25,
              "ticket-not-current,not-verified,none",
              ago % 4,
              "bad-proof,not-verified,none",
              ago % 11 == 0 ? 1 : 0)
          .entrySet()
          .stream()
          .filter(kind -> kind.getValue() > 0)
          .sorted(Map.Entry.comparingByKey())
          .forEach(
              kind ->
                  service
                      .bean(JdbcClient.class)
                      .sql(
                          "insert into daily_counts (epoch_day, verdict, decision, assurance, total) values (?, ?, ?, ?, ?)")
                      .param(day.toEpochDay())
                      .params(List.of(kind.getKey().split(",")))
                      .param(kind.getValue() + random.nextInt(kind.getValue() / 2 + 1))
                      .update());
    }
  }
}
