package org.kegver.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.security.KeyFactory;
import java.security.PublicKey;
import java.security.spec.X509EncodedKeySpec;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import org.bouncycastle.pkcs.PKCS10CertificationRequest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.kegver.TestCa;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.sibling.pkix.PlainRequests;
import org.kegver.sibling.pkix.Request;
import org.kegver.tests.Programs.Result;

/** Keys that the service verifies, and a CA that knows nothing of KEGVER certifies. */
@Tag("slow")
class AnyCaTest extends ClientFixture {
  private static final String REQUEST =
      "request --key-type ec-p256 --key-out key.pem --out request.pem --plain-out plain.csr --max-wait 0";

  @Test
  void certbotRenewsOneCsrAtPebble() throws Exception {
    try (Pebble pebble = new Pebble(folder);
        Server alone =
            Server.start(file("data"), "--kegver.ca.issuer=none", "--kegver.policy.mode=audit")) {
      assertThat(alone.out()).contains("issues no certificates").doesNotContain("CRL");
      assertThat(list("data")).noneMatch(name -> name.startsWith("ca"));
      assertThat(alone.admin("/actuator/health").statusCode()).isEqualTo(200);
      assertThat(alone.admin("/.well-known/est/cacerts").body()).contains("no-issuer");
      Files.writeString(file("code.txt"), alone.code(NAME, 1));
      String asHost = " --code-file code.txt --ca-file data/tls.pem --ca " + alone.url();
      assertThat(kegver("enroll --out out" + asHost).assertStatus(1).err())
          .contains("issues no certificates");
      assertThat(alone.admin("/api/v1/ledger").body()).doesNotContain("binding");

      kegver(REQUEST + asHost).assertStatus(0);
      assertThat(Files.size(file("plain.csr"))).isLessThan(700);
      pebble.certify("plain.csr", "first");
      pebble.certify("plain.csr", "second");
      assertThat(kegver("hand-back first-fullchain.pem" + asHost).assertStatus(0).out())
          .contains("1 added");
      String asAdmin =
          " --token-file data/admin-token.txt --ca-file data/tls.pem --ca " + alone.url();
      assertThat(kegver("hand-back first.pem second.pem" + asAdmin).assertStatus(0).out())
          .contains("1 added, 1 known");

      String pins = " --params data/params.pem --ca-cert first-chain.pem";
      assertThat(kegver("verify --cert second.pem request.pem" + pins).assertStatus(0).out())
          .contains("no Receipt");
      Files.copy(
          file("request.pem"), Files.createDirectory(file("archive")).resolve("request.pem"));
      assertThat(
              kegver("audit --allow-no-receipt --archive archive first.pem second.pem" + pins)
                  .assertStatus(0)
                  .out())
          .contains("with no Receipt: 2");
      LocalDate today = LocalDate.now(ZoneOffset.UTC);
      kegver("ledger pack --out pack.zip --from " + today.minusDays(1) + " --to " + today + asAdmin)
          .assertStatus(0);
      assertThat(
              kegver(
                      "audit --pack pack.zip --ledger-key data/ledger.pem first.pem second.pem"
                          + pins)
                  .assertStatus(0)
                  .out())
          .contains("no Receipt");
      kegver("ledger verify" + asAdmin).assertStatus(0);
    }
  }

  @Test
  void aLostAnswerIsFinishedFromTheFilesWithTheSpentCode() throws Exception {
    relay.next(
        "keys",
        call -> {
          call.forward();
          call.answer(503, "");
        });
    assertThat(asHost(REQUEST).assertStatus(3).err()).contains("run the same command again");
    assertThat(file("plain.csr")).doesNotExist();
    String key = text("key.pem");
    asHost(REQUEST + " --san other.kegver.test").assertStatus(2);
    asHost(REQUEST).assertStatus(0);
    assertThat(text("key.pem")).isEqualTo(key);
    assertThat(relay.bodies("tickets")).hasSize(1);
    PlainRequests.check(request("plain.csr"), request("request.pem"));
    assertThat(asHost(REQUEST).assertStatus(2).err()).contains("plain.csr");
    assertThat(asHost("request --key-out k2 --out r2 --plain-out p2").assertStatus(1).err())
        .contains("used");
  }

  @Test
  void aForgeryKeepsNoCertificateOutAndAMarkReachesAll() throws Exception {
    asHost(REQUEST).assertStatus(0);
    String serial = certify("real.pem", "CN=" + NAME, 0);
    certify("forged.pem", "CN=" + NAME, 300);
    certify("bank.pem", "CN=bank.example.org", 0);
    assertThat(asHost("hand-back bank.pem").assertStatus(1).out())
        .contains("a name that", "bank.example.org");
    asHost("hand-back forged.pem real.pem").assertStatus(0);

    Files.writeString(file("code.txt"), server.code(NAME, 1));
    assertThat(asHost("hand-back real.pem").assertStatus(1).out()).contains("no such key");
    String hash =
        Certificate.readAll(Files.readAllBytes(file("forged.pem"))).get(0).encoded().sha256().hex();
    assertThat(server.admin("/api/v1/ca/status/" + hash).statusCode()).isEqualTo(404);

    assertThat(
            kegver(
                    "revoke",
                    server.asAdmin("--json", "--serial", serial, "--reason", "keyCompromise"))
                .assertStatus(3)
                .out())
        .contains("\"owed\":2", "\"elsewhere\":1", serial);
    certify("late.pem", "CN=" + NAME, 1);
    assertThat(kegver("hand-back late.pem", server.asAdmin()).assertStatus(1).out())
        .contains("compromised");
  }

  @Test
  void aHandedBackCertificateIsRefusedInTlsForGood() throws Exception {
    asHost(REQUEST).assertStatus(0);
    certify("real.pem", "CN=" + NAME, 0);
    asHost("hand-back real.pem").assertStatus(0);

    String line =
        "hand-back real.pem --client-cert real.pem --client-key key.pem --ca-file tls.pem";
    assertThat(kegver(line, "--ca", server.url()).assertStatus(1).err())
        .contains("refused the client certificate", "kegver.tls.client-cas");
  }

  private String certify(String name, String subject, int inDays) throws Exception {
    PublicKey key =
        KeyFactory.getInstance("EC")
            .generatePublic(
                new X509EncodedKeySpec(
                    new PKCS10CertificationRequest(request("plain.csr").encoded().toArray())
                        .getSubjectPublicKeyInfo()
                        .getEncoded()));
    Files.writeString(
        file(name),
        TestCa.outsideCertificatePem(key, subject, Instant.now().plus(Duration.ofDays(inDays))));
    return Certificate.readAll(Files.readAllBytes(file(name))).get(0).serialHex();
  }

  private Request request(String name) throws Exception {
    return Request.read(Files.readAllBytes(file(name)));
  }

  private Result asHost(String line) {
    return kegver(line + " --code-file code.txt --ca-file tls.pem --ca " + relay.url());
  }
}
