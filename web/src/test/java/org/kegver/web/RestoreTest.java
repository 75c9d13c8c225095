package org.kegver.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.cert.X509CRL;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.bouncycastle.asn1.ASN1Integer;
import org.bouncycastle.asn1.ASN1OctetString;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.kegver.Prover;
import org.kegver.evidence.sibling.ledger.WorkloadIdentity;
import org.kegver.sibling.base.Json;
import org.kegver.web.TestService.Code;
import org.kegver.web.TestService.Enrolled;
import org.kegver.web.internal.RandomSecrets;
import org.kegver.web.internal.data.StorageKey;
import org.kegver.web.internal.enroll.Decisions;
import org.kegver.web.internal.enroll.KeyHistory;
import org.kegver.web.internal.enroll.OutsideRevocations;
import org.kegver.web.internal.enroll.RevocationHistory;
import org.kegver.web.internal.ledger.Backups;
import org.kegver.web.internal.ledger.Journal;
import org.kegver.web.internal.ledger.Ledger;
import org.kegver.web.internal.ledger.Ledgers;
import org.kegver.web.internal.ledger.Projection;
import org.kegver.web.internal.ledger.Seals;
import org.kegver.web.internal.ledger.TableComparison;
import org.kegver.web.internal.ledger.Transactions;
import org.kegver.web.internal.requester.Actor;
import org.kegver.web.internal.requester.Grant;
import org.kegver.web.internal.requester.Requesters;
import org.kegver.web.internal.security.Accounts;
import org.kegver.web.internal.security.Role;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.util.FileSystemUtils;

/** What a service does to make a restored database safe. */
@Tag("slow")
class RestoreTest {
  private static final String CHECKPOINTS = "checkpoints.jsonl";
  private static final String JOURNAL = CHECKPOINTS + ".journal";
  private static final String MARKER = "this-is-a-backup.txt";
  private static final String NEW_PASSWORD = "a password from after the backup";
  private static final String NEW_WORKLOAD =
      new WorkloadIdentity("iss", "aud", "newer than the backup", Optional.empty()).workloadId();

  /** What the backup has. */
  private record Before(
      Enrolled retired,
      Enrolled stolen,
      Enrolled disabled,
      Code code,
      Prover.Result ticketed,
      String token,
      Reply leftToAnotherCa) {}

  /** What came after the backup. */
  private record After(Enrolled lost, Prover.Result ticketed, String token, X509CRL crl) {}

  @Test
  void theJournalIsRepeatedThroughAKillAndASecondRestore() throws IOException {
    Path live = TestService.newFolder();
    Path backup;
    Before before;
    After after;
    try (TestService service = TestService.startIn(live)) {
      before = before(service);
      backup = service.bean(Backups.class).make("test").folder();
      after = after(service, before);
      assertThat(service.file(JOURNAL)).matches("[0-9a-f\n]+");
    }
    Path first = copy(backup, live);
    String word = word(first, "the database is behind");
    List<String> repeated;
    try (TestService service = TestService.startIn(first, word)) {
      repeated = Calls.rows(service, "action", "(restore)");
    }

    // A kill just after the write leaves the new database among the old files.
    Path killed = copy(backup, live);
    Files.copy(
        first.resolve("ledger.mv.db"),
        killed.resolve("ledger.mv.db"),
        StandardCopyOption.REPLACE_EXISTING);
    try (TestService service = TestService.startIn(killed)) {
      assertThat(Calls.rows(service, "action", "(restore)")).isNotEmpty().isEqualTo(repeated);
      assertSafe(service, before, after);
      after = new After(after.lost(), after.ticketed(), after.token(), Calls.crl(service));
    }

    // The journal that was filled from the restored ledger is enough.
    Path second = copy(backup, killed);
    try (Stream<Path> files = Files.list(second)) {
      for (Path file : files.filter(one -> one.toString().contains("before-restore")).toList()) {
        Files.delete(file);
      }
    }
    assertThatThrownBy(() -> TestService.startIn(second, word))
        .rootCause()
        .hasMessageContaining("accept-restore");
    try (TestService service =
        TestService.startIn(second, word(second, "the database is behind"))) {
      assertSafe(service, before, after);
    }
  }

  @Test
  void aBackupNeedsTheWordUnlessTheCheckpointsShowNoLoss() throws Exception {
    Path live = TestService.newFolder();
    Path backup;
    Path whole;
    Code code;
    try (TestService service = TestService.startIn(live, "kegver.ledger.checkpoint-interval=1d")) {
      code = service.newCode();
      backup = service.bean(Backups.class).make("test").folder();
      whole = copy(backup, live);
      service.newCode();
      long next = service.bean(Ledger.class).head().seq();
      String line = "\"seq\":" + next + ",";
      for (int tries = 0; tries < 100 && !service.file(CHECKPOINTS).contains(line); tries++) {
        Thread.sleep(50);
      }
      assertThat(service.file(CHECKPOINTS)).contains(line);
    }
    try (TestService service = TestService.startIn(whole)) {
      service.enroll(code);
      assertThat(whole.resolve(MARKER)).doesNotExist();
    }

    String word = word(backup, "is a backup of row");
    // Release 0.1.0 wrote no marker.
    Files.delete(backup.resolve(MARKER));
    assertThat(word(backup, "is a backup of row")).isEqualTo(word);
    try (TestService service = TestService.startIn(backup, word)) {
      Calls.ticket(service.as(code), service.prover(code.name()))
          .assertProblem(403, "code-expired");
    }

    for (String name : List.of("ledger.mv.db", CHECKPOINTS, JOURNAL)) {
      Files.deleteIfExists(live.resolve(name));
    }
    assertThatThrownBy(() -> TestService.startIn(live, word))
        .rootCause()
        .hasMessageContaining("the database is empty");
  }

  @Test
  void aFirstStartThatFailedGoesOnAndAFailingJournalHoldsUpNothing() throws IOException {
    Path folder = TestService.newFolder();
    Files.writeString(folder.resolve("params.pem"), "damaged");
    assertThatThrownBy(() -> TestService.startIn(folder)).hasStackTraceContaining("params.pem");
    Files.delete(folder.resolve("params.pem"));
    try (TestService service = TestService.startIn(folder)) {
      Enrolled enrolled = service.enroll();
      Journal journal = service.bean(Journal.class);
      synchronized (journal) {
        Files.deleteIfExists(folder.resolve(JOURNAL));
        Files.createDirectory(folder.resolve(JOURNAL));
      }
      revoke(service, enrolled);
      assertThat(Calls.crl(service).isRevoked(enrolled.certificate())).isTrue();

      Files.delete(folder.resolve(JOURNAL));
      journal.follow();
      assertThat(journal.inFiles()).anyMatch(entry -> entry.certificate().isPresent());
    }
  }

  @Test
  void aSecondInstanceJoinsARestoreOfPostgres() throws Exception {
    Path one = TestService.newFolder();
    Path two = TestService.newFolder();
    try (TestPostgres postgres = TestPostgres.start()) {
      String url = postgres.newDatabase();
      String database = "spring.datasource.url=" + url;
      Before before;
      After after;
      try (TestService first = TestService.startIn(one, database)) {
        before = before(first);
        Path backup = first.bean(Backups.class).make("test").folder();
        postgres.run(
            "pg_dump",
            "--format=custom",
            "--file=ledger.dump",
            "--dbname=" + url.substring("jdbc:".length()));
        // This is a further instance, which has a checkpoint file of its own.
        FileSystemUtils.copyRecursively(backup, two);
        Files.delete(two.resolve(MARKER));
        try (TestService second = TestService.startIn(two, database)) {
          first.clock().advance(Duration.ofHours(2));
          BigInteger ahead = number(Calls.crl(first));
          first.clock().reset();
          assertThat(number(Calls.crl(second))).isGreaterThan(ahead);
          assertThat(Calls.crl(first)).isEqualTo(Calls.crl(second));
          after = after(first, before);
          second.bean(Journal.class).follow();
          Calls.crl(second);
        }
      }
      Files.delete(one.resolve(JOURNAL));

      String fresh = postgres.newDatabase();
      String restored = "spring.datasource.url=" + fresh;
      assertThatThrownBy(() -> TestService.startIn(one, restored))
          .rootCause()
          .hasMessageContainingAll("the database is empty", "kegver database move");
      postgres.run(
          "pg_restore",
          "--clean",
          "--if-exists",
          "--single-transaction",
          "--dbname=" + fresh.substring("jdbc:".length()),
          "ledger.dump");
      try (TestService first =
              TestService.startIn(one, restored, word(one, "the database is behind", restored));
          TestService second = TestService.startIn(two, restored)) {
        assertThat(Calls.rows(second, "action", "accept-restore")).hasSize(1);
        assertSafe(first, before, after);
      }
    }
  }

  @Test
  void theLastAdministratorLosesItsSecretsInPlaceOfBeingDisabled() throws IOException {
    Path live = TestService.newFolder();
    Path backup;
    try (TestService service = TestService.startIn(live)) {
      backup = service.bean(Backups.class).make("test").folder();
      service.bean(Accounts.class).create("test", "successor", Role.ADMIN, NEW_PASSWORD);
      service.bean(Accounts.class).setDisabled("test", "admin", true);
    }
    Path folder = copy(backup, live);
    try (TestService service = TestService.startIn(folder, word(folder, "is behind"))) {
      Accounts accounts = service.bean(Accounts.class);
      service.admin().get("/api/v1/ledger").assertStatus(401);
      assertThat(accounts.hasPassword("admin", service.file("admin-password.txt"))).isFalse();
      assertThat(accounts.all()).singleElement().matches(admin -> !admin.disabled());
    }
  }

  private static Before before(TestService service) {
    Accounts accounts = service.bean(Accounts.class);
    List.of("leaver", "returner")
        .forEach(name -> accounts.create("test", name, Role.OFFICER, RandomSecrets.create("")));
    accounts.newToken("test", "leaver");
    Code code = service.newCode();
    Code outside = service.newCode();
    return new Before(
        service.enroll(),
        service.enroll(),
        service.enroll(),
        code,
        service.request(code),
        accounts.newToken("test", "returner"),
        service
            .as(outside)
            .post("/api/v1/keys", service.request(outside).request())
            .assertStatus(200));
  }

  private static After after(TestService service, Before before) {
    Enrolled lost = service.enroll();
    revoke(service, lost);
    revoke(service, before.retired());
    Calls.compromise(service, before.stolen().keyHash()).assertStatus(200);
    long outside = Ledgers.number(before.leftToAnotherCa());
    Calls.compromise(service, service.bean(Decisions.class).get(outside).keyHash().orElseThrow())
        .assertStatus(200);
    service.bean(OutsideRevocations.class).record("test", outside, List.of(), "Order 7");
    service
        .bean(Requesters.class)
        .disable(Actor.unlimited("test"), before.disabled().code().requester());
    Requesters requesters = service.bean(Requesters.class);
    service
        .bean(Ledger.class)
        .run(writer -> requesters.ensure(writer, NEW_WORKLOAD, "", Grant.NOTHING));
    requesters.disable(Actor.unlimited("test"), NEW_WORKLOAD);
    Accounts accounts = service.bean(Accounts.class);
    accounts.removeToken("test", "leaver");
    accounts.setDisabled("test", "leaver", true);
    accounts.setDisabled("test", "returner", true);
    accounts.setDisabled("test", "returner", false);
    accounts.setPassword("test", "returner", NEW_PASSWORD);
    Prover.Result ticketed = service.request(before.code());
    // A clock that was ahead leaves a number that the time will not reach soon.
    service.clock().advance(Duration.ofHours(3));
    X509CRL crl = Calls.crl(service);
    service.clock().reset();
    return new After(lost, ticketed, accounts.newToken("test", "returner"), crl);
  }

  private static void assertSafe(TestService service, Before before, After after)
      throws IOException {
    X509CRL crl = Calls.crl(service);
    assertThat(number(crl)).isGreaterThan(number(after.crl()));
    assertThat(crl.getRevokedCertificates())
        .hasSize(3)
        .isEqualTo(after.crl().getRevokedCertificates());
    assertThat(Calls.status(service, after.lost()).path("status").asString()).isEqualTo("revoked");
    assertThat(service.bean(KeyHistory.class).isCompromised(before.stolen().keyHash())).isTrue();
    assertThat(service.bean(Requesters.class).get(before.disabled().code().requester()).disabled())
        .isTrue();
    assertThat(service.bean(Requesters.class).get(NEW_WORKLOAD).disabled()).isTrue();

    long outside = Ledgers.number(before.leftToAnotherCa());
    assertThat(service.bean(Decisions.class).get(outside).revocationOwed()).isFalse();
    assertThat(service.bean(RevocationHistory.class).recorded(outside).orElseThrow().reason())
        .isEqualTo("Order 7");

    Client holder = service.as(before.code());
    Calls.enroll(holder, before.ticketed()).assertProblem(422, "ticket-ended");
    Calls.enroll(holder, after.ticketed()).assertProblem(422, "ticket-ended");
    Calls.ticket(holder, service.prover(before.code().name())).assertProblem(403, "code-expired");

    Accounts accounts = service.bean(Accounts.class);
    assertThat(accounts.find("leaver").orElseThrow().disabled()).isTrue();
    assertThat(accounts.get("leaver").hasToken()).isFalse();
    assertThat(accounts.hasPassword("returner", NEW_PASSWORD)).isTrue();
    service.as(before.token()).get("/api/v1/ledger").assertStatus(401);
    service.as(after.token()).get("/api/v1/ledger").assertStatus(200);

    service.enroll();
    Ledgers.assertSound(service);
    assertThat(
            TableComparison.of(
                    service.bean(Transactions.class),
                    new Seals(service.bean(JdbcClient.class), service.bean(StorageKey.class)),
                    service.bean(Projection.class))
                .differences())
        .isEmpty();
  }

  static void revoke(TestService service, Enrolled enrolled) {
    String serial = enrolled.certificate().getSerialNumber().toString(16);
    Calls.revoke(
            service.admin(), new Json().put("serial", serial).put("reason", "cessationOfOperation"))
        .assertStatus(200);
  }

  /** A copy of the backup, with another folder's checkpoint file and the files named after it. */
  static Path copy(Path backup, Path live) throws IOException {
    Path folder = TestService.newFolder();
    FileSystemUtils.copyRecursively(backup, folder);
    try (DirectoryStream<Path> files = Files.newDirectoryStream(live, CHECKPOINTS + "*")) {
      for (Path file : files) {
        Files.copy(file, folder.resolve(file.getFileName()), StandardCopyOption.REPLACE_EXISTING);
      }
    }
    return folder;
  }

  /** The setting that a refused start asks for. */
  static String word(Path folder, String reason, String... settings) {
    Throwable refusal =
        NestedExceptionUtils.getMostSpecificCause(
            catchThrowable(() -> TestService.startIn(folder, settings).close()));
    assertThat(refusal).hasMessageContainingAll(reason, " --kegver.ledger.accept-restore=");
    return refusal.getMessage().replaceFirst(".* --", "");
  }

  private static BigInteger number(X509CRL crl) {
    return ASN1Integer.getInstance(
            ASN1OctetString.getInstance(crl.getExtensionValue("2.5.29.20")).getOctets())
        .getValue();
  }
}
