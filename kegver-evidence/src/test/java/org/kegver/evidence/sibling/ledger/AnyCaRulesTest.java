package org.kegver.evidence.sibling.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.x509.Extension;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.kegver.KeyType;
import org.kegver.Prover;
import org.kegver.TestCa;
import org.kegver.evidence.sibling.ledger.LedgerCheck.Fault;
import org.kegver.evidence.sibling.ledger.WrittenLedger.Enrolled;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.pkix.Certificate;

/** Forged rows about keys that are verified for any CA. The policy's key age is 10 days. */
class AnyCaRulesTest {
  private final WrittenLedger ledger = new WrittenLedger();
  private Enrolled key;

  @BeforeEach
  void verifyAKey() {
    ledger.mode = Optional.of("audit");
    ledger.start();
    ledger.route = "any-ca";
    key = ledger.enroll("a");
  }

  @Test
  void oneKeyHasManyCertificates() {
    ledger.handBack(key, ledger.outside(key, TestCa.SUBJECT));
    ledger.passDays(10);
    ledger.handBack(key, ledger.outside(key, "CN=" + TestCa.NAME));
    assertThat(faults()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"-3, more than 2 days before", "11, older than the policy allows"})
  void itsDatesAreJudged(int days, String words) {
    ledger.passDays(days);
    Certificate certificate = ledger.outside(key, TestCa.SUBJECT);
    ledger.passDays(Math.abs(days));
    ledger.handBack(key, certificate);
    assertOnlyLastRowFails(words);
  }

  @Test
  void itAddsNoName() {
    ledger.handBack(key, ledger.outside(key, "CN=bank.example.org"));
    assertOnlyLastRowFails("a name that was not allowed");
  }

  @ParameterizedTest
  @CsvSource({"2.5.29.19, 30030101ff, is a CA's", "2.5.29.72, 3000, alternative key"})
  void itHasNoFurtherPower(String oid, String value, String words) {
    Extension extension =
        new Extension(new ASN1ObjectIdentifier(oid), false, Bytes.fromHex(value).toArray());
    ledger.handBack(key, ledger.outside(key, TestCa.SUBJECT, extension));
    assertOnlyLastRowFails(words);
  }

  @Test
  void itHoldsTheKey() {
    ledger.handBack(key, ledger.outside(ledger.enroll("b"), TestCa.SUBJECT));
    assertOnlyLastRowFails("its enrollment did not allow");
  }

  @Test
  void noneIsHandedBackForTheServicesOwnIssuer() {
    ledger.route = "api";
    Enrolled own = ledger.enroll("b");
    ledger.handBack(own, ledger.outside(own, TestCa.SUBJECT));
    assertOnlyLastRowFails("not left to another CA");
  }

  @Test
  void noneIsPassedOffAsIssuedByTheService() {
    ledger.issue(key);
    assertOnlyLastRowFails("not waiting for a certificate");
  }

  @Test
  void aCodesUsesHold() {
    ledger.code("b", 1);
    Prover.Result first = ledger.key("b");
    Prover.Pending share = ledger.share();
    Prover.Result second = share.finish(ledger.ticket("b", share, 2));
    ledger.allow("b", first);
    ledger.allow("b", second);
    assertOnlyLastRowFails("used up");
  }

  @Test
  void noModeAllowsAKeyWithoutProof() {
    ledger.code("b", 1);
    ledger.allowWithoutProof(
        "b",
        TestCa.plainRequest(TestCa.offline(KeyType.EC_P256).keyPair()),
        new WithoutProof("audit", Optional.empty(), Optional.empty(), false),
        false);
    assertOnlyLastRowFails("enforce mode refuses");
  }

  private void assertOnlyLastRowFails(String words) {
    List<Fault> faults = faults();
    assertThat(faults).extracting(Fault::row).as("%s", faults).containsExactly(ledger.size);
    assertThat(faults.get(0).reason()).contains(words);
  }

  private List<Fault> faults() {
    LedgerCheck check = new LedgerCheck(List.of());
    return ledger.rows.stream().flatMap(row -> check.checkRecord(row).get().stream()).toList();
  }
}
