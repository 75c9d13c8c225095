package org.kegver.evidence.sibling.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.kegver.KeyType;
import org.kegver.Prover;
import org.kegver.TestCa;
import org.kegver.ca.sibling.keys.Finding;
import org.kegver.evidence.sibling.ledger.LedgerCheck.Fault;
import org.kegver.evidence.sibling.ledger.LedgerRow.Decision.KeyFinding;
import org.kegver.evidence.sibling.ledger.WrittenLedger.Enrolled;

/** Forged rows about keys that were allowed without proof. */
class ModeRulesTest {
  private static final Prover.Result KEY = TestCa.offline(KeyType.EC_P256);
  private static final byte[] PLAIN = TestCa.plainRequest(KEY.keyPair());
  private static final WithoutProof IF_PRESENT =
      new WithoutProof("if-present", Optional.empty(), Optional.empty(), false);
  private static final WithoutProof FALLBACK =
      new WithoutProof("if-present", Optional.empty(), Optional.empty(), true);
  private static final WithoutProof OBJECTED =
      new WithoutProof("audit", Optional.empty(), Optional.of("weak-key"), false);
  private static final KeyFinding WEAK = new KeyFinding("fermat", "", false, "");

  private final WrittenLedger ledger = new WrittenLedger();

  @Test
  void anHonestRolloutHolds() {
    start("audit");
    ledger.allowWithoutProof("a", PLAIN, OBJECTED, true, WEAK);
    mode("if-present");
    ledger.allowWithoutProof("a", PLAIN, IF_PRESENT, false);
    ledger.allow("a", ledger.key("a"));
    ledger.allowWithoutProof("a", PLAIN, FALLBACK, true);
    assertThat(faults()).isEmpty();
  }

  @Test
  void enforceAllowsNone() {
    start("enforce");
    ledger.allowWithoutProof("a", PLAIN, IF_PRESENT, false);
    assertOnlyLastRowFails("enforce mode refuses");
  }

  @Test
  void ifPresentAllowsNoWeakKey() {
    start("if-present");
    ledger.allowWithoutProof(
        "a",
        PLAIN,
        new WithoutProof("if-present", Optional.empty(), Optional.of("weak-key"), false),
        true,
        WEAK);
    assertOnlyLastRowFails("if-present mode refuses");
  }

  @Test
  void aBlocklistHoldsInAuditMode() {
    start("audit");
    ledger.allowWithoutProof(
        "a", PLAIN, OBJECTED, true, new KeyFinding(Finding.BLOCKLIST, "", false, ""));
    assertOnlyLastRowFails("in every mode");
  }

  @Test
  void thePolicysKeyTypesHold() {
    start("if-present");
    ledger.allowWithoutProof(
        "a", TestCa.plainRequest(TestCa.offline(KeyType.EC_P384).keyPair()), IF_PRESENT, false);
    assertOnlyLastRowFails("in every mode");
  }

  @Test
  void theSignatureMustBeGoodInAuditMode() {
    start("audit");
    byte[] changed = PLAIN.clone();
    changed[changed.length - 1] ^= 1;
    ledger.allowWithoutProof("a", changed, OBJECTED, true);
    assertOnlyLastRowFails("did not sign");
  }

  @Test
  void aTranscriptThatVerifiesIsNotWithoutProof() {
    start("audit");
    ledger.route = "est";
    ledger.allowWithoutProof("a", KEY.request(), OBJECTED, true);
    assertOnlyLastRowFails("refused or verified");
  }

  @Test
  void theRowStatesItsMode() {
    start("audit");
    ledger.allowWithoutProof("a", PLAIN, IF_PRESENT, false);
    assertOnlyLastRowFails("misstates");
  }

  @Test
  void anObjectionIsFlagged() {
    start("audit");
    ledger.allowWithoutProof("a", PLAIN, OBJECTED, false, WEAK);
    assertOnlyLastRowFails("not flagged");
  }

  @Test
  void theProfileIsTheRequesters() {
    start("if-present");
    ledger.allowWithoutProof(
        "a",
        PLAIN,
        new WithoutProof("if-present", Optional.of("old"), Optional.empty(), false),
        false);
    assertOnlyLastRowFails("another profile");
  }

  @Test
  void aFallbackIsNotHidden() {
    start("if-present");
    ledger.allow("a", ledger.key("a"));
    ledger.allowWithoutProof("a", PLAIN, IF_PRESENT, false);
    assertOnlyLastRowFails("fell back");
  }

  @Test
  void aVerifiedKeyDoesNotComeBackWithoutProof() {
    start("if-present");
    Enrolled first = ledger.allow("a", ledger.key("a"));
    ledger.allowWithoutProof("a", TestCa.plainRequest(first.key().keyPair()), FALLBACK, true);
    assertOnlyLastRowFails("passed off as new");
  }

  @Test
  void aKeyStaysWithItsRequester() {
    start("if-present");
    ledger.code("b", 1);
    ledger.allowWithoutProof("a", PLAIN, IF_PRESENT, false);
    ledger.allowWithoutProof("b", PLAIN, IF_PRESENT, false);
    assertOnlyLastRowFails("another requester");
  }

  @Test
  void aRenewalGainsNoReceipt() {
    start("if-present");
    ledger.renew(
        "a", new Enrolled("a", ledger.allowWithoutProof("a", PLAIN, IF_PRESENT, false), KEY));
    assertOnlyLastRowFails("with this Receipt");
  }

  @Test
  void itsCertificateHasNoReceipt() {
    start("if-present");
    ledger.issue(new Enrolled("a", ledger.allowWithoutProof("a", PLAIN, IF_PRESENT, false), KEY));
    assertOnlyLastRowFails("a Receipt that its enrollment did not allow");
  }

  private void start(String mode) {
    ledger.start();
    mode(mode);
    ledger.code("a", 9);
  }

  private void mode(String mode) {
    ledger.mode = Optional.of(mode);
    ledger.policy(2, "P10D", Optional.of(10));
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
