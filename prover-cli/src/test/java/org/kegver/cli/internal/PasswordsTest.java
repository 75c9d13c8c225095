package org.kegver.cli.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.io.IOException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.kegver.TestCa;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.format.Pbes2;
import org.kegver.sibling.format.UserFile;

class PasswordsTest extends CommandFixture {
  static Stream<Arguments> passwordFiles() {
    return Stream.of(
        arguments(PASSWORD.getBytes(UTF_8), PASSWORD),
        arguments(("\ufeff" + PASSWORD + "\r\nanother line\r\n").getBytes(UTF_8), PASSWORD),
        arguments((PASSWORD + "\r\n").getBytes(UTF_16), PASSWORD),
        arguments("inner  spaces\n".getBytes(UTF_8), "inner  spaces"));
  }

  @ParameterizedTest
  @MethodSource("passwordFiles")
  void comesFromTheFirstLineOfAFile(byte[] content, String password) throws Exception {
    write("password", content);

    assertEncrypts("--password-file password", password);
  }

  @Test
  void comesFromAVariable() throws Exception {
    variables.put("SECRET", PASSWORD + " ");

    assertEncrypts("--password-env=SECRET", PASSWORD + " ");
  }

  @Test
  void comesFromStandardInput() throws Exception {
    input = (PASSWORD + "\n").getBytes(UTF_8);

    assertEncrypts("--password-file -", PASSWORD);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "--password ",
        "--password=",
        "--passphrase ",
        "-passout pass:",
        "--pass=",
        "--passwd ",
        "--pwd=",
        "--key-password ",
        "-storepass ",
        "--Password ",
        "--password-prompt=",
        "--password-prompt ",
        "--password-env "
      })
  void isNeverAnArgumentAndIsNotRepeated(String option) throws IOException {
    Run run = kegver(REQUEST + OUTPUTS + " " + option + PASSWORD).assertRefused("--password-env");

    assertThat(run.err()).doesNotContain(PASSWORD);
    assertThat(files()).containsExactly("params.pem");
  }

  static Stream<Arguments> badPasswordFiles() {
    return Stream.of(
        arguments(new byte[0], "is empty"),
        arguments(("\n" + PASSWORD).getBytes(UTF_8), "is empty"),
        arguments((PASSWORD + " \r\n").getBytes(UTF_8), "ends with a space"),
        arguments(PASSWORD.getBytes(ISO_8859_1), "save it as UTF-8"),
        arguments("ä".repeat(512).getBytes(UTF_8), "longer than 1023 bytes"),
        arguments(TestCa.sample("ticket-key.pem"), "a PEM file, not a password"));
  }

  @ParameterizedTest
  @MethodSource("badPasswordFiles")
  void aBadOneLeavesNoKey(byte[] content, String message) throws IOException {
    write("password", content);

    Run run = kegver(REQUEST + OUTPUTS + " --password-file password");

    assertThat(run.assertRefused("password: ", message).err()).doesNotContain("ä", "\ufffd");
    assertThat(file("key.pem")).doesNotExist();
  }

  @ParameterizedTest
  @CsvSource({
    "--password-env EMPTY, empty or not set",
    "--password-file missing, missing: cannot be read",
    "--password-prompt, no terminal",
    "--password-prompt --password-env EMPTY, only one of"
  })
  void aSourceThatGivesNoneLeavesNoPlainKey(String options, String message) throws IOException {
    variables.put("EMPTY", "");

    kegver(REQUEST + OUTPUTS + " " + options).assertRefused(message);

    assertThat(files()).containsExactly("params.pem");
  }

  @ParameterizedTest
  @ValueSource(strings = {REQUEST + OUTPUTS, ASK + " --state key.state --out ask.pem"})
  void isNotAskedForUntilTheOtherOptionsHavePassed(String line) {
    kegver(line + " --password-prompt --subject mistyped").assertRefused("the subject");
  }

  private void assertEncrypts(String options, String password) throws Exception {
    Run run = kegver(REQUEST + OUTPUTS + " " + options).assertStatus(0);

    Bytes encrypted = UserFile.read(bytes("key.pem")).one(FileKind.ENCRYPTED_PRIVATE_KEY);
    assertThat(UserFile.read(Pbes2.decrypt(encrypted, password.toCharArray()).toArray()).kinds())
        .containsExactly(FileKind.PRIVATE_KEY);
    assertThat(run.out() + run.err()).doesNotContain(password);
    assertOwnerOnly("key.pem");
  }
}
