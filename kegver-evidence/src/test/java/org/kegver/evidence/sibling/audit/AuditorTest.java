package org.kegver.evidence.sibling.audit;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.PublicKey;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.kegver.Edits;
import org.kegver.KeyType;
import org.kegver.Prover;
import org.kegver.Report;
import org.kegver.TestCa;
import org.kegver.Vectors;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.sibling.pkix.Request;

class AuditorTest {
  private static final Prover.Result GOOD = TestCa.online(KeyType.EC_P256, Vectors.TIME, 1);
  private static final Prover.Result OTHER = TestCa.offline(KeyType.EC_P256);
  private static final PublicKey KEY = GOOD.keyPair().getPublic();

  @TempDir Path folder;
  private Auditor auditor = new Auditor(TestCa.auditor(), true);

  @Test
  void theGoodRequestIsFoundAmongOthersForItsKey() throws Exception {
    add("a", TestCa.plainRequest(GOOD.keyPair()));
    add("b", Edits.flipLastBit(Bytes.of(GOOD.request())).toArray());
    Path good = add("c", GOOD.request());

    Auditor.Result result = audit(TestCa.certificatePem(GOOD));

    assertThat(result.status()).isEqualTo("ok");
    assertThat(result.request()).contains(good);
    assertThat(result.mode()).contains(Report.Mode.ONLINE);
    assertThat(result.namesDiffer()).isFalse();
  }

  @Test
  void aReceiptAloneIsNoEvidence() throws Exception {
    add("other", OTHER.request());

    assertThat(audit(TestCa.certificatePem(GOOD)).status()).isEqualTo("no-request");
    assertThat(audit(TestCa.certificatePem(GOOD)).reason()).contains("forged");
    assertThat(audit(TestCa.certificatePem(KEY)).reason()).contains("no Receipt");
  }

  @Test
  void aBorrowedOrBrokenReceiptIsAMismatch() throws Exception {
    add("good", GOOD.request());

    for (byte[] receipt :
        List.of(OTHER.report().receipt().orElseThrow().encoded(), new byte[] {5, 0})) {
      assertThat(audit(TestCa.certificatePem(KEY, receipt)).status())
          .isEqualTo("certificate-mismatch");
    }
  }

  @Test
  void aPlainRequestIsNoEvidence() throws Exception {
    add("plain", TestCa.plainRequest(GOOD.keyPair()));

    assertThat(audit(TestCa.certificatePem(KEY)).status()).isEqualTo("no-transcript");
    assertThat(audit(TestCa.certificatePem(GOOD)).status()).isEqualTo("no-transcript");
  }

  @ParameterizedTest
  @CsvSource({"0, no-receipt", "1, no-receipt", "48, no-receipt", "49, ticket-not-current"})
  void withoutAReceiptACertificateMayBeBackdated(int hours, String status) throws Exception {
    Instant enrolled = TestCa.parameters().notBefore().plus(Duration.ofHours(hours));
    Prover.Result made = TestCa.online(KeyType.EC_P256, enrolled, 1);
    add("request", made.request());

    assertThat(audit(TestCa.certificatePem(made.keyPair().getPublic())).status()).isEqualTo(status);
  }

  @Test
  void anAddedNameIsAMismatchAndAnAddedOrganisationARemark() throws Exception {
    add("good", GOOD.request());

    Auditor.Result renamed = audit(TestCa.certificatePem(GOOD, "CN=bank.test"));
    Auditor.Result amended = audit(TestCa.certificatePem(GOOD, TestCa.SUBJECT + ",O=Example"));

    assertThat(renamed.status()).isEqualTo("certificate-mismatch");
    assertThat(renamed.namesDiffer()).isTrue();
    assertThat(amended.isOk()).isTrue();
    assertThat(amended.namesDiffer()).isTrue();
  }

  @Test
  void aCertificateOfAnotherIssuerIsAMismatch() throws Exception {
    auditor = new Auditor(TestCa.verifier().withIssuers(TestCa.sample("certificate.pem")), true);
    add("good", GOOD.request());

    assertThat(audit(TestCa.certificatePem(GOOD)).status()).isEqualTo("certificate-mismatch");
  }

  @Test
  void aRequestThatGoesDuringTheAuditIsMissing() throws Exception {
    Path file = add("good", GOOD.request());
    Files.writeString(file, "damaged");
    assertThat(audit(TestCa.certificatePem(GOOD)).status()).isEqualTo("no-request");

    Files.delete(file);
    assertThat(audit(TestCa.certificatePem(GOOD)).reason()).contains("no longer be read");
  }

  private Path add(String name, byte[] request) throws IOException, FormatException {
    Path file = Files.write(folder.resolve(name), request);
    auditor.add(file, Request.read(request));
    return file;
  }

  private Auditor.Result audit(String certificate) throws FormatException {
    return auditor.audit(Certificate.decode(Edits.der(certificate)));
  }
}
