package org.kegver.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.kegver.KeyType;
import org.kegver.TestCa;
import org.kegver.TestParty;
import org.kegver.Vectors;

/** The frozen sample is in the folder joint. The parameters in params.pem were made alone. */
class WitnessCommandsTest extends CommandFixture {
  private static final String PIN = " --witness joint/witness.crt ";
  private static final String JOINT = "verify --params joint/params.pem joint/request.pem ";
  private static final String KEYS = " --ledger-key joint/ledger.pem --ca-cert joint/ca.pem ";
  private static final String PACK = "audit --pack joint/pack.zip joint/certificates.pem" + KEYS;
  private static final String CLAIM = "no longer rests on the CA's word";

  @BeforeEach
  void copySample() throws IOException {
    now = Instant.parse("2027-01-01T00:00:00Z");
    for (String name :
        List.of(
            "params.pem",
            "ca-statement.pem",
            "witness-statement.pem",
            "witness.crt",
            "request.pem",
            "evidence.zip",
            "pack.zip",
            "ledger.pem",
            "ca.pem",
            "certificates.pem")) {
      write("joint/" + name, Vectors.resource("/samples/witness-v1/" + name));
    }
    write("other.crt", TestParty.IMPOSTOR.pem());
  }

  @Test
  void withThePinEachCommandNamesTheWitnessItsRunsAndTheAssumptions() {
    for (String command :
        List.of(
            JOINT,
            "verify --params joint joint/request.pem",
            "verify joint/evidence.zip" + KEYS,
            "inspect --params joint/params.pem joint/request.pem",
            "inspect joint/evidence.zip",
            "inspect joint/params.pem",
            "inspect joint/ca-statement.pem",
            "inspect joint/witness-statement.pem")) {
      assertThat(kegver(command + PIN + "--witness other.crt").assertStatus(0).prose())
          .contains(CLAIM, "\"CN=witness\"", "began 1 run", "low-order")
          .doesNotContain("kept its trapdoor", "discarded its trapdoor");
      JsonNode witness = kegver(command + PIN + "--json").objects().get(0).required("witness");
      assertThat(witness.required("name").asText()).isEqualTo("CN=witness");
      assertThat(witness.required("runs").asInt()).isOne();
      assertThat(kegver(command + " --witness other.crt").assertStatus(1).prose())
          .contains("NOT WITNESSED", "another witness")
          .doesNotContain(CLAIM);
    }
  }

  @Test
  void withoutThePinNothingIsClaimed() {
    for (String command :
        List.of(JOINT, "verify joint/evidence.zip", "inspect joint/params.pem", PACK)) {
      assertThat(kegver(command).assertStatus(0).out()).doesNotContainIgnoringCase("witness");
      assertThat(kegver(command + " --json").out()).doesNotContainIgnoringCase("witness");
    }
    assertThat(kegver("inspect joint/witness-statement.pem").assertStatus(0).prose())
        .contains("Claimed witness CN=witness", "CA can play both parts")
        .doesNotContain(CLAIM);
  }

  @Test
  void aYearWithBothKindsOfSetsSaysWhichEnrollmentsRestOnWhich() throws IOException {
    Run run = kegver(PACK + PIN + "--json --report report.html").assertStatus(1);
    JsonNode outcome = run.objects().get(0);
    JsonNode alone = outcome.at("/setups/0");
    JsonNode joint = outcome.at("/setups/1");

    assertThat(outcome.required("exceptions").findValuesAsText("reason"))
        .singleElement()
        .asString()
        .startsWith("The RSA key of row 4 rests on the CA's word");
    assertThat(alone.required("parameters").asText()).isEqualTo(TestCa.parameters().fingerprint());
    assertThat(alone.required("witness").isNull()).isTrue();
    assertThat(alone.required("ecEnrollments").asInt()).isOne();
    assertThat(joint.at("/witness/name").asText()).isEqualTo("CN=witness");
    assertThat(joint.required("rsaEnrollments").asInt()).isOne();
    assertThat(Files.readString(file("report.html")))
        .contains("NOT WITNESSED", CLAIM, "began 1 run", "low-order");
    assertThat(kegver(PACK + PIN).prose()).contains("NOT WITNESSED", CLAIM, "low-order");
  }

  @Test
  void anAuditOfAnArchiveListsTheRsaKeysThatAreNotWitnessed() throws IOException {
    write("archive/joint.pem", bytes("joint/request.pem"));
    write("archive/rsa.der", TestCa.offline(KeyType.RSA_2048).request());
    write("archive/ec.der", TestCa.offline(KeyType.EC_P256).request());
    write(
        "all.pem",
        TestCa.certificatePem(TestCa.offline(KeyType.RSA_2048))
            + TestCa.certificatePem(TestCa.offline(KeyType.EC_P256)));
    String audit =
        "audit --all --params params.pem --params joint --archive archive --ca-cert joint/ca.pem all.pem joint/certificates.pem --allow-no-receipt";
    List<JsonNode> rows = kegver(audit + PIN + "--json").assertStatus(1).objects();

    assertThat(rows.get(0).required("status").asText()).isEqualTo("not-witnessed");
    assertThat(rows.get(1).required("status").asText()).isEqualTo("ok");
    assertThat(rows.get(1).required("witness").isNull()).isTrue();
    assertThat(rows.get(rows.size() - 1).required("witness").asText()).isEqualTo("CN=witness");
    assertThat(kegver(audit + PIN).prose())
        .contains("For 1 certificate: The trapdoor " + CLAIM, "NOT WITNESSED: 1 RSA", "1 EC");
    assertThat(kegver(audit + PIN + "--csv").out().lines().findFirst().orElseThrow())
        .endsWith(",\"witness\"");
  }

  @Test
  void aMissingStatementFailsAndADamagedOneIsNamed() throws IOException {
    String statement = Files.readString(file("joint/witness-statement.pem"));
    write("joint/witness-statement.pem", statement.replaceFirst("\n.{64}\n", "\n"));
    kegver(JOINT + PIN).assertRefused("witness-statement.pem");
    kegver(JOINT).assertStatus(0);

    Files.delete(file("joint/witness-statement.pem"));
    assertThat(kegver(JOINT + PIN + "--json").assertStatus(1).field("verdict"))
        .isEqualTo("not-witnessed");

    write("joint/Statement (1).txt", statement.replace("\n", "\r\n"));
    write("joint/bank-statement.txt", "This is another kind of statement.");
    kegver(JOINT + PIN).assertStatus(0);
  }

  @Test
  void aTrapdoorContradictsTheWitness() throws IOException {
    samples("trapdoor.pem");
    write("statement.pem", TestParty.WITNESS.asWitnessOf(TestParty.CA).pem());
    write("liar.crt", TestParty.WITNESS.pem());
    write("rsa.der", TestCa.offline(KeyType.RSA_2048).request());

    for (String command :
        List.of("verify rsa.der", "inspect params.pem", "inspect statement.pem")) {
      String pinned = command + " --params params.pem --witness liar.crt";
      kegver(pinned).assertStatus(0);
      assertThat(kegver(pinned + " --trapdoor trapdoor.pem").assertStatus(1).prose())
          .contains("trapdoor was given");
    }
  }

  @Test
  void aStatementMustBeForTheParametersThatWereGiven() {
    String inspect = "inspect --params params.pem joint/witness-statement.pem";

    assertThat(kegver(inspect).assertStatus(1).prose()).contains("NOT for the parameters");
    assertThat(kegver(inspect + PIN).assertStatus(1).prose()).doesNotContain(CLAIM);
  }

  @Test
  void aWitnessedSetDoesNotCoverAnotherInItsFile() throws IOException {
    write("joint/both.pem", Files.readString(file("joint/params.pem")) + TestCa.paramsPem());

    kegver("inspect joint/both.pem" + PIN).assertRefused("2 times");
  }

  @Test
  void aBundleOfWitnessesIsRefused() throws IOException {
    write(
        "both.crt",
        Files.readString(file("other.crt")) + Files.readString(file("joint/witness.crt")));

    kegver(JOINT + "--witness both.crt").assertRefused("several certificates");
  }

  @Test
  void aPinThatWouldGoUncheckedIsRefused() {
    kegver("inspect joint/request.pem" + PIN).assertRefused("--params is missing");
    kegver("inspect joint/ca.pem" + PIN).assertRefused("--witness is only for");
    kegver(JOINT + "--witness joint/witness-statement.pem").assertRefused("not a certificate");
  }
}
