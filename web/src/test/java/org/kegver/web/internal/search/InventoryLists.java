package org.kegver.web.internal.search;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.kegver.web.TestService;
import org.kegver.web.internal.Tally;
import org.kegver.web.internal.requester.Actor;
import org.springframework.jdbc.core.simple.JdbcClient;

/** Every page of the inventory's lists, with more certificates than are sorted at once. */
final class InventoryLists {
  private static final long STEP = Tally.DAY / 4;

  private InventoryLists() {}

  /**
   * Gives each of these enrollments a certificate. Ten share each time, and every seventh is
   * revoked.
   */
  static void check(TestService service, int first, int rows) {
    for (int n = 0; n < rows; n++) {
      long time = n / 10 * STEP;
      service
          .bean(JdbcClient.class)
          .sql(
              "insert into certificates (seq, enrollment, requester_id, profile, team, assurance, serial, names, issued_at, not_after, revoked_at, compromised)"
                  + " values (?, ?, ?, '', ?, ?, '', '', ?, ?, nullif(?, -1), ?)")
          .params(
              first + n,
              first + n,
              "r" + n % 100,
              n % 10 == 0 ? "small" : "large",
              n % 2 == 0 ? "online" : "none",
              time,
              time + 10 * Tally.DAY,
              n % 7 == 0 ? time + 1 : -1,
              n % 70 == 0)
          .update();
    }
    Map<String, IntPredicate> lists = new LinkedHashMap<>();
    lists.put("15 status=live", n -> n % 7 != 0 && n >= 200);
    lists.put(
        "15 team=large proof=verified profile=(none)",
        n -> n % 7 != 0 && n >= 200 && n % 10 != 0 && n % 2 == 0);
    lists.put("15 requester=r3", n -> n % 7 != 0 && n >= 200 && n % 100 == 3);
    lists.put("60 status=live", n -> n % 7 != 0 && n >= 2000);
    lists.put("60 on=1970-01-12", n -> n % 7 != 0 && n >= 80 && n < 480);
    lists.put("15 status=expiring", n -> n % 7 != 0 && n >= 200 && n < 1440);
    lists.put(
        "15 status=expiring team=small", n -> n % 7 != 0 && n >= 200 && n < 1440 && n % 10 == 0);
    lists.put("65 status=expired", n -> n % 7 != 0 && n < 2200);
    lists.put("99 status=expired team=large proof=offline", n -> false);
    lists.put("15 status=revoked since=1970-01-02", n -> n % 7 == 0 && n >= 40);
    lists.put("15 status=compromised", n -> n % 70 == 0);
    lists.forEach(
        (terms, wanted) ->
            assertThat(all(service, terms))
                .as(terms)
                .isEqualTo(
                    IntStream.range(0, rows)
                        .filter(wanted)
                        .mapToObj(n -> (long) first + n)
                        .sorted(
                            terms.contains("expiring")
                                ? Comparator.<Long>naturalOrder()
                                : Comparator.<Long>reverseOrder())
                        .toList()));
  }

  /** The first word is the present day since 1970, and the others are fields. */
  private static List<Long> all(TestService service, String terms) {
    List<String> words = List.of(terms.split(" "));
    Instant now = Instant.ofEpochMilli(Long.parseLong(words.get(0)) * Tally.DAY);
    InventoryQuery query =
        InventoryQuery.parse(
            words.stream()
                .skip(1)
                .map(word -> word.split("=", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> new String[] {pair[1]})));
    List<Long> found = new ArrayList<>();
    while (true) {
      Inventory.Listing page =
          service.bean(Inventory.class).find(Actor.unlimited("test"), query, 333, now);
      page.items().forEach(item -> found.add(item.certificate().seq()));
      if (page.next().isEmpty()) {
        return found;
      }
      query = query.resume(page.next().orElseThrow());
    }
  }
}
