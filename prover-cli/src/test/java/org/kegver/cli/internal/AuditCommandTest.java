package org.kegver.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.security.PublicKey;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.kegver.Edits;
import org.kegver.KeyType;
import org.kegver.Prover;
import org.kegver.Seeded;
import org.kegver.TestCa;
import org.kegver.Vectors;
import org.kegver.cli.internal.verify.TimeConverter;
import org.kegver.protocols.internal.sharedkey.run.Run;

class AuditCommandTest extends CommandFixture {
  private static final String WITHOUT_CA = "audit --params params.pem --archive archive ";
  private static final String AUDIT = WITHOUT_CA + "--ca-cert ca.pem ";
  private static final Prover.Result ONLINE = TestCa.online(KeyType.EC_P256, Vectors.TIME, 1);
  private static final Prover.Result OFFLINE = TestCa.offline(KeyType.EC_P256);
  private static final PublicKey STRANGER = Seeded.keyPair("EC", 256, "stranger").getPublic();

  @BeforeEach
  void enroll() throws IOException {
    byte[] borrowed = ONLINE.report().receipt().orElseThrow().encoded();
    now = Vectors.TIME.plus(Duration.ofDays(3650));
    write("archive/a/online.pem", ONLINE.requestPem());
    write("archive/offline.der", OFFLINE.request());
    write("ca.pem", TestCa.caCertificatePem());
    write("good.pem", TestCa.certificatePem(ONLINE) + TestCa.certificatePem(OFFLINE));
    write(
        "bad.pem",
        TestCa.certificatePem(STRANGER)
            + TestCa.certificatePem(STRANGER, borrowed)
            + TestCa.certificatePem(OFFLINE.keyPair().getPublic(), borrowed)
            + TestCa.certificatePem(OFFLINE.keyPair().getPublic()));
  }

  @Test
  void goodEvidenceIsCountedAndListedOnlyIfAsked() {
    assertThat(kegver(AUDIT + "good.pem").assertStatus(0).out())
        .startsWith(
            "2 certificates audited: 0 without good evidence, 1 verified online, 1 verified offline.")
        .doesNotContain("give --ca-cert");
    assertThat(kegver(AUDIT + "--all good.pem").assertStatus(0).out())
        .contains("ok (online): serial ", "ok (offline): serial ");
  }

  @Test
  void nothingPassesWithoutTheCasCertificate() throws IOException {
    write("own.pem", TestCa.certificatePem(ONLINE.keyPair(), ONLINE, TestCa.SUBJECT));

    Run run = kegver(WITHOUT_CA + "--json good.pem own.pem").assertStatus(1);

    assertThat(run.column("status"))
        .containsExactly("issuer-not-checked", "issuer-not-checked", "certificate-mismatch");
    assertThat(run.err()).contains("give --ca-cert");
  }

  @Test
  void aNameThatTheRequestLacksIsListed() throws IOException {
    write("bank.pem", TestCa.certificatePem(ONLINE, "CN=bank.test"));

    assertThat(kegver(AUDIT + "bank.pem").assertStatus(1).prose())
        .contains("certificate-mismatch", "\"CN=bank.test\", which the request lacks");
  }

  @Test
  void aMissingReceiptPassesOnlyIfTheAuditorAllowsIt() throws IOException {
    PublicKey key = ONLINE.keyPair().getPublic();
    write(
        "renewed.pem",
        TestCa.outsideCertificatePem(key, TestCa.SUBJECT, Vectors.TIME.plus(Duration.ofDays(730))));
    write(
        "late.pem",
        TestCa.outsideCertificatePem(key, TestCa.SUBJECT, Vectors.TIME.plus(Duration.ofDays(731))));
    write("first.pem", TestCa.outsideCertificatePem(key, TestCa.SUBJECT, Vectors.TIME));

    assertThat(kegver(AUDIT + "first.pem").assertStatus(1).prose())
        .contains("no-receipt (online)", "give --allow-no-receipt");
    kegver(AUDIT + "renewed.pem").assertStatus(1);
    assertThat(kegver(AUDIT + "--allow-no-receipt first.pem renewed.pem").assertStatus(0).out())
        .contains("with no Receipt: 2.");
    assertThat(kegver(AUDIT + "--allow-no-receipt late.pem").assertStatus(1).prose())
        .contains("more than 730 days");
  }

  @Test
  void text() {
    assertThat(kegver(AUDIT + "good.pem bad.pem").assertStatus(1).prose())
        .startsWith("no-request: serial ")
        .contains(TestCa.SUBJECT, "the Receipt is forged", "6 certificates audited: 4 without");
  }

  @Test
  void aCertificateWithoutSubjectIsShownByItsName() throws IOException {
    write("bare.pem", TestCa.certificateWithoutSubject(STRANGER));

    assertThat(kegver(AUDIT + "bare.pem").assertStatus(1).out()).contains("Z, DNS:" + TestCa.NAME);
  }

  @Test
  void json() {
    Run run = kegver(AUDIT + "--json good.pem bad.pem").assertStatus(1);

    assertThat(run.column("status"))
        .containsExactly("no-request", "no-request", "certificate-mismatch", "no-receipt");
    assertThat(run.column("file")).containsOnly("bad.pem");
    assertThat(run.column("notBefore")).containsOnly("2026-01-01T00:00:00Z");
    assertThat(run.column("keyHash")).endsWith(OFFLINE.report().keyHash().orElseThrow());
    assertThat(run.column("request").get(3)).endsWith("offline.der");
    assertThat(run.err()).contains("6 certificates audited");
  }

  @Test
  void csv() {
    String header =
        "status,serial,subject,issuer,notBefore,keyHash,mode,namesDiffer,reason,request,file,line";
    List<String> rows = kegver(AUDIT + "--csv bad.pem").assertStatus(1).out().lines().toList();

    assertThat(rows).hasSize(5).allMatch(row -> row.matches("(\"[^\"]*\",){11}\"[^\"]*\""));
    assertThat(rows.get(0).replace("\"", "")).isEqualTo(header);
    assertThat(rows.get(1)).startsWith("\"no-request\",").endsWith(",\"\",\"bad.pem\",\"1\"");
    assertThat(kegver(AUDIT + "--csv good.pem").assertStatus(0).out())
        .isEqualTo(rows.get(0) + "\r\n");
  }

  @ParameterizedTest
  @CsvSource({
    "--from 2026-01-01 --to 2026-01-01, true",
    "--to 2026-01-01T01:00:00+01:00, true",
    "--from 2026-01-01T00:00:01Z, false",
    "--to 2025-12-31, false"
  })
  void bothEndsOfThePeriodAreInIt(String period, boolean inside) {
    assertThat(kegver(AUDIT + period + " bad.pem").assertStatus(inside ? 1 : 0).out())
        .contains(inside ? "4 certificates audited" : "Outside the period, and not audited: 4");
  }

  @Test
  void aDateEndsWithItsLastSecond() {
    assertThat(new TimeConverter.End().convert("2026-12-31")).isEqualTo("2026-12-31T23:59:59Z");
  }

  @Test
  void thePolicyAndTheIssuerAreChecked() throws IOException {
    samples("certificate.pem");

    assertThat(kegver(AUDIT + "--json --require-ticket good.pem").assertStatus(1).field("status"))
        .isEqualTo("ticket-required");
    assertThat(kegver(WITHOUT_CA + "--json --ca-cert certificate.pem good.pem").column("status"))
        .containsExactly("certificate-mismatch", "certificate-mismatch");
  }

  @Test
  void aDamagedRequestIsNamedAndItsCertificateListed() throws IOException {
    write("archive/a/online.pem", ONLINE.requestPem().substring(0, 300));
    Run run = kegver(AUDIT + "--json good.pem").assertStatus(1);

    assertThat(run.field("status")).isEqualTo("no-request");
    assertThat(run.err()).contains("passed over in the archive", "online.pem", "cut short");
  }

  @Test
  void anUnreadablePartMakesTheAuditIncompleteWhateverThePeriod() throws IOException {
    write("cut.pem", TestCa.certificatePem(ONLINE).substring(0, 300));
    Run run = kegver(AUDIT + "--json --to 2020-01-01 cut.pem absent.pem good.pem").assertStatus(2);

    assertThat(run.column("status")).containsExactly("unreadable", "unreadable");
    assertThat(run.err()).contains("NOT COMPLETE: 2 parts");
  }

  @Test
  void anExportMayBeAFolderOrStandardInput() throws IOException {
    input = bytes("good.pem");
    write("issued/1.der", Edits.der(TestCa.certificatePem(ONLINE)).toArray());

    assertThat(kegver(AUDIT + "issued -").assertStatus(0).out()).startsWith("3 certificates");
  }

  @Test
  void wrongUsage() {
    kegver(AUDIT + "--json --csv good.pem").assertRefused("either --json or --csv");
    kegver(AUDIT + "--from 2027-01-01 --to 2026-01-01 good.pem").assertRefused("later than --to");
    kegver(AUDIT + "--from 01/02/2026 good.pem").assertRefused("--from", "not a time");
    kegver(AUDIT + "--archive absent good.pem").assertRefused("absent is not a folder");
    kegver("audit --archive archive good.pem").assertRefused("--params is missing");
  }
}
