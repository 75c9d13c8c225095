package org.kegver.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;
import static org.kegver.tests.Programs.words;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.kegver.TestCa;

/** A subject goes from the command line to OpenSSL unchanged, in either syntax. */
@Tag("slow")
class SubjectsTest {
  @TempDir private Path folder;

  static Stream<Arguments> subjects() {
    return Stream.of(
        arguments("CN=a,O=b", "/O=b/CN=a", List.of("O=b", "CN=a")),
        arguments(
            "CN=Société Exemple\\, S.A.,OU=R/D\\+QA,L=Zürich,C=CH",
            "/C=CH/L=Zürich/OU=R\\/D\\+QA/CN=Société Exemple, S.A.",
            List.of("C=CH", "L=Zürich", "OU=R/D+QA", "CN=Société Exemple, S.A.")),
        arguments(
            "CN=例え 𠮷,OU=مثال,O=Пример",
            "/O=Пример/OU=مثال/CN=例え 𠮷",
            List.of("O=Пример", "OU=مثال", "CN=例え 𠮷")));
  }

  @ParameterizedTest
  @MethodSource("subjects")
  void showsInTheExpectedOrder(String rfc4514, String slashes, List<String> encoded)
      throws IOException {
    Files.writeString(folder.resolve("params.pem"), TestCa.paramsPem());
    Programs programs = Programs.in(folder);
    Openssl openssl = new Openssl(programs);
    int made = 0;

    for (Programs environment : List.of(programs, programs.withBareEnvironment())) {
      for (String subject : List.of(rfc4514, slashes)) {
        String file = "demandé-" + made++;
        String line = "request --params params.pem --key-type ec-p256 --key-out - --out " + file;
        environment.kegver(words(line, "--subject", subject)).assertStatus(0);

        String show = "req -noout -subject -in " + file + " -nameopt ";
        assertThat(openssl.run(show + "utf8,sep_multiline").lines().skip(1).map(String::strip))
            .isEqualTo(encoded);
        assertThat(openssl.run(show + "RFC2253,-esc_msb").strip()).isEqualTo("subject=" + rfc4514);
      }
    }
  }
}
