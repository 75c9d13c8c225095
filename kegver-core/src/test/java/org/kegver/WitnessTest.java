package org.kegver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.kegver.Expect.assertRefused;
import static org.kegver.Expect.assertVerdict;
import static org.kegver.TestParty.CA;
import static org.kegver.TestParty.IMPOSTOR;
import static org.kegver.TestParty.WITNESS;

import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.kegver.sibling.setup.SetupStatement;
import org.kegver.sibling.setup.SetupStatement.Role;

class WitnessTest {
  private static final byte[] RSA = TestCa.offline(KeyType.RSA_2048).request();
  private static final byte[] EC = TestCa.offline(KeyType.EC_P256).request();
  private static final String SET = TestCa.parameters().fingerprint();
  private static final SetupStatement OF_CA = CA.asCaWith(WITNESS);
  private static final SetupStatement OF_WITNESS = WITNESS.asWitnessOf(CA);

  @Test
  void aPinnedWitnessTakesThePlaceOfTheCasWord() {
    Report report = pinning(WITNESS, OF_CA, OF_WITNESS).verify(RSA);
    Report.Witness witness = report.witness().orElseThrow();

    assertVerdict(report, Verdict.OK, "no longer rests on the CA's word");
    assertThat(witness.name()).isEqualTo("CN=auditor");
    assertThat(witness.fingerprint()).isEqualTo(WITNESS.certificate().encoded().sha256().hex());
    assertThat(witness.runs()).isEqualTo(3);
    assertThat(witness.signedAt()).isEqualTo(Vectors.TIME);
    assertThat(String.join(" ", report.notProved()))
        .contains("low-order", "bias", "ticket key")
        .doesNotContain("kept its trapdoor");
  }

  @Test
  void withoutAPinNoWitnessIsMentioned() {
    Report report = TestCa.verifier().verify(RSA);

    assertVerdict(report, Verdict.OK);
    assertThat(report.witness()).isEmpty();
    assertThat(report + " " + report.checks() + report.proved() + report.notProved())
        .contains("kept its trapdoor")
        .doesNotContainIgnoringCase("witness");
  }

  @Test
  void theWitnessAloneSufficesAndItsHighestCountIsShown() {
    SetupStatement later = WITNESS.sign(SET, CA, WITNESS, Role.WITNESS, 9);

    assertThat(pinning(WITNESS, OF_WITNESS, later, OF_WITNESS).verify(RSA).witness())
        .map(Report.Witness::runs)
        .contains(9);
  }

  @Test
  void thePinIsItsKeyAndGivesTheName() {
    TestParty renamed = TestParty.of("my auditor", 256, "the witness");

    assertThat(pinning(renamed, OF_WITNESS).verify(RSA).witness())
        .map(Report.Witness::name)
        .contains("CN=my auditor");
  }

  @Test
  void aMissingStatementIsNoWitness() {
    assertNotWitnessed(pinning(WITNESS), "no setup statement");
    assertNotWitnessed(pinning(WITNESS, OF_CA), "only the CA's statement");
  }

  @Test
  void aStatementForOtherParametersIsNoWitness() {
    SetupStatement other = WITNESS.sign("00".repeat(32), CA, WITNESS, Role.WITNESS, 1);

    assertNotWitnessed(pinning(WITNESS, other), "for other parameters");
  }

  @Test
  void aCaThatPlaysBothPartsIsNoWitness() {
    assertNotWitnessed(
        pinning(WITNESS, CA.asCaWith(IMPOSTOR), IMPOSTOR.asWitnessOf(CA)), "another witness");
  }

  @Test
  void aPinnedPartyInTheRoleOfTheCaIsNoWitness() {
    assertNotWitnessed(pinning(CA, OF_CA, OF_WITNESS), "took part as the CA");
  }

  @Test
  void statementsThatDisagreeAreNoWitness() {
    assertNotWitnessed(pinning(WITNESS, OF_WITNESS, CA.asCaWith(IMPOSTOR)), "disagree");
    assertNotWitnessed(pinning(WITNESS, OF_WITNESS, IMPOSTOR.asCaWith(WITNESS)), "disagree");
  }

  @Test
  void aTrapdoorContradictsTheWitness() {
    Verifier verifier =
        Verifier.of(TestCa.parameters().withTrapdoor(TestCa.sample("trapdoor.pem")))
            .withWitnesses(WITNESS.pem(), OF_WITNESS.encoded().toArray())
            .withClock(Vectors.CLOCK);

    assertNotWitnessed(verifier, "trapdoor was given");
  }

  @Test
  void aWitnessSavesNoRequestThatFailsAnotherCheck() {
    Report report =
        pinning(WITNESS, OF_WITNESS).withPolicy(Policy.DEFAULT.withRequireTicket(true)).verify(EC);

    assertVerdict(report, Verdict.TICKET_REQUIRED);
    assertThat(report.witness()).isEmpty();
  }

  @Test
  void filesOfTheWrongKindAreRefused() {
    Verifier verifier = TestCa.verifier();
    byte[] large = TestParty.of("auditor", 384, "large").pem();

    assertRefused(
        () -> verifier.withWitnesses(OF_WITNESS.encoded().toArray()), "not a certificate");
    assertRefused(() -> verifier.withWitnesses(large), "not a witness's certificate");
    assertRefused(() -> verifier.withWitnesses(WITNESS.pem(), CA.pem()), "this is a certificate");
  }

  /** An RSA key fails only this check. An EC key passes, with the same reason and no witness. */
  private static void assertNotWitnessed(Verifier verifier, String why) {
    Report rsa = verifier.verify(RSA);
    Report ec = verifier.verify(EC);

    assertVerdict(rsa, Verdict.NOT_WITNESSED, why);
    assertThat(rsa.witness()).isEmpty();
    assertThat(rsa.receipt()).isEmpty();
    assertVerdict(ec, Verdict.OK, why);
    assertThat(ec.reason()).contains("NOT WITNESSED", "does not depend on their trapdoor");
    assertThat(ec.witness()).isEmpty();
  }

  private static Verifier pinning(TestParty pin, SetupStatement... statements) {
    return TestCa.verifier()
        .withWitnesses(
            pin.pem(),
            Arrays.stream(statements).map(one -> one.encoded().toArray()).toArray(byte[][]::new));
  }
}
