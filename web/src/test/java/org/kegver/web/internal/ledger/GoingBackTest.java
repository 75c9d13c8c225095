package org.kegver.web.internal.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.kegver.Prover;
import org.kegver.evidence.sibling.ledger.LedgerAction;
import org.kegver.web.Readiness;
import org.kegver.web.TestPostgres;
import org.kegver.web.TestService;
import org.kegver.web.TestService.Code;
import org.kegver.web.internal.RandomSecrets;
import org.kegver.web.internal.Refusal;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.util.FileSystemUtils;

/** The database loses rows under a running service, before any checkpoint covers them. */
@Tag("slow")
class GoingBackTest {
  private static final String RARE_CHECKPOINTS = "kegver.ledger.checkpoint-interval=1d";
  private static final String GONE_BACK = "lost rows";

  @Test
  void aRestoreOfPostgresStopsEveryInstanceAndTheNextStart() throws Exception {
    Path folder = TestService.newFolder();
    try (TestPostgres postgres = TestPostgres.start()) {
      String url = postgres.newDatabase();
      String database = "spring.datasource.url=" + url;
      String name = "--dbname=" + url.substring("jdbc:".length());
      try (TestService service = TestService.startIn(folder, database, RARE_CHECKPOINTS)) {
        Code code = service.newCode();
        List<Prover.Result> requests = List.of(service.request(code), service.request(code));
        service.bean(Checkpoints.class).sign();
        Path copy = TestService.newFolder();
        FileSystemUtils.copyRecursively(folder, copy);
        try (TestService idle = TestService.startIn(copy, database, RARE_CHECKPOINTS)) {
          postgres.run("pg_dump", "--format=custom", "--file=ledger.dump", name);
          service.enroll(code, requests.get(0));
          idle.bean(Ledger.class).watch();

          postgres.run("pg_restore", "--clean", "--single-transaction", name, "ledger.dump");

          assertStopped(service, code, requests.get(1));
          assertStopped(idle, code, requests.get(1));
        }
      }
      assertThatThrownBy(() -> TestService.startIn(folder, database).close())
          .rootCause()
          .hasMessageContaining("the database is behind")
          .hasMessageContaining("accept-restore");
    }
  }

  @Test
  void aChainThatHasGrownAgainIsStillAnother() {
    try (TestService service = TestService.start(RARE_CHECKPOINTS)) {
      Code code = service.newCode();
      Prover.Result result = service.request(code);
      Ledger.Head head = service.bean(Ledger.class).head();
      JdbcClient db = service.bean(JdbcClient.class);
      String setHash = "update ledger set hash = ? where seq = ?";
      PrintStream console = System.err;
      ByteArrayOutputStream log = new ByteArrayOutputStream();
      System.setErr(new PrintStream(log, true, UTF_8));
      try {
        db.sql(setHash).params(RandomSecrets.random(32).hex(), head.seq()).update();
        db.sql("update ledger_head set seq = seq + 5").update();
        assertStopped(service, code, result);
      } finally {
        System.setErr(console);
      }
      assertThat(log.toString(UTF_8)).containsOnlyOnce("the database has gone back");

      // As when a failover is undone: the hash shows that nothing is missing any more.
      db.sql("update ledger_head set seq = seq - 5").update();
      db.sql(setHash).params(head.hash().hex(), head.seq()).update();
      Readiness.assertReady(service);
      service.enroll(code, result);
    }
  }

  @Test
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "an open file cannot be replaced there")
  void anOlderFileMovedOverThatOfH2() throws IOException {
    Path folder = TestService.newFolder();
    try (TestService service = TestService.startIn(folder, RARE_CHECKPOINTS)) {
      Code code = service.newCode();
      Path backup = service.bean(Backups.class).make("test").folder();
      Prover.Result result = service.request(code);

      Files.move(
          backup.resolve("ledger.mv.db"),
          folder.resolve("ledger.mv.db"),
          StandardCopyOption.REPLACE_EXISTING);

      assertStopped(service, code, result);
    }
    assertThatThrownBy(() -> TestService.startIn(folder).close())
        .rootCause()
        .hasMessageContaining("the database is behind");
  }

  @Test
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "an open file cannot be replaced there")
  void anOlderFileCopiedIntoThatOfH2() throws IOException {
    try (TestService service = TestService.start(RARE_CHECKPOINTS)) {
      Ledger ledger = service.bean(Ledger.class);
      Path backup = service.bean(Backups.class).make("test").folder();
      IntStream.range(0, 20)
          .mapToObj(i -> new LedgerAction.Backup(RandomSecrets.random(50_000).hex()))
          .forEach(body -> ledger.run(writer -> writer.append(body)));

      Files.write(
          service.folder().resolve("ledger.mv.db"),
          Files.readAllBytes(backup.resolve("ledger.mv.db")));

      assertThatThrownBy(() -> ledger.run(writer -> writer.append(new LedgerAction.Backup("test"))))
          .hasMessageContaining(GONE_BACK);
      Readiness.assertNotReady(service, GONE_BACK);
    }
  }

  @Test
  void withoutTheCheckpointFileOnlyRevocationsAndTheLikeGoOn() throws IOException {
    try (TestService service = TestService.start(RARE_CHECKPOINTS)) {
      TestService.Enrolled earlier = service.enroll();
      Code code = service.newCode();
      Prover.Result result = service.request(code);
      Checkpoints checkpoints = service.bean(Checkpoints.class);
      Path file = service.bean(RestoreCheck.class).file();
      synchronized (checkpoints) {
        Files.delete(file);
        Files.createDirectory(file);
      }
      checkpoints.sign();

      Readiness.assertNotReady(service, "checkpoint file");
      assertGivesNothing(service, code, result, "checkpoint file");
      service
          .admin()
          .post("/api/v1/admin/keys/" + earlier.keyHash() + "/compromise", "{\"reason\":\"lost\"}")
          .assertStatus(200);

      Files.delete(file);
      Readiness.awaitReady(service);
      assertThat(file).isNotEmptyFile();
      service.enroll(code, result);
      Ledgers.assertSound(service);
    }
  }

  private static void assertStopped(TestService service, Code code, Prover.Result result) {
    assertGivesNothing(service, code, result, GONE_BACK);
    service
        .admin()
        .post("/api/v1/admin/codes", "{\"codes\":[{\"subject\":\"CN=a\"}]}")
        .assertProblem(503, "cannot-record");
    assertThatThrownBy(service.bean(Ledger.class)::requireIntact).isInstanceOf(Refusal.class);
    assertThat(service.bean(Checkpoints.class).sign()).isEmpty();
    Readiness.assertNotReady(service, GONE_BACK);
  }

  private static void assertGivesNothing(
      TestService service, Code code, Prover.Result result, String why) {
    String wish = service.prover(code.name()).commit().ticketRequest().pem();
    assertThat(
            List.of(
                service.as(code).post("/api/v1/enrollments", result.request()),
                service.as(code).post("/api/v1/tickets", wish)))
        .allSatisfy(
            reply ->
                assertThat(reply.assertProblem(503, "cannot-record").field("detail"))
                    .contains(why));
  }
}
