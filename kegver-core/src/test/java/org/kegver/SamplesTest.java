package org.kegver;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.kegver.Expect.assertVerdict;

import java.security.KeyFactory;
import java.security.Signature;
import java.security.spec.PKCS8EncodedKeySpec;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.kegver.internal.codec.TrapdoorFields;
import org.kegver.internal.proof.TicketKey;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.proof.FramedHash;
import org.kegver.sibling.proof.FujisakiOkamoto;
import org.kegver.sibling.proof.Trapdoor;

/** Files that an earlier release wrote must keep their meaning. */
class SamplesTest {
  private static final String FINGERPRINT =
      "882acf55e4a00c7ef7c1e94302bbe18b2b008bf5a3f4168dd6e5f3bb01c70699";
  private static final String BINDING =
      "b99ea19f232de21efc54285f0d225bbf5c2524cda4a3d5f10e9346c074b2d5db";
  private static final String RSA_KEY =
      "ca51303e19a2eed9458018d0135406f661ae3c7aed53da301920951e21f383a6";
  private static final String EC_KEY =
      "67a937b61f4a61cc57b35cc15963099c3baefa444fe963f2d139e2f231286380";
  private static final String TRANSCRIPT =
      "664211c6b55dd13a261db0d140081864dbd320a7654ab4684b5773ac1fd5be85";
  private static final Instant ISSUED = Instant.parse("2026-06-01T12:00:00Z");

  @Test
  void parameters() {
    Parameters parameters = TestCa.parameters();

    assertThat(parameters.fingerprint()).isEqualTo(FINGERPRINT);
    assertThat(parameters.name()).isEqualTo("Example Test CA");
    assertThat(parameters.notBefore()).isEqualTo("2026-01-01T00:00:00Z");
    assertThat(parameters.notAfter()).isEqualTo("2125-12-08T00:00:00Z");
    assertThat(parameters.groupBits()).isEqualTo(2048);
    assertThat(parameters.windowFactor()).isEqualTo(57);
    assertThat(parameters.pem()).isEqualTo(TestCa.paramsPem());
  }

  @Test
  void trapdoorOpensTheParameters() throws Exception {
    Bytes der = Edits.der(TestCa.sample("trapdoor.pem"));
    TrapdoorFields value = TrapdoorFields.decode(der);
    Trapdoor trapdoor = value.trapdoor();
    FujisakiOkamoto group = TestCa.parameters().group();

    assertThat(value.parameters().hex()).isEqualTo(FINGERPRINT);
    assertThat(trapdoor.p().multiply(trapdoor.q())).isEqualTo(group.modulus());
    assertThat(trapdoor.logarithms().stream().map(a -> group.h().modPow(a, group.modulus())))
        .isEqualTo(group.generators());
    assertThat(value.encoded()).isEqualTo(der);
  }

  @Test
  void ticketKeyIsAnOrdinaryEd25519KeyThatSignedTheTicket() throws Exception {
    Bytes der = Edits.der(TestCa.ticketKeyPem());
    Ticket ticket = Ticket.read(TestCa.sample("ticket.pem"));
    Signature signer = Signature.getInstance("Ed25519");
    signer.initSign(
        KeyFactory.getInstance("Ed25519").generatePrivate(new PKCS8EncodedKeySpec(der.toArray())));
    signer.update(FramedHash.label("ticket").add(ticket.body()).frame().toArray());

    assertThat(signer.sign()).isEqualTo(ticket.value().signature().toArray());
    assertThat(TicketKey.decode(der).encoded()).isEqualTo(der);
  }

  @Test
  void ticketRequest() {
    Ticket.Request request = Ticket.Request.read(TestCa.sample("ticket-request.pem"));

    assertThat(request.parametersFingerprint()).isEqualTo(FINGERPRINT);
    assertThat(request.keyType()).isEqualTo(KeyType.RSA_2048);
    assertThat(request.subject()).isEqualTo("CN=www.example.org");
    assertThat(request.names()).containsExactly("DNS:www.example.org");
    assertThat(request.binding()).isEqualTo(BINDING);
    assertThat(request.pem().getBytes(UTF_8)).isEqualTo(TestCa.sample("ticket-request.pem"));
  }

  @Test
  void ticket() {
    Ticket ticket = Ticket.read(TestCa.sample("ticket.pem"));

    assertThat(ticket.binding()).isEqualTo(BINDING);
    assertThat(ticket.issuedAt()).isEqualTo(ISSUED);
    assertThat(ticket.attempt()).isEqualTo(2);
    assertThat(ticket.isSignedFor(TestCa.parameters())).isTrue();
    assertThat(ticket.isSignedFor(Vectors.parameters())).isFalse();
    assertThat(ticket.pem().getBytes(UTF_8)).isEqualTo(TestCa.sample("ticket.pem"));
  }

  @Test
  void plainStateGivesTheRecordedKey() {
    assertThat(resume("state.pem", null, "ticket.pem").keyHash()).contains(RSA_KEY);
  }

  @Test
  void stateUnderAPasswordGivesTheRecordedKey() {
    assertThat(resume("state-encrypted.pem", "pässwörd".toCharArray(), "ticket-ec.pem").keyHash())
        .contains(EC_KEY);
  }

  @Test
  void onlineRequest() {
    Report report = TestCa.verifier().at(ISSUED).verify(TestCa.sample("request.csr"));

    assertVerdict(report, Verdict.OK);
    assertThat(report.keyHash()).contains(RSA_KEY);
    assertThat(report.transcriptHash()).contains(TRANSCRIPT);
    assertThat(report.attempt()).contains(2);
  }

  @Test
  void certificateWithAReceipt() {
    byte[] certificate = TestCa.sample("certificate.pem");
    Receipt receipt = Receipt.ofCertificate(certificate).orElseThrow();
    Report report =
        TestCa.verifier()
            .withIssuers(TestCa.sample("ca.pem"))
            .audit(TestCa.sample("request.csr"), certificate);

    assertThat(receipt.parametersFingerprint()).isEqualTo(FINGERPRINT);
    assertThat(receipt.transcriptHash()).isEqualTo(TRANSCRIPT);
    assertThat(receipt.online()).isTrue();
    assertThat(receipt.verifiedAt()).isEqualTo(ISSUED.plusSeconds(60));
    assertThat(Edits.der(certificate).hex()).contains(Bytes.of(receipt.encoded()).hex());
    assertThat(report.receipt()).as(report.reason()).contains(receipt);
  }

  private static Report resume(String state, char[] password, String ticket) {
    return TestCa.prover(KeyType.EC_P384)
        .resume(TestCa.sample(state), password, seed -> true)
        .finish(Ticket.read(TestCa.sample(ticket)))
        .report();
  }
}
