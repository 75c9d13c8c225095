package org.kegver.web;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.kegver.Prover;
import org.kegver.sibling.base.Json;
import org.kegver.web.TestService.Code;
import org.kegver.web.TestService.Enrolled;
import org.kegver.web.internal.RandomSecrets;
import org.kegver.web.internal.enroll.EnrollmentState;
import org.springframework.jdbc.core.simple.JdbcClient;
import tools.jackson.databind.JsonNode;

/** Enrollment codes, on any database. */
interface CodeRules {
  String CODES = "/api/v1/admin/codes";

  TestService service();

  @Test
  default void anExpiredCodeGetsNeitherTicketNorCertificate() {
    Code code = service().newCode();
    Prover.Result result = service().request(code);
    service().clock().advance(Duration.ofDays(8));

    Calls.ticket(service().as(code), service().prover(code.name()))
        .assertProblem(403, "code-expired");
    Calls.enroll(service().as(code), result).assertProblem(403, "code-expired");
  }

  @Test
  default void aCodeIsNotUsedPastItsLimitUnderARace() {
    Code code = service().newCode("shared.example.org", 3);
    List<Prover.Result> requests = Stream.generate(() -> service().request(code)).limit(8).toList();

    List<Reply> replies = Calls.race(8, i -> Calls.enroll(service().as(code), requests.get(i)));

    Calls.assertWinners(replies, 3, 403, "code-used-up");
    Calls.ticket(service().as(code), service().prover(code.name()))
        .assertProblem(403, "code-used-up");
    Calls.assertOneChain(service());
  }

  @Test
  default void aCodeGetsNoTicketForOtherNames() {
    Code code = service().newCode();
    Prover own = service().prover(code.name());

    for (Prover prover :
        List.of(
            own.withNames(code.name(), "bank.example"),
            own.withNames("sub." + code.name()),
            own.withNames("*." + code.name()),
            own.withSubject("CN=bank.example"),
            own.withSubject("CN=" + code.name() + ",O=Bank"))) {
      Calls.ticket(service().as(code), prover).assertProblem(403, "names-not-allowed");
    }
  }

  @Test
  default void aCodeGetsNoCertificateForOtherNames() {
    Prover.Result theirs = service().request(service().newCode());

    Calls.enroll(service().as(service().newCode()), theirs).assertProblem(403, "names-not-allowed");
  }

  @Test
  default void aRefusalSpendsNoUse() {
    Code code = service().newCode();
    Reply reply = service().as(code).post(Calls.ENROLLMENTS, "\0 not a request");

    assertThat(reply.assertProblem(422, "not-verified").field("verdict"))
        .isEqualTo("malformed-request");
    assertThat(Calls.decision(service(), reply).state()).isEqualTo(EnrollmentState.REFUSED);
    service().enroll(code);
  }

  @Test
  default void aDisabledRequesterLosesItsCodeAndItsCertificate() {
    Enrolled enrolled = service().enroll();
    service()
        .admin()
        .post("/api/v1/admin/requesters/" + enrolled.code().requester() + "/disable", "")
        .assertStatus(204);

    service().as(enrolled.code()).get("/api/v1/requester").assertProblem(403, "requester-disabled");
    service().as(enrolled).get("/api/v1/requester").assertProblem(403, "requester-disabled");
  }

  @Test
  default void fiveHundredCodesComeInOneCallOrNotAtAll() {
    List<Json> orders = new ArrayList<>();
    for (int i = 0; i < 500; i++) {
      orders.add(new Json().put("names", List.of("device" + i + ".bulk.example")));
    }
    orders.add(new Json().put("names", List.of("ok.example")).put("uses", 0));

    Reply refused = service().admin().post(CODES, new Json().put("codes", orders));
    assertThat(refused.assertProblem(400, "bad-input").field("index")).isEqualTo("500");
    assertThat(Calls.rows(service(), "action", ".bulk.example")).isEmpty();

    JsonNode made =
        service()
            .admin()
            .post(CODES, new Json().put("codes", orders.subList(0, 500)))
            .assertStatus(201)
            .json();
    assertThat(made.findValuesAsString("code")).hasSize(500).doesNotHaveDuplicates();
    assertThat(service().as(made.at("/codes/499/code").asString()).get("/api/v1/requester").text())
        .contains("DNS:device499.bulk.example");
  }

  @Test
  default void noTableHoldsASecret() {
    Enrolled enrolled = service().enroll();
    JdbcClient db = service().bean(JdbcClient.class);
    String everything =
        db
            .sql(
                "select table_name from information_schema.tables where lower(table_schema) = 'public'")
            .query(String.class)
            .list()
            .stream()
            .map(table -> db.sql("select * from \"" + table + "\"").query().listOfRows().toString())
            .collect(Collectors.joining());

    assertThat(everything).contains(RandomSecrets.hash(enrolled.code().secret()));
    assertThat(Calls.secrets(service(), enrolled)).noneMatch(everything::contains);
  }
}
