package org.kegver.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.kegver.Report;
import org.kegver.TestCa;
import org.kegver.Vectors;

/** The offline mode. */
class RequestCommandTest extends CommandFixture {
  private static final String FINGERPRINT = TestCa.parameters().fingerprint();

  @Test
  void makesAnRsa2048KeyAndSaysWhatOfflineLacks() throws IOException {
    Run run = kegver("request --params params.pem" + OUTPUTS).assertStatus(0);

    assertThat(run.prose()).contains("key.pem (rsa-2048", "nothing shows that it is unpredictable");
    assertThat(run.err()).isEmpty();
    assertThat(files()).containsExactlyInAnyOrder("params.pem", "key.pem", "request.pem");
    assertThat(file("key.pem")).content().startsWith("-----BEGIN PRIVATE KEY-----\n");
    assertOwnerOnly("key.pem");
    assertThat(kegver(VERIFY + " request.pem").assertStatus(0).out()).contains("ok (offline)");
  }

  @Test
  void namesAreToldApartWithoutAPrefix() throws IOException {
    kegver(
            REQUEST
                + OUTPUTS
                + " --subject /O=b/CN=a --san *.example.org --san bücher.example.org"
                + " --san 192.0.2.1 --san admin@example.org --san https://example.org/a,b")
        .assertStatus(0);

    Report report = TestCa.verifier().verify(bytes("request.pem"));
    assertThat(report.subject()).contains("CN=a,O=b");
    assertThat(report.names())
        .map(name -> name.substring(name.indexOf(':') + 1))
        .containsExactly(
            "*.example.org",
            "xn--bcher-kva.example.org",
            "192.0.2.1",
            "admin@example.org",
            "https://example.org/a,b");
  }

  @ParameterizedTest
  @CsvSource({
    "--subject, www.example.org, TYPE=value",
    "--subject, C=Germany, two letters",
    "--san, two words, two words",
    "--key-type, rsa-1024, rsa-2048",
    "--state, key.state, go together",
    "--ticket, ticket.pem, go together"
  })
  void aBadOptionWritesNothing(String option, String value, String message) throws IOException {
    kegver("request --params params.pem" + OUTPUTS, option, value).assertRefused(message);

    assertThat(files()).containsExactly("params.pem");
  }

  @ParameterizedTest
  @CsvSource({"params-not-hiding.pem, setup proof is false", "params-expired.pem, expired"})
  void parametersThatCannotBeTrustedAreRefused(String vector, String message) throws IOException {
    write("params.pem", Vectors.file(vector));

    kegver(REQUEST + OUTPUTS).assertRefused("params.pem: ", message);

    assertThat(files()).containsExactly("params.pem");
  }

  static Stream<String> spellingsOfTheFingerprint() {
    String upper = FINGERPRINT.toUpperCase(Locale.ROOT);
    return Stream.of(
        FINGERPRINT,
        "SHA256:" + upper,
        upper.replaceAll("(..)(?!$)", "$1:"),
        FINGERPRINT.replaceAll("(.{8})", "$1 "));
  }

  @ParameterizedTest
  @MethodSource("spellingsOfTheFingerprint")
  void theRightFingerprintPasses(String fingerprint) {
    kegver(REQUEST + OUTPUTS + " --fingerprint", fingerprint).assertStatus(0);
  }

  @ParameterizedTest
  @ValueSource(strings = {REQUEST + OUTPUTS, ASK + " --state key.state --out ask.pem"})
  void anotherFingerprintOrPartOfOneStopsTheWork(String line) throws IOException {
    kegver(line, "--fingerprint", Vectors.parameters().fingerprint())
        .assertRefused("not the parameters that you expect", FINGERPRINT);
    kegver(line, "--fingerprint", FINGERPRINT.substring(0, 16)).assertRefused("all 64");
    kegver(line, "--fingerprint", "").assertRefused("all 64");

    assertThat(files()).containsExactly("params.pem");
  }

  @Test
  void aRequestOnStandardOutputStandsAlone() throws IOException {
    input = bytes("params.pem");

    Run run = kegver("request --params - --key-type ec-p256 --key-out key.pem --out -");

    assertThat(run.assertStatus(0).out()).startsWith("-----BEGIN").endsWith("REQUEST-----\n");
    assertThat(TestCa.verifier().verify(run.out().getBytes(UTF_8)).isOk()).isTrue();
    assertThat(run.err()).contains("Request: standard output");
    assertThat(files()).containsExactlyInAnyOrder("params.pem", "key.pem");
  }

  @Test
  void aKeyOnStandardOutputStandsAlone() {
    assertThat(kegver(REQUEST + " --key-out - --out request.pem").assertStatus(0).out())
        .startsWith("-----BEGIN PRIVATE KEY")
        .endsWith("KEY-----\n");
  }

  @Test
  void progressOnATerminalIsWipedAfterwards() {
    terminal = true;

    Run run = kegver(REQUEST + OUTPUTS).assertStatus(0);

    assertThat(run.err()).contains("\rMaking the key").endsWith(" \r").doesNotContain("\n");
    assertThat(run.out()).doesNotContain("Making the key");
  }
}
