package org.kegver.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.zip.ZipInputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.kegver.Prover;
import org.kegver.sibling.base.Bytes;
import org.kegver.web.TestService.Enrolled;
import org.kegver.web.internal.RandomSecrets;
import org.kegver.web.internal.enroll.Decisions;
import org.kegver.web.internal.ledger.Checkpoints;
import org.kegver.web.internal.ledger.ComparisonSchedule;
import org.kegver.web.internal.ledger.Ledger;
import org.kegver.web.internal.ledger.Ledgers;
import org.kegver.web.internal.ledger.Projection;
import org.kegver.web.internal.ledger.TableRebuild;
import org.kegver.web.internal.pages.Visitor;
import org.kegver.web.internal.requester.Requesters;
import org.kegver.web.internal.security.Accounts;
import org.kegver.web.internal.security.Role;
import org.springframework.jdbc.core.simple.JdbcClient;

/** Someone who can write to the database, but has no file of the data folder. */
@Tag("slow")
class ChangedTablesTest {
  private static TestService service;
  private static JdbcClient db;
  private static Enrolled first;

  @BeforeAll
  static void start() {
    service = TestService.start();
    db = service.bean(JdbcClient.class);
    first = service.enroll();
    Calls.compromise(service, Calls.renew(service, service.enroll()).keyHash()).assertStatus(200);
    service.token(Role.OFFICER);
  }

  @AfterAll
  static void stop() {
    service.close();
  }

  @AfterEach
  void rebuild() {
    TableRebuild.run(service.bean(Ledger.class), "test");
    assertThat(compare()).isEmpty();
  }

  @Test
  void everyTableIsDerivedOrKnownNotToBe() {
    assertThat(
            db.sql(
                    "select lower(table_name) from information_schema.tables where table_schema = 'PUBLIC'")
                .query(String.class)
                .list())
        .filteredOn(table -> !service.bean(Projection.class).tables().contains(table))
        .containsExactlyInAnyOrder(
            "ledger",
            "ledger_head",
            "ledger_seals",
            "checkpoints",
            "flyway_schema_history",
            "ejbca_orders",
            "http_ports",
            "newest_crls",
            "refusal_allowances",
            "running_rotations",
            "sent_forms",
            "spring_session",
            "spring_session_attributes");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "delete from compromised_keys | compromised_keys differs",
        "update enrollments set subject = 'CN=planted' | , in subject.",
        "update enrollments set revoked_at = null | , in revoked_at.",
        "update requesters set uses = 0 | , in uses.",
        "insert into enrollment_names values ('planted', 1, 0) | planted 1, which no row of the ledger accounts for",
        "delete from revocations | which it should have but lacks",
        "update daily_counts set total = 99 | , in total."
      })
  void aChangeIsNamed(String change, String message) {
    db.sql(change).update();

    assertThat(compare()).hasValueSatisfying(found -> assertThat(found).contains(message));
  }

  @Test
  void aDifferenceStopsIssuingAndShowsEverywhere() throws Exception {
    TestService.Code code = service.newCode();
    Prover.Result request = service.request(code);
    db.sql("delete from compromised_keys").update();
    db.sql("delete from revocations").update();
    compare();
    db.sql("delete from stops").update();
    service.clock().advance(Duration.ofDays(8));

    Calls.enroll(service.as(code), request).assertProblem(503, "tables-differ");
    Calls.ticket(service.as(code), service.prover(code.name())).assertProblem(503, "tables-differ");
    service.nobody().get("/api/v1/ca/crl").assertProblem(503, "tables-differ");
    Readiness.assertNotReady(service, "differs from the ledger");
    assertThat(service.admin().get("/actuator/prometheus").text())
        .containsPattern("kegver_ledger_tables_differ\\S* 1.0");
    assertThat(Visitor.signedIn(service, Visitor.hire(service, Role.OFFICER)).get("/").text())
        .contains("The database differs from the ledger", "compromised_keys");
    assertThat(Calls.rows(service, "action", "stop-issuing")).isNotEmpty();

    rebuild();
    service.clock().advance(Duration.ofDays(-8));
    Readiness.assertReady(service);
    assertThat(Calls.crl(service).getRevokedCertificates()).hasSize(2);
    Calls.enroll(service.as(code), request).assertStatus(201);
    Ledgers.assertSound(service);
  }

  @Test
  void aCrlFromChangedTablesDoesNotOutliveTheRebuild() {
    service.newCode();
    db.sql("update revocations set seq = 999999").update();
    db.sql("update enrollments set not_after = 0").update();
    assertThat(Calls.crl(service).getRevokedCertificates()).isNull();

    rebuild();

    assertThat(Calls.crl(service).getRevokedCertificates()).hasSize(2);
  }

  @Test
  void aChangedCheckpointDoesNotWidenAPack() throws Exception {
    service.bean(Checkpoints.class).sign();
    db.sql("update checkpoints set signed_at = signed_at - 900000000000").update();
    byte[] pack =
        service
            .admin()
            .get("/api/v1/ledger/pack?from=2020-01-01&to=2020-12-31")
            .assertStatus(200)
            .bytes();
    db.sql("update checkpoints set signed_at = signed_at + 900000000000").update();

    try (ZipInputStream zip = new ZipInputStream(new ByteArrayInputStream(pack))) {
      while (zip.getNextEntry() != null) {
        assertThat(new String(zip.readAllBytes(), StandardCharsets.UTF_8))
            .doesNotContain(first.keyHash());
      }
    }
  }

  @Test
  void aPlantedAccountOrRoleOrTokenOpensNothing() {
    String token = RandomSecrets.create(Accounts.TOKEN_PREFIX);
    String officer = service.token(Role.OFFICER);
    Accounts accounts = service.bean(Accounts.class);
    db.sql(
            "insert into accounts select 'planted', role, password_hash, ?, false from accounts where name = 'admin'")
        .param(RandomSecrets.hash(token))
        .update();
    db.sql(
            "insert into account_rows select 'planted', created_seq, password_seq, token_seq from account_rows where name = 'admin'")
        .update();
    assertRefused(token);
    assertThatThrownBy(() -> accounts.loadUserByUsername("planted")).hasMessage("no such account");

    db.sql("update accounts set role = 'ADMIN'").update();
    assertRefused(officer);

    String name =
        db.sql("select name from accounts where token_hash = ?")
            .param(RandomSecrets.hash(officer))
            .query(String.class)
            .single();
    db.sql("update accounts set token_hash = null").update();
    db.sql("update accounts set token_hash = ? where name = 'admin'")
        .param(RandomSecrets.hash(officer))
        .update();
    assertRefused(officer);
    db.sql(
            "update account_rows set token_seq = (select token_seq from account_rows where name = ?)")
        .param(name)
        .update();
    assertRefused(officer);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "update requesters set max_uses = 9 where id = ?",
        "update requesters set expires_at = expires_at + 1 where id = ?",
        "update grants set names_der = (select min(names_der) from grants where requester_id = (select min(requester_id) from enrollments)) where requester_id = ?",
        "update requesters set seq = (select min(seq) from requesters) where id = ?"
      })
  void aWidenedCodeOpensNothing(String change) {
    TestService.Code code = service.newCode();
    service.as(code).get("/api/v1/requester").assertStatus(200);
    db.sql(change).param(code.requester()).update();

    service.as(code).get("/api/v1/requester").assertProblem(401, "bad-credentials");
  }

  @Test
  void aPlantedCodeOpensNothing() {
    String planted = RandomSecrets.create(Requesters.CODE_PREFIX);
    db.sql("update requesters set code_hash = ? where id = ?")
        .params(RandomSecrets.hash(planted), service.newCode().requester())
        .update();

    service.as(planted).get("/api/v1/requester").assertProblem(401, "bad-credentials");
  }

  @Test
  void aPlantedCertificateHashNamesNoHolder() {
    Bytes planted = RandomSecrets.random(100);
    db.sql("update enrollments set certificate_hash = ? where seq = ?")
        .params(planted.sha256().hex(), first.number())
        .update();

    assertThat(service.bean(Decisions.class).holderOf(planted)).isEmpty();
  }

  @Test
  void aPlantedKeyEarnsNoReceipt() throws Exception {
    KeyPair unverified = KeyPairGenerator.getInstance("EC").generateKeyPair();
    db.sql("update verified_keys set key_hash = ? where key_hash = ?")
        .params(Bytes.of(unverified.getPublic().getEncoded()).sha256().hex(), first.keyHash())
        .update();

    service
        .as(first)
        .post(Calls.ENROLLMENTS, Calls.plain(unverified, first.code().name()))
        .assertProblem(500, "ledger-damaged");
  }

  @Test
  void writesMeanwhileAreNoDifference() {
    CompletableFuture<Void> writes =
        CompletableFuture.runAsync(() -> IntStream.range(0, 15).forEach(i -> service.enroll()));
    do {
      assertThat(compare()).isEmpty();
    } while (!writes.isDone());
    writes.join();
  }

  private static void assertRefused(String token) {
    service.as(token).get("/api/v1/admin/requesters").assertProblem(401, "bad-credentials");
  }

  private static Optional<String> compare() {
    service.bean(ComparisonSchedule.class).compare();
    assertThat(service.bean(ComparisonSchedule.class).hasFailed()).isFalse();
    return service.bean(Ledger.class).stop();
  }
}
