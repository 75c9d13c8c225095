package org.kegver.web;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.security.KeyPair;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.kegver.Prover;
import org.kegver.Seeded;
import org.kegver.evidence.sibling.ledger.LedgerAction;
import org.kegver.evidence.sibling.ledger.LedgerRow;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.Json;
import org.kegver.web.TestService.Code;
import org.kegver.web.internal.data.Pki;
import org.kegver.web.internal.data.StorageKey;
import org.kegver.web.internal.enroll.EnrollmentFlow;
import org.kegver.web.internal.enroll.Route;
import org.kegver.web.internal.ledger.Ledger;
import org.kegver.web.internal.ledger.Projection;
import org.kegver.web.internal.ledger.Seals;
import org.kegver.web.internal.ledger.TableComparison;
import org.kegver.web.internal.ledger.Transactions;
import org.kegver.web.internal.pages.Visitor;
import org.kegver.web.internal.search.LiveCertificates;
import org.kegver.web.internal.search.ProofCounts;
import org.kegver.web.internal.search.UnreturnedKeys;
import org.kegver.web.internal.search.WouldBeRefused;
import org.kegver.web.internal.security.Role;
import org.springframework.jdbc.core.simple.JdbcClient;
import tools.jackson.databind.JsonNode;

/** One rollout in audit mode, as the overview, the metrics and the downloads show it. */
@Tag("slow")
class ProgressTest {
  private static final String MODE = "kegver.policy.mode=audit";

  private TestService service;

  @Test
  void onH2() {
    follow(TestService.start(MODE));
  }

  @Test
  void onPostgres() throws IOException {
    try (TestPostgres postgres = TestPostgres.start()) {
      follow(TestService.start(MODE, "spring.datasource.url=" + postgres.newDatabase()));
    }
  }

  private void follow(TestService started) {
    try (started) {
      service = started;
      // From noon on, no step crosses midnight unless it is meant to.
      service
          .clock()
          .advance(
              Duration.between(
                  now(), now().truncatedTo(ChronoUnit.DAYS).plus(Duration.ofHours(36))));
      assertThat(officer().get("/").text())
          .contains("The ledger has no certificate", "None is overdue");
      shares();
      clients();
      unreturned();
      assertThat(
              TableComparison.of(
                      service.bean(Transactions.class),
                      new Seals(service.bean(JdbcClient.class), service.bean(StorageKey.class)),
                      service.bean(Projection.class))
                  .differences())
          .isEmpty();
    }
  }

  private void shares() {
    Json order =
        new Json()
            .put("name", "pay")
            .put("patterns", List.of("**.pay.test"))
            .put("profiles", List.of("server"));
    Client team =
        service.as(
            service.admin().post("/api/v1/admin/teams", order).assertStatus(201).field("token"));
    service.enroll(code(team, "a.pay.test", "names"));
    X509Certificate plain = send(code(team, "b.pay.test", "names"), "b.pay.test");
    TestService.Enrolled lost = service.enroll();
    LocalDate first = LocalDate.ofInstant(now(), ZoneOffset.UTC);
    service.clock().advance(Duration.ofDays(1));
    Calls.compromise(service, lost.keyHash()).assertStatus(200);

    Visitor officer = officer();
    assertThat(officer.get("/").text())
        .containsPattern("50%</strong> <a [^>]*>1</a> of <a [^>]*>2</a> unexpired")
        .contains("<td>pay</td>", "<td>server</td>");
    assertThat(officer.get("/progress.csv").assertStatus(200).text().replace("\"", ""))
        .contains(
            first.minusDays(1) + ",all,,0,0,0,0,\r",
            first + ",all,,3,2,0,1,66.6",
            first + ",team,,1,1,0,0,100.0",
            first.plusDays(1) + ",all,,2,1,0,1,50.0",
            first.plusDays(1) + ",profile,server,2,1,0,1,50.0",
            first.plusDays(1) + ",team,pay,2,1,0,1,50.0");
    officer.get("/progress.csv?days=7").assertStatus(400);
    assertThat(metrics())
        .contains(
            "kegver_live_certificates{profile=\"server\",proof=\"none\",team=\"pay\"} 1.0",
            "kegver_live_certificates_verified_ratio 0.5");
    assertThat(
            service
                .bean(JdbcClient.class)
                .sql("select names from certificates where compromised and revoked_at is not null")
                .query(String.class)
                .list())
        .containsExactly("DNS:" + lost.code().name());

    Instant end = plain.getNotAfter().toInstant();
    for (Duration before : List.of(Duration.ofDays(1), Duration.ofHours(2), Duration.ZERO)) {
      assertThat(live(end.minus(before)).unproved()).as("%s before", before).isEqualTo(1);
    }
    assertThat(live(end.plusMillis(1))).isEqualTo(ProofCounts.NONE);
    assertThat(
            service
                .bean(LiveCertificates.class)
                .since(
                    LocalDate.ofInstant(end, ZoneOffset.UTC).toEpochDay() - 1,
                    end.plus(Duration.ofDays(1))))
        .extracting(day -> ProofCounts.sum(day.values()).all())
        .containsExactly(2L, 0L, 0L);

    // A restore can move a revocation to an earlier day.
    append(
        new LedgerAction.Revoke(
            "test",
            lost.number(),
            Optional.empty(),
            "keyCompromise",
            Optional.of(now().minus(Duration.ofHours(23)).truncatedTo(ChronoUnit.SECONDS))));
    assertThat(officer.get("/progress.csv").text().replace("\"", ""))
        .contains(first + ",all,,2,1,0,1,50.0", first.plusDays(1) + ",all,,2,1,0,1,50.0");
  }

  private void clients() {
    Code moving = code(service.admin(), "moving.test", "names");
    send(moving, moving.name());
    send(moving, moving.name());
    Code shared = code(service.admin(), "**.fleet.test", "patterns");
    send(shared, "one.fleet.test");
    send(shared, "two.fleet.test");
    Code offline = code(service.admin(), "offline.test", "names");
    Calls.enroll(service.as(offline), service.prover(offline.name()).proveOffline())
        .assertStatus(201);
    stepCa(Calls.plain(key(), "acme1.test"));
    stepCa(Calls.plain(key(), "acme2.test"));
    stepCa(Calls.plain(key(), "acme2.test"));

    assertListed(
        now(),
        "offline.test",
        "b.pay.test",
        "moving.test",
        "one.fleet.test",
        "two.fleet.test",
        "acme1.test",
        "acme2.test");
    Visitor officer = officer();
    assertThat(officer.get("/").text())
        .contains(
            "refuses <a href=\"/would-be-refused?mode=if-present\">1 client</a>,",
            "refuses <a href=\"/would-be-refused\">7 clients</a>.",
            "=&lt;b&gt;",
            "Its transcript fails: ",
            moving.requester());
    assertThat(officer.get("/would-be-refused?mode=if-present").assertStatus(200).text())
        .containsOnlyOnce("class=\"subject\"")
        .contains("DNS:offline.test", "=&lt;b&gt;");
    assertThat(officer.get("/would-be-refused").text())
        .contains("DNS:offline.test", "DNS:b.pay.test");
    officer.get("/would-be-refused?mode=audit").assertStatus(400);
    assertThat(officer.get("/would-be-refused.csv").assertStatus(200).text().replace("\"", ""))
        .hasLineCount(8)
        .contains(
            offline.requester()
                + ",'=<b>,DNS:offline.test,,,if-present,not-verified,Its transcript fails: ",
            "DNS:b.pay.test,server,pay,enforce,not-verified,Its key has no proof.",
            "step-ca,,DNS:acme2.test,,,enforce");
    assertThat(metrics())
        .contains(
            "kegver_would_be_refused{code=\"not-verified\",from=\"enforce\",profile=\"\"} 5.0",
            "kegver_would_be_refused{code=\"not-verified\",from=\"if-present\",profile=\"\"} 1.0")
        .doesNotContain("fleet.test");

    service.enroll(moving);
    service.enroll(new Code(shared.requester(), shared.secret(), "one.fleet.test"));
    service.enroll(service.newCode("acme1.test", 1));
    service
        .admin()
        .post("/api/v1/admin/requesters/" + offline.requester() + "/disable", "")
        .assertStatus(204);
    assertListed(now(), "b.pay.test", "two.fleet.test", "acme2.test");
    send(moving, moving.name());
    assertListed(
        now().plus(Duration.ofDays(80)),
        "b.pay.test",
        "two.fleet.test",
        "acme2.test",
        "moving.test");
    assertListed(now().plus(Duration.ofDays(4000)));
  }

  private void unreturned() {
    Prover.Result silent = service.request(service.newCode());
    long waiting = stepCa(silent.request());
    stepCa(silent.request());
    long answered = stepCa(service.request(service.newCode()).request());
    service.clock().advance(Duration.ofDays(7));
    assertThat(service.bean(UnreturnedKeys.class).at(now())).allMatch(route -> route.count() == 0);
    service.clock().advance(Duration.ofDays(1));
    assertThat(metrics())
        .contains(
            "kegver_unreturned_keys{route=\"step-ca\"} 2.0",
            "kegver_unreturned_keys{route=\"any-ca\"} 0.0");

    Bytes certificate = Pki.der(service.enroll().certificate());
    long before = live(now()).verified();
    append(new LedgerRow.Issued(answered, "import", "01", certificate, List.of()));

    assertThat(live(now()).verified()).isEqualTo(before + 1);
    LocalDate day = LocalDate.ofInstant(now(), ZoneOffset.UTC).minusDays(8);
    assertThat(officer().get("/").text())
        .contains(
            "only=step-ca-unreturned&amp;to=" + day + "#results\">1 verified key for step-ca");
    assertThat(
            service
                .admin()
                .get("/api/v1/enrollments?only=step-ca-unreturned&to=" + day)
                .assertStatus(200)
                .json()
                .path("enrollments")
                .values())
        .extracting(hit -> hit.path("enrollment").asLong())
        .containsExactly(waiting);
  }

  private void assertListed(Instant time, String... names) {
    WouldBeRefused refused = service.bean(WouldBeRefused.class);
    assertThat(refused.first(10, time))
        .containsExactlyInAnyOrderElementsOf(refused.after(0, 10, time))
        .extracting(client -> client.names().replace("DNS:", ""))
        .containsExactlyInAnyOrder(names);
    assertThat(refused.totals(time).stream().mapToLong(WouldBeRefused.Total::count).sum())
        .isEqualTo(names.length);
  }

  private static Code code(Client maker, String name, String field) {
    Json order = new Json().put(field, List.of(name)).put("label", "=<b>").put("uses", 9);
    JsonNode made =
        maker
            .post("/api/v1/admin/codes", new Json().put("codes", List.of(order)))
            .assertStatus(201)
            .json()
            .at("/codes/0");
    return new Code(made.path("requester").asString(), made.path("code").asString(), name);
  }

  private X509Certificate send(Code code, String name) {
    Reply reply =
        service.as(code).post(Calls.ENROLLMENTS, Calls.plain(key(), name)).assertStatus(201);
    return Pki.certificates(reply.field("certificate").getBytes(StandardCharsets.UTF_8)).get(0);
  }

  private long stepCa(byte[] request) {
    return service.bean(EnrollmentFlow.class).authorize(Route.STEP_CA, request).enrollment();
  }

  private void append(LedgerRow row) {
    service.bean(Ledger.class).run(writer -> writer.append(row));
  }

  private ProofCounts live(Instant time) {
    return ProofCounts.sum(service.bean(LiveCertificates.class).at(time).values());
  }

  private Visitor officer() {
    return Visitor.signedIn(service, Visitor.hire(service, Role.OFFICER));
  }

  private String metrics() {
    return service.as(Role.MONITOR).get("/actuator/prometheus").assertStatus(200).text();
  }

  private Instant now() {
    return service.clock().instant();
  }

  private static KeyPair key() {
    return Seeded.keyPair("EC", 256, UUID.randomUUID().toString());
  }
}
