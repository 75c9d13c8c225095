package org.kegver;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;
import static org.kegver.Expect.assertRefused;
import static org.kegver.Expect.assertVerdict;
import static org.kegver.sibling.format.DerWriter.integer;
import static org.kegver.sibling.format.DerWriter.octets;

import java.security.PublicKey;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.format.DerWriter;
import org.kegver.sibling.pkix.Extensions;

class AuditTest {
  private static final byte[] REQUEST = Forger.EC_ONLINE.request().toArray();
  private static final PublicKey KEY = Forger.EC_ONLINE.key().pair().getPublic();
  private static final Bytes RECEIPT =
      Bytes.of(TestCa.verifier().verify(REQUEST).receipt().orElseThrow().encoded());
  private static final String CERTIFICATE = TestCa.certificatePem(KEY, RECEIPT.toArray());
  private static final String CA = TestCa.caCertificatePem();
  private static final Verifier YEARS_LATER =
      TestCa.auditor().withClock(Clock.offset(Vectors.CLOCK, Duration.ofDays(1000)));

  @Test
  void verifiesAtTheReceiptsTime() {
    Report report = audit(YEARS_LATER, CERTIFICATE);

    assertVerdict(YEARS_LATER.verify(REQUEST), Verdict.TICKET_NOT_CURRENT);
    assertVerdict(report, Verdict.OK);
    assertThat(report.verifiedAt()).isEqualTo(Vectors.TIME);
    assertThat(report.notProved()).noneMatch(text -> text.contains("exact subject"));
  }

  @Test
  void noCertificatePassesWithoutTheCasOwn() {
    Report report = audit(TestCa.verifier(), CERTIFICATE + CA);

    assertVerdict(report, Verdict.ISSUER_NOT_CHECKED, "--ca-cert");
    assertThat(report.receipt()).isEmpty();
  }

  @Test
  void givenTimeWinsOverTheReceipts() {
    assertVerdict(audit(YEARS_LATER.at(Instant.EPOCH), CERTIFICATE), Verdict.PARAMETERS_NOT_VALID);
  }

  @Test
  void checksTheSignatureGivenTheCasCertificateAmongOthers() {
    Report report = audit(YEARS_LATER.withIssuers((CERTIFICATE + CA).getBytes(UTF_8)), CERTIFICATE);

    assertThat(report.proved()).anyMatch(text -> text.contains("signed by the CA"));
    assertThat(report.notProved()).noneMatch(text -> text.contains("signature was not checked"));
  }

  @Test
  void findsTheCertificateInAChainOfAnyOrder() {
    assertVerdict(audit(YEARS_LATER, CERTIFICATE + CA), Verdict.OK);
    assertVerdict(audit(YEARS_LATER, CA + CERTIFICATE), Verdict.OK);
  }

  @Test
  void certificateWithoutAReceiptIsAuditedAtTheTicketsTime() {
    String plain = TestCa.outsideCertificatePem(KEY, TestCa.SUBJECT, Vectors.TIME);

    assertThat(Receipt.ofCertificate(plain.getBytes(UTF_8))).isEmpty();
    assertVerdict(audit(YEARS_LATER, plain), Verdict.OK);
    assertVerdict(
        audit(YEARS_LATER.at(Vectors.TIME.plus(Duration.ofDays(1000))), plain),
        Verdict.TICKET_NOT_CURRENT);
    assertVerdict(audit(YEARS_LATER, TestCa.certificatePem(KEY)), Verdict.CERTIFICATE_MISMATCH);
    assertThat(audit(TestCa.auditor(), plain).notProved())
        .anyMatch(text -> text.contains("has no Receipt"));
  }

  @Test
  void aSanThatRepeatsTheRequestsCommonNameIsNoOtherName() {
    Prover.Result result =
        TestCa.prover(KeyType.EC_P256).withNames("other.example.org").proveOffline();
    Report report =
        YEARS_LATER.audit(result.request(), TestCa.certificatePem(result).getBytes(UTF_8));

    assertVerdict(report, Verdict.OK);
    assertThat(report.notProved()).noneMatch(text -> text.contains("exact subject"));
  }

  @Test
  void receiptCopiedIntoTheCertificateOfAnotherKey() {
    String other = TestCa.certificatePem(Forger.EC.key().pair().getPublic(), RECEIPT.toArray());

    assertVerdict(audit(YEARS_LATER, other), Verdict.CERTIFICATE_MISMATCH, "another key");
    assertVerdict(audit(YEARS_LATER, CA + other), Verdict.CERTIFICATE_MISMATCH, "another key");
  }

  static Stream<Arguments> falseReceipts() {
    return Stream.of(
        arguments("other parameters", Edits.change(RECEIPT, "1", Edits::flipLastBit)),
        arguments("another transcript", Edits.change(RECEIPT, "2", Edits::flipLastBit)),
        arguments("whether there was a ticket", Edits.replace(RECEIPT, "3", DerWriter.bool(false))),
        arguments("its version is 2", Edits.replace(RECEIPT, "0", integer(2))),
        arguments("31 bytes", Edits.change(RECEIPT, "1", Edits::dropLastByte)),
        arguments("31 bytes", Edits.change(RECEIPT, "2", Edits::dropLastByte)),
        arguments("a boolean is not in DER", Edits.change(RECEIPT, "3", Edits::flipLastBit)),
        arguments("a field too many", Edits.append(RECEIPT, "", integer(0))));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("falseReceipts")
  void receiptWithOneFalseField(String reason, Bytes receipt) {
    assertVerdict(
        audit(TestCa.verifier(), TestCa.certificatePem(KEY, receipt.toArray())),
        Verdict.CERTIFICATE_MISMATCH,
        reason);
  }

  @Test
  void secondReceipt() {
    Bytes second = new Extensions.Extension(Receipt.OID, false, RECEIPT).encode();
    byte[] certificate = Edits.append(Edits.der(CERTIFICATE), "0.7.0", second).toArray();

    assertVerdict(
        TestCa.verifier().audit(REQUEST, certificate),
        Verdict.CERTIFICATE_MISMATCH,
        "more than one Receipt");
  }

  @Test
  void receiptRedatedWithoutTheCasKey() {
    Bytes redated = Edits.replace(RECEIPT, "4", DerWriter.time(Vectors.TIME.plusSeconds(1)));
    byte[] forged = Edits.replace(Edits.der(CERTIFICATE), "0.7.0.1.1", octets(redated)).toArray();

    assertVerdict(TestCa.verifier().audit(REQUEST, forged), Verdict.ISSUER_NOT_CHECKED);
    assertVerdict(
        YEARS_LATER.withIssuers(CA.getBytes(UTF_8)).audit(REQUEST, forged),
        Verdict.CERTIFICATE_MISMATCH,
        "not signed by the CA");
  }

  @Test
  void certificateOfAnotherCa() {
    Verifier verifier = YEARS_LATER.withIssuers(TestCa.sample("certificate.pem"));

    assertVerdict(
        audit(verifier, CERTIFICATE + CA), Verdict.CERTIFICATE_MISMATCH, "not signed by the CA");
  }

  @Test
  void requestInPlaceOfACertificateIsTheAuditorsError() {
    assertRefused(() -> YEARS_LATER.audit(REQUEST, REQUEST), "this is a certificate request");
    assertRefused(() -> YEARS_LATER.withIssuers(REQUEST), "this is a certificate request");
  }

  private static Report audit(Verifier verifier, String certificates) {
    return verifier.audit(REQUEST, certificates.getBytes(UTF_8));
  }
}
