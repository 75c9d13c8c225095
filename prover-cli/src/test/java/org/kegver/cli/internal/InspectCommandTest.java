package org.kegver.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.kegver.KeyType;
import org.kegver.Prover;
import org.kegver.Report;
import org.kegver.TestCa;
import org.kegver.Ticket;
import org.kegver.Vectors;

class InspectCommandTest extends CommandFixture {
  private static final String INSPECT = "inspect --params params.pem ";

  @BeforeEach
  void collectEveryKindOfFile() throws IOException {
    samples(
        "certificate.pem",
        "ca.pem",
        "state.pem",
        "state-encrypted.pem",
        "ticket.pem",
        "ticket-key.pem",
        "ticket-request.pem",
        "trapdoor.pem");
    Prover.Result offline = TestCa.offline(KeyType.RSA_2048);
    write("offline", offline.requestPem());
    write("online", TestCa.online(KeyType.EC_P256, now, 0).requestPem());
    write("key", offline.privateKeyPem());
    write("key-and-request", offline.privateKeyPem() + offline.requestPem());
    write("public-key", offline.keyPair().getPublic().getEncoded());
    write("receipt", offline.report().receipt().orElseThrow().encoded());
  }

  @ParameterizedTest
  @CsvSource({
    "offline, request, For the CA Example Test CA",
    "params.pem, parameters, Setup proof holds yes",
    "ticket-request.pem, ticket-request, answered once only",
    "ticket.pem, ticket, Signature holds yes",
    "state.pem, state, Has a password no",
    "state-encrypted.pem, state, Has a password yes",
    "trapdoor.pem, trapdoor, can forge",
    "ticket-key.pem, private-key, a CA's ticket key",
    "key, private-key, with no password",
    "key-and-request, request, also holds - a private key",
    "public-key, public-key, This is a public key",
    "certificate.pem, certificate, Made online",
    "ca.pem, certificate, Without a Receipt",
    "receipt, receipt, nothing shows that it is unpredictable"
  })
  void explainsEveryKindAsTextAndJson(String name, String kind, String phrase) {
    Run text = kegver(INSPECT + name).assertStatus(0);
    Run json = kegver(INSPECT + name + " --json").assertStatus(0);

    assertThat(text.prose()).contains(json.field("summary"), phrase, "Size in bytes");
    assertThat(text.out()).doesNotContainPattern("\\R\\R\\R|null|Optional");
    assertThat(text.out().lines()).allMatch(line -> line.length() <= 96);
    assertThat(json.field("kind")).isEqualTo(kind);
    assertThat(json.objects().get(0).at("/sizes/0/bytes").intValue()).isPositive();
  }

  @Test
  void anEncryptedKeyNeedsNoPassword() throws IOException {
    write("key", TestCa.offline(KeyType.EC_P256).privateKeyPem(PASSWORD.toCharArray()));

    assertThat(kegver("inspect key").assertStatus(0).prose()).contains("key under a password");
  }

  /** A secret in any base is a long word, so every long word must be a known public value. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "key",
        "key-and-request",
        "ticket-key.pem",
        "trapdoor.pem",
        "state.pem",
        "ticket.pem"
      })
  void showsNoSecret(String name) throws IOException {
    Report report = TestCa.offline(KeyType.RSA_2048).report();
    String shown = kegver(INSPECT + name).out() + kegver(INSPECT + name + " --json").out();

    assertThat(shown.split("[^A-Za-z0-9+/]+"))
        .filteredOn(word -> word.length() > 20)
        .isSubsetOf(
            TestCa.parameters().fingerprint(),
            Ticket.read(bytes("ticket.pem")).binding(),
            report.keyHash().orElseThrow(),
            report.transcriptHash().orElseThrow());
  }

  @Test
  void statesTheLimitsOfOffline() {
    assertThat(kegver(INSPECT + "offline").assertStatus(0).prose())
        .containsSubsequence(
            "ok (offline)",
            "What this proves",
            "What this does not prove",
            "That the key is unpredictable",
            "How often the user tried",
            "first prime",
            "HSM",
            "trapdoor")
        .doesNotContain("safe from everyone");
  }

  @Test
  void statesTheLimitsOfOnline() {
    assertThat(kegver(INSPECT + "online").assertStatus(0).prose())
        .containsSubsequence(
            "ok (online)",
            "What this proves",
            "neither the ticket nor the request",
            "What this does not prove",
            "random or secret",
            "How often the user tried",
            "HSM",
            "ticket key");
  }

  @Test
  void givesTheSizeOfEachPart() {
    JsonNode sizes = kegver(INSPECT + "--json offline").objects().get(0).get("sizes");

    assertThat(sizes.at("/0/bytes").intValue())
        .isEqualTo(TestCa.offline(KeyType.RSA_2048).request().length);
    assertThat(sizes.findValuesAsText("part"))
        .contains("public key", "signature", "transcript", "proof of two prime factors");
  }

  @Test
  void withoutParametersARequestOnlyMakesClaims() {
    assertThat(kegver("inspect online").assertStatus(0).prose())
        .contains("NOT VERIFIED", "--params", "Claims to be made online")
        .doesNotContain("What this proves", "FAILED");
  }

  @Test
  void aRejectedRequestShowsTheCheckThatFailed() {
    assertThat(kegver(INSPECT + "--require-ticket offline").assertStatus(1).prose())
        .containsSubsequence("ticket-required", "passed", "FAILED", "not run")
        .doesNotContain("What this proves");
  }

  @ParameterizedTest
  @MethodSource("org.kegver.Vectors#cases")
  void noVectorTripsIt(Vectors.Case vector) {
    input = Vectors.file(vector.request());

    assertThat(kegver("inspect -").status()).isIn(0, 2);
  }

  @Test
  void warnsOfParametersThatDoNotHide() throws Exception {
    write("false.pem", renamedParameters("Example False CA").pem());

    assertThat(kegver("inspect false.pem").assertStatus(2).prose()).contains("DO NOT USE");
  }

  @Test
  void judgesParametersAtTheGivenTime() {
    assertThat(kegver("inspect --json --at 2025-01-01 params.pem").field("validNow"))
        .isEqualTo("false");
  }

  @Test
  void aTicketIsCheckedOnlyAgainstGivenParameters() throws IOException {
    write("params.pem", Vectors.file("params.pem"));

    assertThat(kegver("inspect ticket.pem").assertStatus(0).prose()).contains("not checked");
    assertThat(kegver(INSPECT + "ticket.pem").assertStatus(1).prose()).contains("did NOT sign");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "--require-ticket certificate.pem",
        "--max-attempt 1 ticket.pem",
        "--max-ticket-days 1 ticket.pem",
        "--key-type ec-p256 ticket-request.pem",
        "--cert certificate.pem --ca-cert certificate.pem certificate.pem"
      })
  void aCheckThatWasAskedForIsNeverSkippedInSilence(String options) {
    kegver(INSPECT + options).assertRefused("only for a certificate request");
  }

  @ParameterizedTest
  @CsvSource({"'', is empty", "Dear CA:, neither PEM"})
  void otherFilesAreRefused(String content, String message) throws IOException {
    write("other", content);

    kegver("inspect other").assertRefused("other: ", message);
  }
}
