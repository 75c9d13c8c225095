package org.kegver;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.kegver.Expect.assertVerdict;

import java.util.ArrayList;
import java.util.List;
import org.bouncycastle.asn1.x509.Extension;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.pkix.AltName;

/** Which certificates a request is evidence for: their names, their powers and their signers. */
class CertificateNamesTest {
  private static final Prover.Result GOOD = TestCa.offline(KeyType.EC_P256);

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          CN=good.test,O=Good   | good.test a.test | O=Good,CN=good.test          | a.test good.test |
          CN=good.test,O=Good   | good.test a.test | O=Good                       | a.test           |
          CN=good.test          | good.test        | CN=good.test,O=CA,OU=IT,C=DE | good.test        |
          CN=Good.Test          |                  | CN=GOOD.test                 | good.test        |
          CN=192.0.2.1          |                  | CN=192.0.2.1                 | 192.0.2.1        |
          CN=2001:db8::1        |                  | CN=2001:db8::1               | 2001:db8:0::1    |
          CN=bücher.test        |                  | CN=bücher.test               | bücher.test      |
          O=Good                | good.test        | CN=good.test                 | good.test        |
          O=Good                | ::1              | CN=::1                       | ::1              |
          E=a@good.test         |                  | E=a@good.test                | a@good.test      |
          O=Good                | a@good.test      | E=a@GOOD.test                | a@good.test      |
          CN=good.test          | good.test        | CN=bank.test                 | good.test        | CN=bank.test
          CN=good.test          | good.test        | CN=good.test,CN=bank.test    | good.test        | CN=bank.test
          CN=good.test          | good.test        | CN=good.test+CN=bank.test    | good.test        | CN=bank.test
          O=bank.test           | good.test        | CN=bank.test                 | good.test        | CN=bank.test
          O=bank.test           | good.test        | O=bank.test                  | bank.test        | DNS:bank.test
          CN=good.test          | good.test        | CN=good.test                 | good.test b.test | DNS:b.test
          CN=good.test          | good.test        | CN=good.test                 | *.good.test      | DNS:*.good.test
          CN=good.test          | *.good.test      | CN=good.test                 | a.good.test      | DNS:a.good.test
          CN=good.test          |                  | CN=good.test                 | 192.0.2.1        | IP:192.0.2.1
          CN=good.test          | spiffe://t/a     | CN=good.test                 | spiffe://t/A     | URI:spiffe://t/A
          CN=good.test          | a@good.test      | CN=good.test                 | A@good.test      | email:A@good.test
          CN=good.test          | good.test        | CN=good.test,E=a@bank.test   | good.test        | emailAddress=a@bank.test
          CN=good.test          | good.test        | CN=good.test,UID=root        | good.test        | UID=root
          CN=d,serialNumber=1   |                  | CN=d,SERIALNUMBER=2          |                  | serialNumber=2
          """)
  void aCertificateMayHaveNoNameThatItsRequestLacks(
      String subject, String names, String issuedSubject, String issuedNames, String added)
      throws FormatException {
    Prover.Result made =
        Prover.of(TestCa.parameters())
            .withKeyType(KeyType.EC_P256)
            .withClock(Vectors.CLOCK)
            .withSubject(subject)
            .withNames(names == null ? new String[0] : names.split(" "))
            .proveOffline();
    String certificate = TestCa.certificatePem(made, issuedSubject, altNames(issuedNames));

    Report report = TestCa.auditor().audit(made.request(), certificate.getBytes(UTF_8));

    if (added == null) {
      assertVerdict(report, Verdict.OK);
    } else {
      assertVerdict(report, Verdict.CERTIFICATE_MISMATCH, '"' + added + '"');
    }
  }

  @Test
  void anAddedOrganisationIsNotProved() {
    assertThat(audit(TestCa.auditor(), TestCa.certificatePem(GOOD, "O=Added")).notProved())
        .anyMatch(text -> text.contains("exact subject"));
  }

  @Test
  void everyCertificateOfTheKeyInTheFileCounts() {
    String both = TestCa.certificatePem(GOOD) + TestCa.certificatePem(GOOD, "CN=bank.test");

    assertVerdict(audit(TestCa.auditor(), both), Verdict.CERTIFICATE_MISMATCH, "bank.test");
  }

  @ParameterizedTest
  @CsvSource({
    "3000, OK",
    "3003010100, OK",
    "30030101ff, CERTIFICATE_MISMATCH",
    "3003010101, CERTIFICATE_MISMATCH",
    "0500, CERTIFICATE_MISMATCH"
  })
  void aCertificateMayNotMakeTheKeyACa(String constraints, Verdict verdict) {
    Extension extension =
        new Extension(Extension.basicConstraints, true, Bytes.fromHex(constraints).toArray());

    assertVerdict(
        audit(TestCa.auditor(), TestCa.certificatePem(GOOD, TestCa.SUBJECT, extension)), verdict);
  }

  @Test
  void aCertificateMayNotHoldASecondKey() {
    Extension second =
        new Extension(
            Extension.subjectAltPublicKeyInfo, false, GOOD.keyPair().getPublic().getEncoded());

    assertVerdict(
        audit(TestCa.auditor(), TestCa.certificatePem(GOOD, TestCa.SUBJECT, second)),
        Verdict.CERTIFICATE_MISMATCH,
        "alternative key");
  }

  @Test
  void aSelfSignedCertificateNeverPasses() {
    String own = TestCa.certificatePem(GOOD.keyPair(), GOOD, TestCa.SUBJECT);
    Extension ca =
        new Extension(Extension.basicConstraints, true, Bytes.fromHex("30030101ff").toArray());
    String root = TestCa.certificatePem(GOOD.keyPair(), GOOD, "CN=Root", ca);

    assertVerdict(audit(TestCa.verifier(), own), Verdict.CERTIFICATE_MISMATCH, "self-signed");
    for (String issuers : List.of(TestCa.caCertificatePem(), own, root)) {
      assertVerdict(
          audit(TestCa.verifier().withIssuers(issuers.getBytes(UTF_8)), own),
          Verdict.CERTIFICATE_MISMATCH,
          "not signed by the CA");
    }
  }

  @Test
  void anotherHolderAmongTheCasCertificatesIsNoIssuer() {
    Prover.Result holder = TestCa.offline(KeyType.EC_P384);
    String bundle = TestCa.certificatePem(holder) + TestCa.caCertificatePem();

    assertVerdict(
        audit(
            TestCa.verifier().withIssuers(bundle.getBytes(UTF_8)),
            TestCa.certificatePem(holder.keyPair(), GOOD, TestCa.SUBJECT)),
        Verdict.CERTIFICATE_MISMATCH,
        "not signed by the CA");
  }

  private static Report audit(Verifier verifier, String certificates) {
    return verifier.audit(GOOD.request(), certificates.getBytes(UTF_8));
  }

  private static Extension[] altNames(String names) throws FormatException {
    if (names == null) {
      return new Extension[0];
    }
    List<AltName> encoded = new ArrayList<>();
    for (String name : names.split(" ", -1)) {
      encoded.add(AltName.parse(name));
    }
    return new Extension[] {
      new Extension(Extension.subjectAlternativeName, false, AltName.encode(encoded).toArray())
    };
  }
}
