package org.kegver.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.kegver.KeyType;
import org.kegver.Prover;
import org.kegver.TestCa;

/** {@code verify --cert}, on a request whose ticket ran out months ago. */
class VerifyCertificateTest extends CommandFixture {
  private static final String WITHOUT_CA = VERIFY + " request.csr --cert certificate.pem";
  private static final String AUDIT = WITHOUT_CA + " --ca-cert ca.pem";

  @BeforeEach
  void openTheArchive() throws IOException {
    samples("request.csr", "certificate.pem", "ca.pem");
  }

  @Test
  void verifiesAtTheReceiptsTimeUnlessAnotherIsGiven() {
    assertThat(kegver(AUDIT + " --json").assertStatus(0).field("verifiedAt"))
        .isEqualTo("2026-06-01T12:01:00Z");
    assertThat(kegver(AUDIT + " --json --at 2026-12-25").field("verdict"))
        .isEqualTo("ticket-not-current");
    assertThat(kegver(VERIFY + " --json request.csr").field("verdict"))
        .isEqualTo("ticket-not-current");
  }

  @Test
  void noCertificatePassesUnlessItsSignatureWasChecked() {
    Run run = kegver(WITHOUT_CA + " --json").assertStatus(1);

    assertThat(run.field("verdict")).isEqualTo("issuer-not-checked");
    assertThat(run.field("certificateSignatureChecked")).isEqualTo("false");
    kegver(WITHOUT_CA.replace("verify", "inspect")).assertStatus(1);
    kegver("inspect request.csr --cert certificate.pem --ca-cert ca.pem")
        .assertRefused("--params is missing");
  }

  @Test
  void aNameThatTheRequestLacksIsAMismatch() throws IOException {
    Prover.Result ours = TestCa.offline(KeyType.EC_P256);
    write("request.csr", ours.request());
    write("ca.pem", TestCa.caCertificatePem());
    write("certificate.pem", TestCa.certificatePem(ours, "CN=bank.test"));

    assertThat(kegver(AUDIT).assertStatus(1).prose()).contains("certificate-mismatch", "bank.test");
    kegver(AUDIT.replace("verify", "inspect")).assertStatus(1);
  }

  @Test
  void checksTheSignatureWithTheCasCertificate() {
    assertThat(kegver(AUDIT).assertStatus(0).prose())
        .contains("signed by the CA whose certificate was given")
        .doesNotContain("not checked");
    assertThat(kegver(AUDIT + " --json").field("certificateSignatureChecked")).isEqualTo("true");
  }

  @Test
  void anotherIssuerIsAMismatch() {
    assertThat(kegver(WITHOUT_CA + " --ca-cert certificate.pem").assertStatus(1).prose())
        .contains("certificate-mismatch", "not signed by");
  }

  @Test
  void anotherKeyOrAnotherTranscriptsReceiptIsAMismatch() throws IOException {
    Prover.Result ours = TestCa.offline(KeyType.EC_P256);
    Prover.Result other = TestCa.offline(KeyType.EC_P384);
    byte[] receipt = other.report().receipt().orElseThrow().encoded();
    write("request.csr", ours.request());

    write("certificate.pem", TestCa.certificatePem(other));
    assertThat(kegver(AUDIT).assertStatus(1).prose())
        .contains("certificate-mismatch", "another key");
    write("certificate.pem", TestCa.certificatePem(ours.keyPair().getPublic(), receipt));
    assertThat(kegver(AUDIT).assertStatus(1).prose()).contains("another transcript");
  }

  @Test
  void withoutAReceiptItVerifiesNowAndSaysSo() throws IOException {
    Prover.Result ours = TestCa.offline(KeyType.EC_P256);
    write("request.csr", ours.request());
    write("ca.pem", TestCa.caCertificatePem());
    write("certificate.pem", TestCa.certificatePem(ours.keyPair().getPublic()));

    assertThat(kegver(AUDIT).assertStatus(0).prose()).contains("as of " + now, "has no Receipt");
  }

  @Test
  void theCasCertificateAloneWouldCheckNothing() {
    kegver(VERIFY + " --ca-cert ca.pem request.csr").assertRefused("give both");
  }
}
