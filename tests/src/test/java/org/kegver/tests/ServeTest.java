package org.kegver.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What only a real process shows of {@code kegver serve}: its streams, variables and lock. */
@Tag("slow")
class ServeTest {
  @Test
  void theWelcomeShowsNoSecretAndASecondProcessIsToldWhyItCannotStart(@TempDir Path folder)
      throws IOException {
    Path data = folder.resolve("data");
    Path other = folder.resolve("other");
    // Neither the variable nor another program's settings may move the ledger away from its keys.
    Files.writeString(folder.resolve("application.properties"), "spring.datasource.url=jdbc:none");
    try (Server server = Server.start(Map.of("KEGVER_DATA", other.toString()), data)) {
      assertThat(data.resolve("ledger.mv.db")).exists();
      assertThat(other).doesNotExist();
      assertThat(server.out()).contains("admin-password.txt", " enroll --ca " + server.url());
      for (String secret : List.of("admin-password.txt", "admin-token.txt", "demo-code.txt")) {
        assertThat(server.out()).doesNotContain(Files.readString(server.file(secret)).strip());
      }

      Programs.Result second =
          Programs.in(folder)
              .withVariable("KEGVER_WEB_LIB", Build.ROOT.resolve("web/target/dist").toString())
              .withVariable("JAVA_OPTS", "-XX:TieredStopAtLevel=1")
              .kegver("serve", "--data", "data", "--port", "0")
              .assertStatus(3);

      assertThat(second.out()).isEmpty();
      assertThat(second.err())
          .startsWith("kegver: another kegver serve is using this data folder")
          .hasLineCount(1);
    }
  }
}
