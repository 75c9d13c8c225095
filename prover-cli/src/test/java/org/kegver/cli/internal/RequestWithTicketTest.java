package org.kegver.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.kegver.KeyType;
import org.kegver.Prover;
import org.kegver.TestCa;
import org.kegver.Ticket;

/** {@code request --state --ticket}: one share meets one seed, wherever a run is cut off. */
class RequestWithTicketTest extends CommandFixture {
  private static final String RESUME = "request --params params.pem --state key.state";
  private static final String FINISH = RESUME + " --ticket ticket.pem" + OUTPUTS;

  private String state;
  private Ticket.Request asked;

  @BeforeEach
  void askAndGetTwoAnswers() throws IOException {
    variables.put("SECRET", PASSWORD);
    kegver(ASK + " --subject CN=a --san example.org --state key.state --out ask.pem")
        .assertStatus(0);
    state = Files.readString(file("key.state"));
    asked = Ticket.Request.read(bytes("ask.pem"));
    write("ticket.pem", TestCa.ticket(asked, now, 0).pem());
    write("second.pem", TestCa.ticket(asked, now.plusSeconds(1), 0).pem());
  }

  @Test
  void finishesOnlineAndErasesTheState() throws IOException {
    assertThat(kegver(FINISH).assertStatus(0).out()).contains("made online");

    assertFinished();
    assertOwnerOnly("key.pem", "request.pem");
    kegver(FINISH).assertRefused("key.state: no such file", "erased once");
  }

  @Test
  void noHardLinkKeepsTheShare() throws IOException {
    Files.createLink(file("link"), file("key.state"));

    kegver(FINISH).assertStatus(0);

    assertThat(bytes("link")).containsOnly(0);
  }

  @Test
  void theTicketIsRecordedBeforeAnyOutputAndASecondIsRefused() throws IOException {
    String recorded = recordedState();

    kegver(RESUME + " --ticket second.pem" + OUTPUTS).assertRefused("has met another ticket");

    assertThat(recorded).startsWith(state + "ticket:");
    assertThat(file("key.state")).hasContent(recorded);
    assertThat(files()).doesNotContain("key.pem", "request.pem");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 7, 30, 71, 72})
  void aKillDuringOrAfterTheRecordLeadsToTheSameKey(int written) throws IOException {
    String recorded = recordedState();
    String key = kegver(RESUME + " --ticket ticket.pem --key-out - --out r").assertStatus(0).out();
    write("key.state", recorded.substring(0, state.length() + written));

    assertThat(recordedState()).isEqualTo(recorded);
    kegver(FINISH).assertStatus(0);

    assertThat(file("key.pem")).hasContent(key);
    assertFinished();
  }

  @Test
  void aRecordCutShortStillRefusesAnotherTicket() throws IOException {
    write("key.state", recordedState().substring(0, state.length() + 30));

    kegver(RESUME + " --ticket second.pem" + OUTPUTS).assertRefused("has met another ticket");
  }

  @ParameterizedTest
  @CsvSource({
    "'', false",
    "'', true",
    "--password-env SECRET, false",
    "--password-env SECRET, true"
  })
  void aKillAfterTheKeyOrBothFilesKeepsThem(String password, boolean both) throws IOException {
    String recorded = recordedState();
    kegver(FINISH + " " + password).assertStatus(0);
    byte[] key = bytes("key.pem");
    String keyHash = kegver(VERIFY + " --json request.pem").field("keyHash");
    write("key.state", recorded);
    if (!both) {
      Files.delete(file("request.pem"));
    }

    kegver(FINISH + " " + password).assertStatus(0);

    assertThat(file("key.pem")).hasBinaryContent(key);
    assertThat(kegver(VERIFY + " --json request.pem").field("keyHash")).isEqualTo(keyHash);
    assertFinished();
  }

  @Test
  void anRsaRequestFromAnEarlierRunIsKeptThoughItsMasksDiffer() throws IOException {
    write("key.state", TestCa.sample("state.pem"));
    samples("ticket.pem");
    recordedState();
    write("request.pem", TestCa.sample("request.csr"));

    kegver(FINISH).assertStatus(0);

    assertThat(file("request.pem")).hasBinaryContent(TestCa.sample("request.csr"));
    assertThat(file("key.pem")).exists();
  }

  @ParameterizedTest
  @ValueSource(strings = {"key.pem", "request.pem"})
  void anotherKeysFileIsNeitherOverwrittenNorTakenForOurs(String name) throws IOException {
    Prover.Result other = TestCa.offline(KeyType.EC_P256);
    String content = name.equals("key.pem") ? other.privateKeyPem() : other.requestPem();
    write(name, content);

    kegver(FINISH).assertRefused(name + " already exists");
    assertThat(file("key.state")).hasContent(state);
    String recorded = recordedState();
    kegver(FINISH).assertRefused(name + " already exists");

    assertThat(file(name)).hasContent(content);
    assertThat(file("key.state")).hasContent(recorded);
    assertThat(files()).containsOnlyOnce(name).hasSize(6);
  }

  @Test
  void aTicketForAnotherShareDoesNotUseUpTheState() throws IOException {
    samples("ticket-ec.pem");

    kegver(RESUME + " --ticket ticket-ec.pem" + OUTPUTS)
        .assertRefused("ticket-ec.pem: ", "another ticket request");

    assertThat(file("key.state")).hasContent(state);
  }

  @ParameterizedTest
  @ValueSource(strings = {"--subject CN=b", "--san www.example.org", "--key-type ec-p384"})
  void choicesMayBeRepeatedButNotChanged(String changed) {
    kegver(FINISH + " " + changed).assertRefused("fixed by `kegver ticket ask`");

    kegver(FINISH + " --subject /CN=a --san example.org --key-type ec-p256").assertStatus(0);
  }

  @Test
  void theStatesPasswordIsNeededAndPassesToTheKey() throws IOException {
    write("key.state", TestCa.sample("state-encrypted.pem"));
    write("ticket.pem", TestCa.sample("ticket-ec.pem"));
    variables.put("WRONG", "mistaken");

    kegver(FINISH).assertRefused("a password is needed");
    assertThat(
            kegver(FINISH + " --password-env WRONG").assertRefused("key.state: ", "password").err())
        .doesNotContain("mistaken");
    kegver(FINISH + " --password-env SECRET").assertStatus(0);

    assertThat(file("key.pem")).content().startsWith("-----BEGIN ENCRYPTED PRIVATE KEY");
  }

  @Test
  void aStateInAnotherEncodingIsACopy() throws IOException {
    write("key.state", state.getBytes(UTF_16));

    kegver(FINISH).assertRefused("key.state: ", "must not be copied");
  }

  @Test
  void theStateCannotComeFromStandardInput() {
    input = state.getBytes(UTF_8);

    kegver("request --params params.pem --state - --ticket ticket.pem" + OUTPUTS)
        .assertRefused("must be a file");
  }

  /** Runs as far as the first output, which fails, and gives the state that this leaves. */
  private String recordedState() throws IOException {
    Writer closed = Writer.nullWriter();
    closed.close();
    kegver(closed, RESUME + " --ticket ticket.pem --key-out - --out never.pem").assertStatus(2);
    return Files.readString(file("key.state"));
  }

  private void assertFinished() {
    assertThat(file("key.state")).doesNotExist();
    kegver(VERIFY + " --require-ticket request.pem").assertStatus(0);
  }
}
