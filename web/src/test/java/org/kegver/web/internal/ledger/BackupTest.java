package org.kegver.web.internal.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.kegver.TestCa;
import org.kegver.evidence.internal.format.StrictJson;
import org.kegver.evidence.sibling.ledger.LedgerAction;
import org.kegver.sibling.base.Json;
import org.kegver.sibling.io.OwnerOnly;
import org.kegver.web.Reply;
import org.kegver.web.TestPostgres;
import org.kegver.web.TestService;
import org.kegver.web.internal.security.Role;

/** Backs up a running service, and restores it as docs/ca/backup.md says. */
@Tag("slow")
class BackupTest {
  private record Before(TestService.Enrolled enrolled, Path backup) {}

  /** What happened after the backup. */
  private record Lost(TestService.Code code, String ticketRequest) {}

  @Test
  void embeddedWhileItIsWrittenTo() throws Exception {
    Path data = TestService.newFolder();
    Before before;
    Lost lost;
    try (TestService service = TestService.startIn(data)) {
      TestService.Code code = service.newCode();
      Ledger ledger = service.bean(Ledger.class);
      CompletableFuture<Void> writes =
          CompletableFuture.runAsync(
              () ->
                  IntStream.range(0, 200)
                      .forEach(
                          i ->
                              ledger.run(
                                  writer -> writer.append(new LedgerAction.Backup("test")))));
      before = backUp(service, true);
      writes.join();
      lost = goOn(service, code);
    }
    restore(before, lost, data.resolve("checkpoints.jsonl"));
  }

  @Test
  void postgres() throws Exception {
    Path data = TestService.newFolder();
    try (TestPostgres postgres = TestPostgres.start()) {
      String url = postgres.newDatabase();
      Before before;
      Lost lost;
      try (TestService service = TestService.startIn(data, "spring.datasource.url=" + url)) {
        TestService.Code code = service.newCode();
        before = backUp(service, false);
        postgres.run(
            "pg_dump",
            "--format=custom",
            "--file=ledger.dump",
            "--dbname=" + url.substring("jdbc:".length()));
        lost = goOn(service, code);
      }
      String fresh = postgres.newDatabase();
      postgres.run(
          "pg_restore",
          "--single-transaction",
          "--dbname=" + fresh.substring("jdbc:".length()),
          "ledger.dump");
      restore(before, lost, data.resolve("checkpoints.jsonl"), "spring.datasource.url=" + fresh);
    }
  }

  private static Before backUp(TestService service, boolean embedded) throws IOException {
    TestService.Enrolled enrolled = service.enroll();
    service.as(Role.OFFICER).post("/api/v1/admin/backups", "").assertStatus(403);
    Reply reply = service.admin().post("/api/v1/admin/backups", "").assertStatus(201);
    Path backup = Path.of(reply.field("folder"));
    assertThat(reply.json().required("database").asBoolean()).isEqualTo(embedded);
    assertThat(backup.resolve("checkpoints.jsonl")).doesNotExist();
    if (OwnerOnly.hasPosixModes(backup)) {
      assertThat(OwnerOnly.hasPrivateMode(backup.resolve("ca-key.pem"))).isTrue();
    }
    return new Before(enrolled, backup);
  }

  private static Lost goOn(TestService service, TestService.Code code) {
    String request = service.prover(code.name()).commit().ticketRequest().pem();
    service.as(code).post("/api/v1/tickets", request).assertStatus(201);
    service.enroll(code);
    return new Lost(code, request);
  }

  private static void restore(Before before, Lost lost, Path checkpoints, String... settings)
      throws Exception {
    String kept = Files.readString(checkpoints);
    Files.copy(checkpoints, before.backup().resolve("checkpoints.jsonl"));
    List<String> lines = kept.lines().toList();
    String word =
        StrictJson.object(lines.get(lines.size() - 1)).path("hash").stringValue().substring(0, 16);

    // The word of another loss is no better than none.
    assertThatThrownBy(() -> start(before, "0123456789abcdef", settings).close())
        .rootCause()
        .hasMessageContaining("the database is behind")
        .hasMessageEndingWith("--kegver.ledger.accept-restore=" + word);

    try (TestService service = start(before, word, settings)) {
      assertThat(Ledgers.export(service)).contains("accept-restore");
      assertThat(
              Ledgers.faults(Ledgers.export(service), Ledgers.anchors(Ledgers.keys(service), kept)))
          .isNotEmpty();
      Ledgers.renew(service, before.enrolled());
      service
          .admin()
          .get("/api/v1/enrollments/" + before.enrolled().number() + "/evidence")
          .assertStatus(200);

      // The code's use is forgotten, so the code has ended.
      service
          .as(lost.code())
          .post("/api/v1/tickets", lost.ticketRequest())
          .assertProblem(403, "code-expired");
      // The binding is forgotten too. Distrust keeps it from a second answer.
      TestService.Code again = service.newCode(lost.code().name(), 1);
      service
          .admin()
          .post(
              "/api/v1/admin/parameters/" + TestCa.parameters().fingerprint() + "/distrust",
              new Json().put("from", service.clock().instant()))
          .assertStatus(204);
      service
          .as(again)
          .post("/api/v1/tickets", lost.ticketRequest())
          .assertProblem(422, "parameters-not-current");
      Ledgers.assertSound(service);
    }
  }

  private static TestService start(Before before, String word, String... settings) {
    return TestService.startIn(
        before.backup(),
        Stream.concat(Stream.of(settings), Stream.of("kegver.ledger.accept-restore=" + word))
            .toArray(String[]::new));
  }
}
