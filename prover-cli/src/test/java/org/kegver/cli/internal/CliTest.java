package org.kegver.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.StringWriter;
import java.io.Writer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.kegver.KeyType;
import org.kegver.TestCa;

/** Usage, help, and the errors that all commands share. */
class CliTest extends CommandFixture {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "enroll",
        "renew",
        "status",
        "revoke",
        "serve",
        "ca-csr",
        "codes",
        "setup",
        "install-params",
        "request",
        "verify",
        "inspect",
        "ticket ask",
        "ticket issue"
      })
  void helpHasAnExample(String command) {
    Run run = kegver(command + " --help").assertStatus(0);

    assertThat(run.out()).contains("Usage: kegver " + command, "Example", "  kegver " + command);
    assertThat(run.err()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"'', demo", "ticket, issue"})
  void aGroupAloneListsItsCommands(String group, String command) {
    Run run = kegver(group).assertStatus(2);

    assertThat(run.err()).contains("Usage:", command);
    assertThat(run.out()).isEmpty();
  }

  @Test
  void theQuickListOfCommandsIsTheSameAsTheFullOne() {
    assertThat(kegver("--help").assertStatus(0).out())
        .contains("check-generator")
        .isEqualTo(kegver("help").assertStatus(0).out());
  }

  @Test
  void aMisspeltCommandGetsASuggestion() {
    kegver("verfy").assertRefused("Did you mean verify", "See: kegver --help");
  }

  @Test
  void aMissingOptionIsNamed() {
    kegver(REQUEST + " --out request.pem").assertRefused("--key-out", "kegver request --help");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        VERIFY,
        "inspect",
        "verify request.pem --params",
        "setup --name CA --group-bits 2048 --out",
        REQUEST + " --out request.pem --key-out"
      })
  void anEmptyNameIsNotTakenForTheCurrentFolder(String line) throws IOException {
    kegver(line, "").assertRefused("is empty");

    assertThat(files()).containsExactly("params.pem");
  }

  @Test
  void aNameThatNoFileCanHaveIsWrongUsage() {
    kegver(VERIFY, "a\0b").assertRefused("is not a file's name");
  }

  @Test
  void aNameMayBeginWithAnAtSignOrADash() throws IOException {
    write("@a", TestCa.offline(KeyType.EC_P256).request());
    write("a", "--help");
    write("--password", bytes("@a"));

    assertThat(kegver(VERIFY + " --json @a -- --password").assertStatus(0).column("file"))
        .containsExactly("@a", "--password");
  }

  @ParameterizedTest
  @ValueSource(strings = {"completion", "inspect params.pem", REQUEST + " --key-out - --out r.pem"})
  void outputThatIsLostIsNoSuccess(String line) throws IOException {
    Writer closed = Writer.nullWriter();
    closed.close();

    assertThat(kegver(closed, line).assertStatus(2).err()).contains("output cannot be written");
    assertThat(files()).containsExactly("params.pem");
  }

  @Test
  void onlyABugShowsAStackTrace() {
    Writer faulty =
        new StringWriter() {
          @Override
          public void write(String text, int offset, int length) {
            throw new IllegalStateException("a fault\033[2J");
          }
        };

    assertThat(kegver(faulty, "completion").assertStatus(70).err())
        .contains("a bug in KEGVER", "IllegalStateException: a fault\\u001b", "at org.kegver");
  }

  @Test
  void completionKnowsCommandsAndKeyTypes() {
    assertThat(kegver("completion").assertStatus(0).out())
        .contains("inspect", "serve", "--data", "--san", "ec-p384");
  }
}
