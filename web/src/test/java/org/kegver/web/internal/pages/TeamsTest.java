package org.kegver.web.internal.pages;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.kegver.Prover;
import org.kegver.sibling.base.Json;
import org.kegver.web.Calls;
import org.kegver.web.Client;
import org.kegver.web.Reply;
import org.kegver.web.TestService;
import org.kegver.web.TestService.Code;
import org.kegver.web.TestService.Enrolled;
import org.kegver.web.internal.requester.Actor;
import org.kegver.web.internal.requester.Teams;
import org.kegver.web.internal.search.EnrollmentSearch;
import org.kegver.web.internal.search.Query;
import org.kegver.web.internal.security.Accounts;
import org.kegver.web.internal.security.Role;
import org.springframework.jdbc.core.simple.JdbcClient;
import tools.jackson.databind.JsonNode;

/** What a team's account reaches, by token and by session. RoutesTest shows what is shut. */
@Tag("slow")
class TeamsTest {
  private static final String FOREIGN = "b.hr.teams.test";

  private static TestService service;
  private static Client team;
  private static Visitor member;
  private static Enrolled own;
  private static Enrolled foreign;

  @BeforeAll
  static void start() {
    service = TestService.shared();
    Json order =
        new Json()
            .put("name", "pay")
            .put("patterns", List.of("**.pay.teams.test"))
            .put("profiles", List.of("server", "device"));
    team =
        service.as(
            service.admin().post("/api/v1/admin/teams", order).assertStatus(201).field("token"));
    service.bean(Accounts.class).setPassword("test", "pay", Visitor.PASSWORD);
    member = Visitor.signedIn(service, "pay");
    own = service.enroll(code(team, "a.pay.teams.test"));
    foreign = service.enroll(code(service.admin(), FOREIGN));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          "patterns": ["**.eu.pay.teams.test"], "profile": "device"  | 201
          "subject": "CN=c.pay.teams.test"                           | 201
          "names": ["c.pay.teams.test"], "profile": "client"         | 403
          "names": ["c.pay.teams.test", "pay.teams.test"]            | 403
          "names": ["*.pay.teams.test"]                              | 403
          "patterns": ["**.teams.test"]                              | 403
          "names": ["c.pay.teams.test"], "subject": "CN=bank.test"   | 403
          "subject": "CN=c.pay.teams.test,O=system:masters"          | 403
          """)
  void makesCodesOnlyWithinItsPatternsAndProfiles(String fields, int status) {
    Reply reply = team.post("/api/v1/admin/codes", "{\"codes\": [{" + fields + "}]}");

    assertThat(reply.assertStatus(status).json().path("code").asString("outside-team"))
        .isEqualTo("outside-team");
  }

  @Test
  void itsEnrollmentsAreListedByTeamAndItsUsualProfile() {
    assertThat(
            service
                .bean(JdbcClient.class)
                .sql("select concat(team, ' ', profile) from certificates where enrollment = ?")
                .param(own.number())
                .query(String.class)
                .single())
        .isEqualTo("pay server");
  }

  @Test
  void seesAndExportsOnlyItsOwn() {
    for (String rest : List.of("", "/evidence")) {
      team.get("/api/v1/enrollments/" + own.number() + rest).assertStatus(200);
      assertThat(
              team.get("/api/v1/enrollments/" + foreign.number() + rest)
                  .assertStatus(404)
                  .field("detail"))
          .isEqualTo(team.get("/api/v1/enrollments/99999999" + rest).field("detail"));
    }
    for (String rest : List.of("", "/report", "/evidence")) {
      member.get("/enrollments/" + own.number() + rest).assertStatus(200);
      member.get("/enrollments/" + foreign.number() + rest).assertStatus(404);
    }
    for (Reply list :
        List.of(
            team.get("/api/v1/enrollments"),
            member.get("/enrollments"),
            member.get("/enrollments.csv"),
            member.get("/certificates"),
            member.get("/certificates.csv"),
            member.get("/admin/codes"))) {
      assertThat(list.assertStatus(200).text()).contains(own.code().name()).doesNotContain(FOREIGN);
    }
    for (String query :
        List.of("name=b.hr", "keyHash=" + foreign.keyHash(), "serial=" + serial(foreign))) {
      assertThat(team.get("/api/v1/enrollments?" + query).json().required("enrollments")).isEmpty();
    }
    assertThat(member.get("/admin/codes?id=" + foreign.code().requester()).text())
        .doesNotContain(FOREIGN);
    for (String query : List.of("q=b.hr", "batch=" + foreign.code().requester())) {
      assertThat(member.get("/admin/codes?" + query).text()).contains("No requester was found");
    }
    member.post("/admin/codes/csv", "codes", foreign.code().secret()).assertStatus(404);
    assertThat(
            member.follow(
                member.post(
                    "/admin/codes/revoke",
                    "q",
                    FOREIGN,
                    "reason",
                    "superseded",
                    "confirmed",
                    "true")))
        .contains("no such requester");
    assertThat(member.get("/").header("Location")).endsWith("/enrollments");
  }

  @Test
  void aPagesEndTellsOfNoOtherEnrollment() {
    Enrolled first = service.enroll(code(team, "page-1.pay.teams.test"));
    service.enroll(code(service.admin(), "page-2.hr.teams.test"));
    Enrolled last = service.enroll(code(service.admin(), "page-3.pay.teams.test"));
    EnrollmentSearch search = service.bean(EnrollmentSearch.class);
    Actor actor = service.bean(Teams.class).actor("pay", true);
    Query query = Query.parse(Map.of("name", new String[] {"page-"}));

    String next = search.find(actor, query, 1).next().orElseThrow();

    assertThat(next).startsWith("time." + last.number() + ".");
    assertThat(search.find(actor, query.resume(next), 1).hits())
        .extracting(hit -> hit.row().seq())
        .containsExactly(first.number());
  }

  @Test
  void changesNothingOfAnothers() {
    String id = foreign.code().requester();
    for (String action : List.of("disable", "reset-attempts")) {
      team.post("/api/v1/admin/requesters/" + id + "/" + action, "")
          .assertProblem(404, "not-found");
      assertThat(member.follow(member.post("/admin/codes/" + action, "id", id)))
          .contains("no such requester");
    }
    for (boolean dryRun : List.of(true, false)) {
      revoke(new Json().put("serial", serial(foreign)).put("dryRun", dryRun)).assertStatus(404);
      revoke(new Json().put("requester", id).put("dryRun", dryRun)).assertStatus(404);
    }
    compromise(foreign.number()).assertStatus(404);

    service.as(foreign).get("/api/v1/requester").assertStatus(200);
  }

  @Test
  void cannotMarkAnothersKeyThatARefusedRequestHolds() {
    Code code = code(team, "c.pay.teams.test");
    long refused =
        service
            .as(code)
            .post("/api/v1/enrollments", Calls.plain(foreign.result().keyPair(), code.name()))
            .assertProblem(403, "key-reused")
            .json()
            .required("enrollment")
            .asLong();

    assertThat(member.get("/enrollments/" + refused).assertStatus(200).text())
        .doesNotContain(FOREIGN);
    compromise(refused).assertStatus(403);
    service.as(foreign).get("/api/v1/requester").assertStatus(200);
  }

  @Test
  void aKeyCompromiseStopsAtALineThatIsSharedWithOthers() {
    String name = "d.pay.teams.test";
    Code code = code(service.admin(), FOREIGN, name);
    Enrolled both =
        service.enroll(
            code,
            TestService.request(service.as(code), service.prover(name).withNames(name, FOREIGN)));
    Client holder = service.as(both);
    Prover.Result narrowed = TestService.request(holder, service.prover(name));
    long number =
        holder
            .post("/api/v1/enrollments", narrowed.request())
            .json()
            .required("enrollment")
            .asLong();
    String serial = team.get("/api/v1/enrollments/" + number).field("serial");

    team.get("/api/v1/enrollments/" + both.number()).assertStatus(404);
    assertThat(member.get("/enrollments/" + number).assertStatus(200).text())
        .doesNotContain(FOREIGN, serial(both));
    revoke(new Json().put("serial", serial).put("dryRun", true)).assertProblem(403, "outside-team");
    revoke(new Json().put("serial", serial)).assertProblem(403, "outside-team");
    assertThat(
            revoke(new Json().put("serial", serial).put("onlyThisKey", true))
                .json()
                .required("certificates"))
        .hasSize(1);
    assertThat(
            service
                .admin()
                .get("/api/v1/enrollments/" + both.number())
                .json()
                .path("revokedAt")
                .isNull())
        .isTrue();
  }

  @Test
  void revokesItsOwn() {
    Enrolled enrolled = service.enroll(code(team, "e.pay.teams.test"));

    assertThat(
            revoke(new Json().put("requester", enrolled.code().requester()))
                .json()
                .required("certificates"))
        .hasSize(1);
    service.as(enrolled).get("/api/v1/requester").assertStatus(401);
  }

  @Test
  void thePagesMakeATeamAndItsCodes() {
    Visitor admin = Visitor.signedIn(service, Visitor.hire(service, Role.ADMIN));
    admin
        .post(
            "/admin/accounts",
            "name",
            "ops",
            "role",
            "team",
            "patterns",
            "**.ops.teams.test 10.1.0.0/16",
            "profiles",
            "client")
        .assertStatus(200);
    assertThat(admin.get("/admin/accounts").text()).contains("IP:10.1.0.0/16", "Profiles: client");
    assertThat(
            admin.follow(
                admin.post(
                    "/admin/accounts", "name", "wide", "role", "admin", "patterns", "**.test")))
        .contains("only the role team");

    Reply preview =
        member.upload(
            "/admin/codes/bulk",
            "patterns,profile\n**.list.pay.teams.test,device\n",
            "days",
            "1",
            "uses",
            "1");
    assertThat(preview.text()).contains("DNS:**.list.pay.teams.test", "device");
    member.confirm(preview).assertStatus(200);
    assertThat(member.get("/admin/codes").text())
        .contains("DNS:**.list.pay.teams.test", "Profile device");
    assertThat(member.upload("/admin/codes/bulk", FOREIGN, "days", "1", "uses", "1").text())
        .contains("Line 1: Your team may not grant");
    member
        .post(
            "/admin/codes",
            "label",
            "",
            "subject",
            "",
            "names",
            FOREIGN,
            "days",
            "1",
            "uses",
            "1",
            "confirmed",
            "true")
        .assertStatus(403);
  }

  private static Reply compromise(long enrollment) {
    return member.post(
        "/admin/enrollments/" + enrollment + "/compromise",
        "reason",
        "stolen",
        "confirmed",
        "true");
  }

  private static Reply revoke(Json order) {
    return team.post("/api/v1/revocations", order.put("reason", "keyCompromise"));
  }

  private static String serial(Enrolled enrolled) {
    return enrolled.certificate().getSerialNumber().toString(16);
  }

  private static Code code(Client maker, String... names) {
    Json order = new Json().put("codes", List.of(new Json().put("names", List.of(names))));
    JsonNode made =
        maker.post("/api/v1/admin/codes", order).assertStatus(201).json().at("/codes/0");
    return new Code(made.path("requester").asString(), made.path("code").asString(), names[0]);
  }
}
