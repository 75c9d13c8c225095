package org.kegver.web.internal.search;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.kegver.web.Client;
import org.kegver.web.TestPostgres;
import org.kegver.web.TestService;
import org.kegver.web.internal.ledger.Ledger;
import org.kegver.web.internal.params.ParameterSets;
import org.kegver.web.internal.requester.Actor;
import org.kegver.web.internal.security.Role;
import org.springframework.jdbc.core.simple.JdbcClient;
import tools.jackson.databind.JsonNode;

/** Every page of many searches, against what the rows were made to hold, on both databases. */
@Tag("slow")
class EnrollmentSearchTest {
  private static final int FIRST = 10_000;
  private static final int ROWS = 2_400;
  private static final long DAY = 86_400_000;

  @Test
  void onH2() {
    try (TestService service = TestService.start()) {
      check(service);
    }
  }

  @Test
  void onPostgres() throws IOException {
    try (TestPostgres postgres = TestPostgres.start();
        TestService service =
            TestService.start("spring.datasource.url=" + postgres.newDatabase())) {
      assertThat(
              service
                  .bean(JdbcClient.class)
                  .sql(
                      "select collation_name from information_schema.columns where table_name = 'enrollment_names' and column_name = 'name'")
                  .query(String.class)
                  .single())
          .isEqualTo("C");
      check(service);
    }
  }

  @Test
  void aRealEnrollmentIsFoundAndRead() {
    TestService service = TestService.shared();
    TestService.Enrolled enrolled = service.enroll();
    Client officer = service.as(Role.OFFICER);
    for (String query :
        List.of(
            "name=DNS:" + enrolled.code().name(),
            "keyHash=" + enrolled.keyHash(),
            "serial=" + enrolled.certificate().getSerialNumber().toString(16))) {
      assertThat(all(officer, query)).containsExactly((int) enrolled.number());
    }
    JsonNode one = officer.get("/api/v1/enrollments/" + enrolled.number()).assertStatus(200).json();
    assertThat(one.path("certificate").asString()).isEqualTo(enrolled.certificatePem());
    assertThat(one.path("mode").asString()).isEqualTo("online");
    assertThat(String.join(" ", one.propertyNames()))
        .isEqualTo(
            "enrollment decidedAt route requester subject keyHash verdict decision flagged state mode renewal first parameters distrusted serial notAfter revokedAt revocationOwed sans reason names certificate");
    officer.get("/api/v1/enrollments/1").assertProblem(404, "not-found");
    for (String bad :
        List.of(
            "nmae=x",
            "name=a&name=b",
            "name=%00",
            "serial=xyz",
            "keyHash=ab",
            "verdict=good",
            "only=all",
            "from=01/02/2030",
            "to=2030-02-30",
            "from=2030-01-02&to=2030-01-01",
            "after=x",
            "after=time.1.eA",
            "name=a&after=name.1.Yg")) {
      officer.get("/api/v1/enrollments?" + bad).assertProblem(400, "bad-input");
    }
  }

  private static void check(TestService service) {
    String fingerprint =
        service.bean(ParameterSets.class).requireCurrent().parameters().fingerprint();
    service
        .bean(Ledger.class)
        .run(
            writer ->
                IntStream.range(0, ROWS)
                    .forEach(n -> insert(service.bean(JdbcClient.class), n, fingerprint)));
    Client officer = service.as(Role.OFFICER);
    officer.get("/api/v1/enrollments?distrusted=" + fingerprint).assertProblem(404, "not-found");
    service
        .bean(ParameterSets.class)
        .distrust("test", fingerprint, Instant.ofEpochMilli(22 * DAY), "");
    Map<String, IntPredicate> searches = new LinkedHashMap<>();
    searches.put("name=HOST-12", n -> Integer.toString(n).startsWith("12"));
    searches.put("name=host", n -> true);
    searches.put("name=zo%C3%8B&only=offline", n -> n % 2 == 1);
    searches.put("name=host%25", n -> false);
    searches.put("name=host_1", n -> false);
    searches.put("name=host&verdict=bad-proof", n -> n % 500 == 0);
    searches.put("name=host-1&from=1970-01-11&to=1970-01-11", n -> n / 100 == 10);
    searches.put(
        "verdict=ok&only=offline&name=host-2&to=1970-01-22",
        n -> n < 2200 && n % 2 == 1 && Integer.toString(n).startsWith("2"));
    searches.put("name=even&only=offline", n -> false);
    searches.put("serial=00:01:0a", n -> n == 0x10a);
    searches.put("serial=266", n -> n == 266 || n == 0x266);
    searches.put("serial=266+(0x10a)", n -> n == 266);
    searches.put("only=online", n -> n % 2 == 0);
    searches.put("keyHash=" + "%064X".formatted(11), n -> n / 60 == 11);
    searches.put("distrusted=" + fingerprint, n -> n >= 2200);
    searches.put("only=reused", n -> n % 1000 == 0);
    searches.put("only=pending", n -> n == 7);
    searches.put("only=revocation-owed", n -> n == 8);
    searches.forEach(
        (query, wanted) ->
            assertThat(all(officer, query).stream().sorted().toList())
                .as(query)
                .isEqualTo(
                    IntStream.range(0, ROWS).filter(wanted).mapToObj(n -> FIRST + n).toList()));
    assertThat(all(officer, "name=host")).isSortedAccordingTo(Comparator.reverseOrder());
    assertThat(all(officer, "name=host-1")).isSortedAccordingTo(Comparator.reverseOrder());
    InventoryLists.check(service, FIRST, ROWS);
    assertThat(all(officer, "")).hasSize(ROWS).isSortedAccordingTo(Comparator.reverseOrder());
    assertThat(
            HitFields.csv(service.bean(EnrollmentSearch.class).get(Actor.unlimited("test"), FIRST)))
        .contains(",\"'=1+1\",");
  }

  /** A hundred rows share each instant, so pages end in the middle of ties. */
  private static void insert(JdbcClient db, int n, String fingerprint) {
    long time = n / 100 * DAY;
    db.sql(
            "insert into enrollments (seq, decided_at, route, requester_id, subject, key_hash, verdict, decision, flagged, first_seq, verified_at, parameters, online, used_code, state, certificate_seq, certificate_hash, serial, not_after, revocation_owed)"
                + " values (?, ?, 'api', 'someone', '=1+1', ?, ?, ?, ?, ?, ?, ?, ?, false, ?, 1, '', ?, 0, ?)")
        .params(
            FIRST + n,
            time,
            "%064x".formatted(n / 60),
            n % 500 == 0 ? "bad-proof" : "ok",
            n % 1000 == 0 ? "key-reused" : "allowed",
            n % 500 == 0,
            FIRST + n,
            time,
            fingerprint,
            n % 2 == 0,
            n == 7 ? "pending" : "issued",
            "%04X".formatted(n),
            n == 8)
        .update();
    for (String name :
        List.of(
            "host-" + n,
            "host-" + n + ".example",
            "host-" + n + ".a",
            "host-" + n + ".b",
            "host-" + n + ".c",
            "zoë",
            n % 2 == 0 ? "even" : "odd")) {
      db.sql("insert into enrollment_names (name, seq, decided_at) values (?, ?, ?)")
          .params(name, FIRST + n, time)
          .update();
    }
  }

  private static List<Integer> all(Client officer, String query) {
    List<Integer> found = new ArrayList<>();
    String after = "";
    do {
      JsonNode page =
          officer.get("/api/v1/enrollments?after=" + after + "&" + query).assertStatus(200).json();
      page.path("enrollments").forEach(hit -> found.add(hit.path("enrollment").asInt()));
      after = page.path("next").isNull() ? "" : page.path("next").asString();
    } while (!after.isEmpty());
    return found;
  }
}
