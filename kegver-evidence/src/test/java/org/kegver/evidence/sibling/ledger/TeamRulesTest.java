package org.kegver.evidence.sibling.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.kegver.KeyType;
import org.kegver.TestCa;
import org.kegver.evidence.sibling.ledger.LedgerCheck.Fault;
import org.kegver.evidence.sibling.ledger.WrittenLedger.Enrolled;

/** The rules of {@link RuleCheck} that concern patterns, profiles and teams. */
class TeamRulesTest {
  private static final String OWN = "**.example.org";
  private static final String OTHER = "**.example.net";
  private static final String FOREVER = "P36500D";

  private final WrittenLedger ledger = new WrittenLedger();

  @BeforeEach
  void start() {
    ledger.start();
    profile("ec-p256", FOREVER);
    team("own", OWN);
    team("other", OTHER);
  }

  @Test
  void aRevocationAtAnotherCaIsRecordedOnlyAfterItsOrder() {
    ledger.add(recorded("admin", ledger.enroll("a").seq()));

    assertOnlyLastRowBreaks("a revocation that no row ordered");
  }

  @Test
  void noTeamRecordsARevocationAtAnotherCa() {
    long enrollment = ledger.enroll("a").seq();
    ledger.add(new LedgerAction.Revoke("admin", enrollment, Optional.empty(), "superseded"));
    ledger.add(recorded("admin", enrollment));
    ledger.add(recorded("own", enrollment));

    assertOnlyLastRowBreaks("a team records a revocation");
  }

  @Test
  void aTeamWorksWithinItsPatternsAndOldRowsKeepTheirProfile() throws IOException {
    code("own", OWN, "server", "own");
    Enrolled first = ledger.allow("a", ledger.key("a"));
    profile("rsa-2048", "P1D");
    issue(first, KeyPurposeId.id_kp_serverAuth, KeyUsage.digitalSignature);
    actions("own", first).forEach(ledger::add);

    assertThat(faults()).isEmpty();
  }

  @Test
  void aPatternGrantsNoOtherName() {
    code("admin", OTHER, "server", "");
    ledger.route = "est";
    ledger.allow("a", TestCa.offline(KeyType.EC_P256));
    assertOnlyLastRowBreaks("not granted");
  }

  @ParameterizedTest
  @CsvSource({
    "own, **.org, server, own, outside its patterns",
    "own, **.example.org, client, own, outside its patterns",
    "own, **.example.org, '', own, outside its patterns",
    "own, **.example.org, server, '', another team",
    "admin, **.example.org, server, own, another team"
  })
  void aTeamsCodeLiesWithinItsOwn(
      String actor, String pattern, String profile, String team, String words) {
    code(actor, pattern, profile, team);
    assertOnlyLastRowBreaks(words);
  }

  @ParameterizedTest
  @CsvSource({"0", "1", "2", "3"})
  void aTeamActsOnNothingOfAnothers(int action) {
    Enrolled first = ledger.enroll("a");
    ledger.issue(first);
    ledger.add(actions("other", first).get(action));
    assertOnlyLastRowBreaks("outside its patterns");
  }

  @Test
  void aTeamMarksNoUnknownKey() {
    ledger.add(new LedgerAction.MarkCompromised("own", "00".repeat(32), ""));
    assertOnlyLastRowBreaks("outside its patterns");
  }

  @Test
  void aTeamMarksAnImportedKeyThatHasNoCertificate() {
    ledger.code("a", 1);
    ledger.route = LedgerRow.Decision.IMPORT;
    Enrolled imported = ledger.allow("import", ledger.key("a"));
    ledger.add(new LedgerAction.MarkCompromised("own", imported.keyHash(), ""));

    assertThat(faults()).isEmpty();
  }

  @Test
  void aDecisionsPolicyHasItsProfile() {
    enroll("gone");
    assertOnlyLastRowBreaks("lacks its profile");
  }

  @Test
  void aProfileLimitsTheTypeOfKey() {
    profile("rsa-2048", FOREVER);
    enroll("server");
    assertOnlyLastRowBreaks("type of key");
  }

  @Test
  void aProfileLimitsTheAgeOfAKey() {
    Enrolled first = enroll("server");
    ledger.passDays(2);
    ledger.renew("a", first);
    assertOnlyLastRowBreaks("older than its profile");
  }

  @Test
  void aProfileLimitsTheLifetime() throws IOException {
    profile("ec-p256", "PT1H");
    issue(enroll("server"), KeyPurposeId.id_kp_serverAuth, KeyUsage.digitalSignature);
    assertOnlyLastRowBreaks("lasts longer");
  }

  @Test
  void aProfileLimitsThePurposes() throws IOException {
    issue(enroll("server"), KeyPurposeId.id_kp_clientAuth, KeyUsage.digitalSignature);
    assertOnlyLastRowBreaks("usage that its profile lacks");
  }

  @Test
  void aProfileLimitsASecondCertificateToo() throws IOException {
    Enrolled enrolled = enroll("server");
    issue(enrolled, KeyPurposeId.id_kp_serverAuth, KeyUsage.digitalSignature);
    issue(enrolled, KeyPurposeId.id_kp_clientAuth, KeyUsage.digitalSignature);
    assertOnlyLastRowBreaks("usage that its profile lacks");
  }

  @Test
  void aProfileLimitsTheKeyUsages() throws IOException {
    issue(enroll("server"), KeyPurposeId.id_kp_serverAuth, KeyUsage.keyCertSign);
    assertOnlyLastRowBreaks("usage that its profile lacks");
  }

  @Test
  void aCertificateWithoutUsagesHasThemAll() {
    ledger.issue(enroll("server"));
    assertOnlyLastRowBreaks("usage that its profile lacks");
  }

  private static List<LedgerRow> actions(String actor, Enrolled on) {
    return List.of(
        new LedgerAction.ResetAttempts(actor, on.requester(), 0),
        new LedgerAction.Revoke(actor, on.seq(), Optional.empty(), "keyCompromise"),
        new LedgerAction.MarkCompromised(actor, on.keyHash(), ""),
        new LedgerAction.DisableRequester(actor, on.requester()));
  }

  private Enrolled enroll(String profile) {
    code("admin", OWN, profile, "");
    return ledger.allow("a", ledger.key("a"));
  }

  private void issue(Enrolled enrolled, KeyPurposeId purpose, int usage) throws IOException {
    ledger.issue(
        enrolled.seq(),
        TestCa.certificatePem(
            enrolled.key(),
            TestCa.SUBJECT,
            Extension.create(Extension.extendedKeyUsage, false, new ExtendedKeyUsage(purpose)),
            Extension.create(Extension.keyUsage, true, new KeyUsage(usage))));
  }

  private void profile(String keyType, String lifetime) {
    Profile server =
        new Profile(
            "server",
            lifetime,
            List.of("digitalSignature"),
            List.of(Profile.SERVER_AUTH),
            List.of(keyType),
            "P1D",
            Optional.empty(),
            Optional.empty(),
            Optional.empty(),
            Optional.empty());
    ledger.profiles = Optional.of(List.of(server));
    ledger.policy(2, "P10D", Optional.of(10));
  }

  private void team(String name, String pattern) {
    ledger.add(
        new LedgerAction.CreateAccount(
            "admin",
            name,
            Team.ROLE,
            Optional.of(List.of(pattern)),
            Optional.of(List.of("server"))));
  }

  private void code(String actor, String pattern, String profile, String team) {
    ledger.add(
        new LedgerAction.CreateCode(
            actor,
            "a",
            "",
            "",
            List.of(),
            ledger.now.plus(Duration.ofDays(5)),
            2,
            Optional.empty(),
            Optional.empty(),
            Optional.of(List.of(pattern)),
            Optional.of(profile).filter(text -> !text.isEmpty()),
            Optional.of(team).filter(text -> !text.isEmpty())));
  }

  private static LedgerAction recorded(String actor, long enrollment) {
    return new LedgerAction.RecordRevocation(actor, enrollment, List.of(), "superseded", "Order 7");
  }

  private void assertOnlyLastRowBreaks(String words) {
    List<Fault> faults = faults();
    assertThat(faults).extracting(Fault::row).as("%s", faults).containsExactly(ledger.size);
    assertThat(faults.get(0).reason()).contains(words);
  }

  private List<Fault> faults() {
    LedgerCheck check = new LedgerCheck(List.of());
    return ledger.rows.stream().flatMap(row -> check.checkRecord(row).get().stream()).toList();
  }
}
