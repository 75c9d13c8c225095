package org.kegver.web.internal.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import org.h2.store.fs.FilePath;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.kegver.Prover;
import org.kegver.evidence.sibling.ledger.LedgerAction;
import org.kegver.web.Readiness;
import org.kegver.web.TestService;
import org.kegver.web.internal.RandomSecrets;
import org.kegver.web.internal.ledger.FailingFiles.Fault;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.transaction.TransactionException;

/** H2 on a disk that fills up, and then has room again. */
@Tag("slow")
class FullDiskTest {
  private static final String SHORT_WAIT = "spring.datasource.hikari.connection-timeout=1000";

  private record Acknowledged(long seq, String mark) {}

  @AfterEach
  void mendTheDisk() {
    FailingFiles.fault = Fault.NONE;
  }

  @Test
  void failedWritesLoseNoCommitAndNeedNoRestart() throws IOException {
    FilePath.register(new FailingFiles());
    Path folder = TestService.newFolder();
    String url =
        "spring.datasource.url=jdbc:h2:file:failing:"
            + folder.resolve("ledger")
            + ";DB_CLOSE_ON_EXIT=FALSE;TRACE_LEVEL_FILE=0";
    Queue<Acknowledged> acknowledged = new ConcurrentLinkedQueue<>();
    try (TestService service = TestService.startIn(folder, url, SHORT_WAIT)) {
      for (Fault fault : List.of(Fault.WRITE, Fault.SYNC, Fault.WRITE)) {
        TestService.Code code = service.newCode();
        Prover.Result result = service.request(code);
        String wish = service.prover(code.name()).commit().ticketRequest().pem();
        int enough = acknowledged.size() + 200;
        List<CompletableFuture<Void>> writers =
            Stream.generate(
                    () ->
                        CompletableFuture.runAsync(
                            () -> writeUntilRefused(service, acknowledged),
                            work -> new Thread(work).start()))
                .limit(3)
                .toList();
        Readiness.await("rows are written", () -> acknowledged.size() >= enough);

        FailingFiles.fault = fault;
        writers.forEach(CompletableFuture::join);
        service.as(code).post("/api/v1/tickets", wish).assertProblem(503, "cannot-record");
        Readiness.assertNotReady(service, "The database");

        FailingFiles.fault = Fault.NONE;
        Readiness.awaitReady(service);
        service.enroll(code, result);
        assertHolds(service, acknowledged);
      }
    }
    try (TestService restarted = TestService.startIn(folder)) {
      assertHolds(restarted, acknowledged);
    }
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aFullDiskRefusesWritesAndStillServesReads() throws Exception {
    Path disk = TestService.newFolder();
    assumeTrue(
        run("mount", "-t", "tmpfs", "-o", "size=32m,mode=700", "tmpfs", disk.toString()),
        "this user cannot mount a small tmpfs");
    try (TestService service = TestService.startIn(disk)) {
      TestService.Code code = service.newCode();
      Prover.Result result = service.request(code);
      Path filler = disk.resolve("filler");
      assertThatIOException().isThrownBy(() -> Files.write(filler, new byte[33 << 20]));

      Readiness.assertNotReady(service, "disk is full");
      assertThat(
              service
                  .as(code)
                  .post("/api/v1/enrollments", result.request())
                  .assertProblem(503, "cannot-record")
                  .field("detail"))
          .contains("disk is full");
      service.nobody().get("/api/v1/ca/crl").assertStatus(200);

      // The pages' sessions do not pass the ledger, so H2 itself can meet the full disk.
      JdbcClient db = service.bean(JdbcClient.class);
      assertThatThrownBy(
              () ->
                  db.sql("insert into parameter_sets (fingerprint, seq, pem) values ('', 0, ?)")
                      .param("a".repeat(5 << 20))
                      .update())
          .isInstanceOf(DataAccessException.class);
      Readiness.await(
          "the CRL is served again", () -> service.nobody().get("/api/v1/ca/crl").status() == 200);

      Files.delete(filler);
      Readiness.awaitReady(service);
      service.enroll(code, result);
      Ledgers.assertSound(service);
    } finally {
      run("umount", "--lazy", disk.toString());
    }
  }

  private static void writeUntilRefused(TestService service, Queue<Acknowledged> acknowledged) {
    Ledger ledger = service.bean(Ledger.class);
    try {
      while (true) {
        String mark = RandomSecrets.random(500).hex();
        long seq = ledger.write(writer -> writer.append(new LedgerAction.Backup(mark)));
        acknowledged.add(new Acknowledged(seq, mark));
      }
    } catch (DataAccessException | TransactionException refused) {
      assertThat(FailingFiles.fault).as("%s", refused).isNotEqualTo(Fault.NONE);
    }
  }

  private static void assertHolds(TestService service, Queue<Acknowledged> acknowledged)
      throws IOException {
    Ledger ledger = service.bean(Ledger.class);
    for (Acknowledged row : acknowledged) {
      assertThat(ledger.row(row.seq()).orElseThrow().entry().body()).contains(row.mark());
    }
    Ledgers.assertSound(service);
  }

  private static boolean run(String... command) throws IOException, InterruptedException {
    return new ProcessBuilder(command).start().waitFor() == 0;
  }
}
