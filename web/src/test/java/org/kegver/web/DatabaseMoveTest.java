package org.kegver.web;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.kegver.evidence.sibling.ledger.LedgerEntry;
import org.kegver.web.internal.ledger.Ledgers;
import org.kegver.web.internal.security.Accounts;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

@Tag("slow")
class DatabaseMoveTest {
  @Test
  void movesAllToAnEmptyDatabaseAndFinishesAfterAnInterruption() throws Exception {
    Path folder = TestService.newFolder();
    TestService.Enrolled holder;
    TestService.Code unspent;
    List<LedgerEntry> rows;
    try (TestService service = TestService.startIn(folder)) {
      holder = service.enroll();
      unspent = service.newCode();
      Calls.compromise(service, service.enroll().keyHash()).assertStatus(200);
      rows = Calls.ledger(service);
    }
    assertThat(DatabaseCommands.run(2, "move", folder)).contains("first set spring.datasource.url");

    try (TestPostgres postgres = TestPostgres.start()) {
      String url = postgres.newDatabase();
      String target = "spring.datasource.url=" + url;
      JdbcClient db = JdbcClient.create(new DriverManagerDataSource(url));
      assertThat(DatabaseCommands.run(2, "compare", folder, target)).contains("has no ledger");
      db.sql("insert into http_ports values (1, 1)").update();
      assertThat(DatabaseCommands.run(2, "move", folder, target)).contains("is not empty");
      db.sql("delete from http_ports").update();

      // A failure in the middle of the copy leaves what a kill would.
      db.sql("alter table verified_keys add constraint fails check (first_seq < 0)").update();
      DatabaseCommands.run(3, "move", folder, target);
      assertThat(db.sql("select count(*) from ledger").query(Long.class).single()).isZero();
      db.sql("alter table verified_keys drop constraint fails").update();

      assertThat(DatabaseCommands.run(0, "move", folder, target)).contains(rows.size() + " rows");
      Files.move(folder.resolve("ledger-before-move.db"), folder.resolve("ledger.mv.db"));
      DatabaseCommands.run(0, "move", folder, target);
      assertThat(DatabaseCommands.run(0, "move", folder, target)).contains("moved already");

      try (TestService service = TestService.startIn(folder, target)) {
        assertThat(Calls.ledger(service)).isEqualTo(rows);
        assertThat(
                service
                    .bean(Accounts.class)
                    .hasPassword("admin", service.file("admin-password.txt")))
            .isTrue();
        assertThat(Calls.crl(service).getRevokedCertificates()).hasSize(1);
        service.enroll(unspent);
        Calls.renew(service, holder);

        // On PostgreSQL, the commands work beside a running service, which follows them.
        db.sql("update requesters set uses = 0").update();
        assertThat(DatabaseCommands.run(1, "compare", folder, target))
            .contains("requesters differs");
        DatabaseCommands.run(0, "rebuild", folder, target);
        service.enroll();
        DatabaseCommands.run(0, "compare", folder, target);
        Ledgers.assertSound(service);
      }
    }
  }
}
