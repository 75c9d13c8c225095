package org.kegver.evidence.sibling.pack;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.kegver.KeyType;
import org.kegver.TestCa;
import org.kegver.evidence.sibling.audit.Auditor;
import org.kegver.evidence.sibling.ledger.LedgerAction;
import org.kegver.evidence.sibling.ledger.WithoutProof;
import org.kegver.evidence.sibling.ledger.WrittenLedger;
import org.kegver.evidence.sibling.ledger.WrittenLedger.Enrolled;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.sibling.pkix.Request;

/** The period begins two days after a key was verified for any CA. */
class CertificatesWithoutReceiptTest {
  private static final Certificate CA = WrittenLedger.certificate(TestCa.caCertificatePem());

  @TempDir Path folder;
  private final WrittenLedger ledger = new WrittenLedger();
  private Enrolled key;
  private long first;

  @BeforeEach
  void begin() {
    ledger.mode = Optional.of("if-present");
    ledger.start();
    ledger.route = "any-ca";
    key = ledger.enroll("a");
    ledger.add(new LedgerAction.Backup("admin"));
    ledger.sign();
    ledger.passDays(2);
    first = ledger.size + 1;
  }

  @Test
  void aRenewalPassesWhetherOrNotItWasHandedBack() throws Exception {
    Certificate unseen = ledger.outside(key, "CN=" + TestCa.NAME);
    AuditOutcome unreturned = audit(unseen);
    assertThat(kinds(unreturned)).isEmpty();
    assertThat(unreturned.facts)
        .containsEntry("Accepted by key, names and dates, with no Receipt", "1 certificate");
    assertThat(kinds(audit(unseen, ledger.handBack(key, ledger.outside(key, TestCa.SUBJECT)))))
        .isEmpty();
  }

  @Test
  void anAddedNameFails() throws Exception {
    assertThat(kinds(audit(ledger.outside(key, "CN=bank.example.org"))))
        .containsExactly("not-in-ledger");
  }

  @Test
  void aForgeryNeitherCountsNorFailsTheAudit() throws Exception {
    Certificate real = ledger.outside(key, TestCa.SUBJECT);
    byte[] der = real.encoded().toArray();
    der[der.length - 1] ^= 1;
    Certificate forged = ledger.handBack(key, Certificate.decode(Bytes.of(der)));
    AuditOutcome outcome = audit(real);
    assertThat(kinds(outcome)).containsExactly("handed-back-other-issuer");
    assertThat(outcome.passed()).isTrue();
    assertThat(kinds(audit(forged))).contains("not-in-ledger");
  }

  @Test
  void aCertificateAfterAMarkFails() throws Exception {
    ledger.add(new LedgerAction.MarkCompromised("admin", key.keyHash(), "stolen"));
    ledger.now = ledger.now.plusSeconds(60);
    assertThat(kinds(audit(ledger.outside(key, TestCa.SUBJECT))))
        .containsExactly("compromised-key", "compromise");
  }

  @Test
  void aCertificateUnderDistrustedParametersFails() throws Exception {
    ledger.add(
        new LedgerAction.DistrustParameters(
            "admin", TestCa.parameters().fingerprint(), Instant.EPOCH, "leak"));
    assertThat(kinds(audit(ledger.outside(key, TestCa.SUBJECT))))
        .containsExactly("distrusted-key", "distrust");
  }

  @Test
  void aKeyThatWasAllowedWithoutProofIsNeverCountedAsVerified() throws Exception {
    ledger.route = "api";
    ledger.code("b", 1);
    KeyPair pair = TestCa.offline(KeyType.EC_P256).keyPair();
    byte[] plain = TestCa.plainRequest(pair);
    long seq =
        ledger.allowWithoutProof(
            "b",
            plain,
            new WithoutProof("if-present", Optional.empty(), Optional.empty(), false),
            false);
    Certificate certificate =
        ledger.issue(
            seq, TestCa.outsideCertificatePem(pair.getPublic(), TestCa.SUBJECT, ledger.now));
    AuditOutcome outcome = audit(certificate);
    AuditOutcome.MonthCounts month = outcome.month(ledger.now);
    assertThat(kinds(outcome)).containsExactly("unverified-key");
    assertThat(month.unverified).isOne();
    assertThat(month.online + month.offline + month.renewals).isZero();
    assertThat(auditFiles(plain, certificate).status()).isEqualTo("no-transcript");
  }

  @ParameterizedTest
  @CsvSource({"-3, false", "-1, true", "400, true", "731, false"})
  void anAuditOfFilesJudgesTheDatesByTheTicket(int days, boolean accepted) throws Exception {
    ledger.passDays(days - 2);
    Auditor.Result result = auditFiles(key.key().request(), ledger.outside(key, TestCa.SUBJECT));
    assertThat(result.status()).isEqualTo(accepted ? "ok" : "certificate-mismatch");
    assertThat(result.reason()).contains("no Receipt");
  }

  private Auditor.Result auditFiles(byte[] request, Certificate certificate) throws Exception {
    Auditor auditor = new Auditor(TestCa.verifier().withIssuers(CA.encoded().toArray()), false);
    auditor.add(Files.write(folder.resolve("request"), request), Request.read(request));
    return auditor.audit(certificate);
  }

  private static List<String> kinds(AuditOutcome outcome) {
    return outcome.exceptions().stream().map(AuditOutcome.Item::kind).toList();
  }

  private AuditOutcome audit(Certificate... export) throws Exception {
    Path file = folder.resolve("pack.zip");
    new PackWriter(ledger, AuditPeriod.parse("2026-12-27", "2026-12-27"), first, ledger.size)
        .write(ledger.sign().seq(), Files.newOutputStream(file));
    try (PackFile pack = PackFile.open(file)) {
      PackAudit audit = new PackAudit(pack, List.of(ledger.checkpoints.get(0).key()), List.of(CA));
      audit.follow(work -> work.get().run());
      List.of(export).forEach(audit::compare);
      return audit.finish(List.of(TestCa.parameters()));
    }
  }
}
