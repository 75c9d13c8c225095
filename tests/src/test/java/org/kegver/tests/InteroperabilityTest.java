package org.kegver.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.kegver.tests.Programs.words;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.kegver.KeyType;
import org.kegver.TestCa;
import org.kegver.Vectors;
import org.kegver.tests.Programs.Result;

/** Other programs take the keys and requests that the built command writes. */
@Tag("slow")
class InteroperabilityTest {
  private static final String REQUEST =
      "request --params params.pem --subject CN=www.example.org,O=Example --san www.example.org"
          + " --san 127.0.0.1 --key-type %1$s --key-out %2$s.key --out %2$s.csr";
  private static final Pattern LISTENING = Pattern.compile("ACCEPT (127\\.0\\.0\\.1:\\d+)\\R");

  @TempDir private static Path folder;
  private static Programs programs;

  @BeforeAll
  static void makeAKeyOfEachType() throws IOException {
    programs = Programs.in(folder);
    Files.writeString(folder.resolve("params.pem"), TestCa.paramsPem());
    for (KeyType type : KeyType.values()) {
      programs.kegver(words(REQUEST.formatted(type, type))).assertStatus(0);
    }
  }

  @ParameterizedTest
  @EnumSource
  void opensslAcceptsTheRequestAndItsKey(KeyType type) {
    Openssl openssl = new Openssl(programs);

    // OpenSSL 3.0 exits with 0 also when the signature is false.
    assertThat(openssl.run("req -verify -noout -text -in " + type + ".csr"))
        .contains("verify OK", "DNS:www.example.org, IP Address:127.0.0.1");
    assertThat(openssl.run("pkey -check -noout -in " + type + ".key")).contains("Key is valid");
    assertThat(openssl.run("pkey -pubout -in " + type + ".key"))
        .isEqualTo(openssl.run("req -pubkey -noout -in " + type + ".csr"));
  }

  @ParameterizedTest
  @EnumSource
  void keytoolReadsTheRequest(KeyType type) {
    Result result =
        programs.run("keytool", words("-J-Duser.language=en -printcertreq -file " + type + ".csr"));

    assertThat(result.assertStatus(0).out())
        .contains("CN=www.example.org, O=Example", "DNSName: www.example.org");
  }

  @Test
  void goReadsTheRequests() throws IOException {
    Files.write(folder.resolve("main.go"), Vectors.resource("/read-requests.go"));
    List<String> files = Stream.of(KeyType.values()).map(type -> type + ".csr").toList();

    Result result =
        programs
            .withTimeout(Duration.ofMinutes(5))
            .run("go", words("run main.go", files.toArray(String[]::new)));

    assertThat(result.assertStatus(0).out().lines())
        .isEqualTo(
            files.stream()
                .map(file -> file + " CN=www.example.org,O=Example [www.example.org] [127.0.0.1]")
                .toList());
  }

  @ParameterizedTest
  @CsvSource({"rsa-2048, --password-env SECRET", "ec-p384, --password-file password"})
  void opensslOpensAKeyUnderANonAsciiPassword(String type, String source) throws IOException {
    String password = "pässwörd 密码 🔑";
    Files.writeString(folder.resolve("password"), password + "\n");
    Openssl openssl = new Openssl(programs);
    String name = "locked-" + type;

    programs
        .withBareEnvironment()
        .withVariable("SECRET", password)
        .kegver(words(REQUEST.formatted(type, name) + " " + source))
        .assertStatus(0);

    assertThat(openssl.run("pkey -check -noout -passin file:password -in " + name + ".key"))
        .contains("Key is valid");
    assertThat(openssl.run("asn1parse -in " + name + ".key")).contains("PBES2", "aes-256");
    programs.run("openssl", words("pkey -passin pass:wrong -in " + name + ".key")).assertStatus(1);
  }

  @ParameterizedTest
  @EnumSource
  void aCertificateFromOpensslServesTlsAndPassesAnAudit(KeyType type) {
    Openssl openssl = new Openssl(programs);
    openssl.run(
        "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -subj /CN=Example-CA"
            + " -keyout ca.key -out ca.pem");
    openssl.run(
        "x509 -req -CA ca.pem -CAkey ca.key -copy_extensions copy -out cert.pem -in "
            + type
            + ".csr");

    String serve = "s_server -accept 127.0.0.1:0 -www -cert cert.pem -key " + type + ".key";
    try (Running server = programs.start(Programs.require("openssl"), words(serve))) {
      server.until(() -> LISTENING.matcher(server.out()).find());
      Matcher address = LISTENING.matcher(server.out());
      assertThat(address.find()).as(server.out()).isTrue();

      assertThat(
              openssl.run(
                  "s_client -brief -CAfile ca.pem -verify_return_error"
                      + " -verify_hostname www.example.org -connect "
                      + address.group(1)))
          .contains("CONNECTION ESTABLISHED", "Verification: OK");
    }
    programs
        .kegver(
            words("verify --params params.pem --cert cert.pem --ca-cert ca.pem " + type + ".csr"))
        .assertStatus(0);
  }
}
