package org.kegver.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.HikariPoolMXBean;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.kegver.Prover;
import org.kegver.sibling.base.Json;
import org.kegver.web.TestService.Code;
import org.kegver.web.internal.pages.Visitor;
import org.kegver.web.internal.requester.Requesters;
import org.kegver.web.internal.security.Role;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.util.FileSystemUtils;

/** The same rules on a real PostgreSQL, and what only a server can show. */
@Tag("slow")
class RulesOnPostgresTest implements TicketRules, CodeRules, KeyRules, RevocationRules {
  private static TestPostgres postgres;
  private static String database;
  private static TestService service;

  @BeforeAll
  static void start() {
    postgres = TestPostgres.start();
    database = "spring.datasource.url=" + postgres.newDatabase();
    service = TestService.start(database, "spring.datasource.hikari.connection-timeout=2000");
  }

  @AfterAll
  static void stop() throws IOException {
    if (service != null) {
      service.close();
    }
    if (postgres != null) {
      postgres.close();
    }
  }

  @AfterEach
  void resetClock() {
    service.clock().reset();
  }

  @Override
  public TestService service() {
    return service;
  }

  @Test
  void anotherInstanceFollowsJointParametersThatWereKeptForAudits() throws IOException {
    String own = "spring.datasource.url=" + postgres.newDatabase();
    JointSetups.Result joint = JointSetups.valid(0, 120);
    try (TestService one = TestService.start(own)) {
      Path copy = TestService.newFolder();
      FileSystemUtils.copyRecursively(one.folder(), copy);
      try (TestService other = TestService.startIn(copy, own)) {
        one.admin()
            .post("/api/v1/admin/import", new Json().put("parameters", joint.parameters().pem()))
            .assertStatus(200);
        other.enroll();

        joint.installIn(one).assertStatus(201);

        assertThat(other.enroll().result().report().parametersFingerprint())
            .contains(joint.fingerprint());
        other
            .admin()
            .post("/api/v1/admin/parameters", "")
            .assertProblem(409, "joint-setup-required");
      }
    }
  }

  @Test
  void twoInstancesActAsOne() throws IOException {
    Path copy = TestService.newFolder();
    FileSystemUtils.copyRecursively(service.folder(), copy);
    try (TestService second = TestService.startIn(copy, database)) {
      assertAFormActsOnce(second);
      Code code = service.newCode("pair.example.org", 2);
      List<Client> both = List.of(service.as(code), second.as(code));
      String wish = service.prover(code.name()).commit().ticketRequest().pem();
      List<Prover.Result> requests = Stream.generate(() -> second.request(code)).limit(6).toList();

      Calls.assertWinners(
          Calls.race(8, i -> both.get(i % 2).post(Calls.TICKETS, wish)), 1, 409, "binding-seen");
      Calls.assertWinners(
          Calls.race(6, i -> Calls.enroll(both.get(i % 2), requests.get(i))),
          2,
          403,
          "code-used-up");
      second.as(service.enroll()).get("/api/v1/requester").assertStatus(200);
      Calls.assertOneChain(second);
    }
  }

  @Test
  void theDriverGivesUpOnASilentServerAndQuotesNoRow() throws SQLException {
    try (Connection connection = service.bean(DataSource.class).getConnection();
        Statement statement = connection.createStatement()) {
      assertThat(connection.getNetworkTimeout()).isEqualTo(60_000);
      assertThatThrownBy(() -> statement.execute("insert into imports values ('a ticket', null)"))
          .hasMessageContaining("not-null")
          .hasMessageNotContaining("a ticket");
    }
  }

  /** PostgreSQL takes no NUL in text, not even to compare it, and that is no outage. */
  @Test
  void aNulFromOutsideMatchesNothing() {
    String cookie = "SESSION=" + Base64.getEncoder().encodeToString("a\0b".getBytes(UTF_8));

    service.nobody().with("Cookie", cookie).get("/login").assertStatus(200);
    assertThat(service.bean(Requesters.class).find("a\0b")).isEmpty();
  }

  @Test
  void aDatabaseThatCannotHoldEveryNameIsRefused() throws IOException {
    serveOn(postgres.newDatabase("LATIN1")).assertFailed(2, "encoding is LATIN1");
  }

  @Test
  void aDatabaseOfALaterReleaseIsRefused() throws IOException {
    JdbcClient db = service.bean(JdbcClient.class);
    db.sql(
            "insert into flyway_schema_history values (99, '99', 'later', 'SQL', 'V99__later.sql', 0, 'x', now(), 0, true)")
        .update();
    try {
      serveOn(database.split("=", 2)[1]).assertFailed(3, "a later KEGVER");
    } finally {
      db.sql("delete from flyway_schema_history where installed_rank = 99").update();
    }
  }

  @Test
  void anOutageIsAnsweredWith503AndEndsWithoutARestart() {
    Code code = service.newCode();
    Prover.Result result = service.request(code);
    postgres.interrupt();
    try {
      Reply reply = Calls.enroll(service.as(code), result).assertProblem(503, "cannot-record");
      assertThat(reply.header("Retry-After")).isNotEmpty();
      service.nobody().get("/actuator/health").assertStatus(503);
    } finally {
      postgres.resume();
    }
    // The pool finds its dead connections one by one.
    assertThat(
            IntStream.range(0, 30)
                .anyMatch(i -> Calls.enroll(service.as(code), result).status() == 201))
        .isTrue();
  }

  @Test
  void aDatabaseThatOnlyReadsIsNotReady() {
    JdbcClient db = service.bean(JdbcClient.class);
    String name = db.sql("select current_database()").query(String.class).single();
    String setting = "alter database " + name + " set default_transaction_read_only = ";
    HikariPoolMXBean pool = service.bean(HikariDataSource.class).getHikariPoolMXBean();
    Readiness.awaitReady(service);
    db.sql(setting + "on").update();
    try {
      pool.softEvictConnections();
      Readiness.assertNotReady(service, "cannot be written");
    } finally {
      db.sql("begin read write; " + setting + "off; commit").update();
      // A connection that is being made just now is still read-only, and misses the first eviction.
      pool.softEvictConnections();
      int size = service.bean(HikariDataSource.class).getMaximumPoolSize();
      Readiness.await("the pool is full", () -> pool.getTotalConnections() == size);
      pool.softEvictConnections();
    }
    Readiness.awaitReady(service);
  }

  private static StartTest.Outcome serveOn(String url) throws IOException {
    return StartTest.serve(StartTest.prepared(), "--port", "0", "--spring.datasource.url=" + url);
  }

  private static void assertAFormActsOnce(TestService second) {
    Visitor admin = Visitor.signedIn(service, Visitor.hire(service, Role.ADMIN));
    var preview = admin.post("/admin/codes/bulk", "devices", "once.test", "days", "7", "uses", "1");
    var other = CompletableFuture.supplyAsync(() -> admin.at(second).confirm(preview).text());

    assertThat(admin.confirm(preview).text())
        .contains(Requesters.CODE_PREFIX)
        .isEqualTo(other.join());
    String id =
        Visitor.find(
            admin.get("/admin/codes?q=ONCE.test").text(), "(?s)For this requester:.*?(code-\\w+)");
    assertThat(admin.get("/admin/codes?batch=" + id).text()).contains("once.test");
  }
}
