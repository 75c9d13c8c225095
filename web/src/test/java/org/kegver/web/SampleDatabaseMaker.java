package org.kegver.web;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.kegver.Prover;
import org.kegver.evidence.sibling.ledger.LedgerAction;
import org.kegver.sibling.base.FormatException;
import org.kegver.web.TestService.Code;
import org.kegver.web.TestService.Enrolled;
import org.kegver.web.internal.data.Pki;
import org.kegver.web.internal.enroll.OutsideRevocations;
import org.kegver.web.internal.ledger.Backups;
import org.kegver.web.internal.ledger.Ledger;
import org.kegver.web.internal.ledger.Ledgers;
import org.kegver.web.internal.ledger.TableRebuild;
import org.kegver.web.internal.requester.Actor;
import org.kegver.web.internal.requester.Requesters;
import org.kegver.web.internal.security.Accounts;
import org.kegver.web.internal.security.Role;
import org.kegver.web.internal.workload.TestJwts;

/**
 * Writes target/data.zip and target/backup.zip, a sample for {@link SampleDatabaseTest}. Maven runs
 * it only when it is named. A released sample is never replaced: a new schema adds one.
 */
class SampleDatabaseMaker {
  static final String PASSWORD = "a password from after the backup";

  private static final String ISSUER = "kegver.jwt.issuers.k8s.";

  private final TestJwts cluster = TestJwts.withNewKey();

  @Test
  void make() throws IOException, SQLException, FormatException {
    Path live = TestService.newFolder();
    Files.writeString(live.resolve("jwks.json"), cluster.jwks());
    Path backup;
    try (TestService service =
        TestService.startIn(
            live,
            "kegver.policy.mode=if-present",
            "kegver.limits.refusals-per-day=1",
            ISSUER + "issuer=" + TestJwts.ISSUER,
            ISSUER + "audience=kegver",
            ISSUER + "profile=client",
            ISSUER + "names=" + TestJwts.NAMES,
            ISSUER + "jwks-file=jwks.json")) {
      enrollInEveryWay(service);
      Enrolled stolen = service.enroll(service.newCode("stolen.example.org", 1));
      Files.writeString(live.resolve("revoked.pem"), stolen.certificatePem());
      Files.writeString(live.resolve("revoked-key-hash.txt"), stolen.keyHash());
      backup = service.bean(Backups.class).make("admin").folder();

      Calls.compromise(service, stolen.keyHash()).assertStatus(200);
      RestoreTest.revoke(service, service.enroll());
      service.bean(Accounts.class).setPassword("admin", "team", PASSWORD);
    }

    Path folder = RestoreTest.copy(backup, live);
    try (TestService service =
        TestService.startIn(folder, RestoreTest.word(folder, "the database is behind"))) {
      Ledger ledger = service.bean(Ledger.class);
      ledger.run(writer -> writer.append(new LedgerAction.LoseCaKey("(start)", "0".repeat(32))));
      ledger.run(
          writer -> writer.append(new LedgerAction.StopIssuing("(comparison)", "A sample.")));
      TableRebuild.run(ledger, "(command line)");
      Enrolled kept = service.enroll(service.newCode("kept.example.org", 5));
      Files.writeString(folder.resolve("code.txt"), kept.code().secret());
      Files.writeString(folder.resolve("request.pem"), kept.result().requestPem());
      Files.writeString(folder.resolve("certificate.pem"), kept.certificatePem());
      Files.write(folder.resolve("renewal.der"), Calls.plain(kept));
      Files.writeString(folder.resolve("export.jsonl"), Ledgers.export(service));
    }
    zip(folder, "data.zip");
    zip(RestoreTest.copy(backup, live), "backup.zip");
  }

  private void enrollInEveryWay(TestService service) throws FormatException {
    Accounts accounts = service.bean(Accounts.class);
    accounts.createTeam(
        "admin", "team", List.of("**.team.test"), List.of("server"), "the team's first password");
    accounts.create("admin", "officer", Role.OFFICER, PASSWORD);
    accounts.newToken("admin", "officer");
    accounts.removeToken("admin", "officer");
    accounts.setDisabled("admin", "officer", true);
    accounts.setDisabled("admin", "officer", false);

    Client pod = service.as(cluster.sign(TestJwts.claims("api", "pod-1")));
    Calls.enroll(pod, TestService.request(pod, service.prover("api.pay.example.org")))
        .assertStatus(201);
    Calls.renew(service, service.enroll());

    Code plain = service.newCode("plain.example.org", 5);
    service
        .as(plain)
        .post(Calls.ENROLLMENTS, Calls.plain(Pki.newKeyPair(), plain.name()))
        .assertStatus(201);
    for (String name : List.of("refused.example.org", "refused-briefly.example.org")) {
      service
          .as(plain)
          .post(Calls.ENROLLMENTS, Calls.plain(Pki.newKeyPair(), name))
          .assertStatus(403);
    }
    service.bean(Requesters.class).resetAttempts(Actor.unlimited("admin"), plain.requester());
    service.bean(Requesters.class).disable(Actor.unlimited("admin"), plain.requester());

    Code outside = service.newCode();
    Prover.Result made = service.request(outside);
    long decision = Ledgers.number(service.as(outside).post("/api/v1/keys", made.request()));
    String serial = Ledgers.handBack(service, outside, made, 0);
    Calls.compromise(service, made.report().keyHash().orElseThrow()).assertStatus(200);
    service.bean(OutsideRevocations.class).record("admin", decision, List.of(serial), "Order 7");
  }

  private static void zip(Path folder, String name) throws IOException, SQLException {
    try (Connection db =
            DriverManager.getConnection("jdbc:h2:file:" + folder.resolve("ledger"), "", "");
        Statement statement = db.createStatement()) {
      statement.execute("shutdown compact");
    }
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(Path.of("target", name)));
        Stream<Path> files = Files.walk(folder)) {
      // The TLS certificate would expire.
      for (Path file :
          files
              .filter(Files::isRegularFile)
              .filter(file -> !file.getFileName().toString().startsWith("tls"))
              .sorted()
              .toList()) {
        zip.putNextEntry(new ZipEntry(folder.relativize(file).toString()));
        Files.copy(file, zip);
      }
    }
  }
}
