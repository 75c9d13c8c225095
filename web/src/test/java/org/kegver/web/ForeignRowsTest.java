package org.kegver.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.time.Instant;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.kegver.evidence.sibling.ledger.LedgerAction;
import org.kegver.evidence.sibling.ledger.LedgerCheck;
import org.kegver.evidence.sibling.ledger.LedgerEntry;
import org.kegver.web.internal.enroll.KeyHistory;
import org.kegver.web.internal.ledger.Checkpoints;
import org.kegver.web.internal.ledger.Ledger;
import org.kegver.web.internal.ledger.Ledgers;
import org.kegver.web.internal.security.Role;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** Someone who can write to the database changes the chain, and the operator repairs it. */
@Tag("slow")
class ForeignRowsTest {
  @Test
  void aCorrectlyHashedRowIsNeverSignedAndIsSetAside() throws Exception {
    Path folder = TestService.newFolder();
    long planted;
    TestService.Enrolled stolen;
    try (TestService service = TestService.startIn(folder)) {
      stolen = service.enroll();
      Calls.compromise(service, stolen.keyHash()).assertStatus(200);
      service.token(Role.OFFICER);
      TestService.Code code = service.newCode();
      planted = plant(service);

      assertThat(service.bean(Checkpoints.class).sign()).isEmpty();
      Calls.ticket(service.as(code), service.prover(code.name()))
          .assertProblem(503, "cannot-record");
      Readiness.assertNotReady(service, "a row that the service did not write");
      assertThat(Ledgers.faults(Ledgers.export(service), new LedgerCheck(Ledgers.keys(service))))
          .extracting(LedgerCheck.Fault::kind)
          .contains(LedgerCheck.Fault.Kind.UNSIGNED);
      service.bean(JdbcClient.class).sql("delete from compromised_keys").update();
    }
    assertThatThrownBy(() -> TestService.startIn(folder))
        .rootCause()
        .hasMessageContaining("kegver database rebuild");
    assertThat(DatabaseCommands.run(1, "compare", folder))
        .contains("row " + planted + " is missing, or is not as");

    assertThat(DatabaseCommands.run(0, "rebuild", folder))
        .contains("foreign-rows-", "compromised_keys differs");
    assertThat(DatabaseCommands.run(0, "compare", folder)).startsWith("ok: ");

    try (TestService service = TestService.startIn(folder)) {
      assertThat(Ledgers.export(service)).doesNotContain("planted");
      assertThat(service.bean(KeyHistory.class).isCompromised(stolen.keyHash())).isTrue();
      service.enroll();
      Ledgers.assertSound(service);
      service.bean(JdbcClient.class).sql("update enrollments set subject = 'CN=planted'").update();
    }
    try (TestService service = TestService.startIn(folder)) {
      Readiness.assertNotReady(service, "differs from the ledger");
    }
    stopped(folder)
        .sql("update ledger set body = body || ' ' where seq = ?")
        .param(stolen.number())
        .update();
    assertThat(DatabaseCommands.run(2, "rebuild", folder))
        .contains("row " + stolen.number(), "Restore a backup");

    stopped(folder).sql("delete from ledger_seals where seq > 3").update();
    assertThat(DatabaseCommands.run(2, "rebuild", folder)).contains("row 4 has a checkpoint");

    stopped(folder).sql("delete from ledger_seals").update();
    assertThatThrownBy(() -> TestService.startIn(folder))
        .rootCause()
        .hasMessageContaining("lost their seals");
  }

  private static long plant(TestService service) {
    JdbcClient db = service.bean(JdbcClient.class);
    Ledger.Head head = service.bean(Ledger.class).head();
    LedgerEntry entry =
        LedgerEntry.of(head.seq() + 1, Instant.EPOCH, new LedgerAction.Backup("planted"));
    String hash = LedgerEntry.link(head.hash(), entry.digest()).hex();
    db.sql("insert into ledger values (?, 0, ?, ?, ?)")
        .params(entry.seq(), entry.kind(), entry.body(), hash)
        .update();
    db.sql(
            "insert into ledger_seals select seq + 1, adopted, annex, seal from ledger_seals where seq = ?")
        .param(head.seq())
        .update();
    db.sql("update ledger_head set seq = ?, hash = ?").params(entry.seq(), hash).update();
    return entry.seq();
  }

  private static JdbcClient stopped(Path folder) {
    return JdbcClient.create(
        new DriverManagerDataSource("jdbc:h2:file:" + folder.resolve("ledger")));
  }
}
