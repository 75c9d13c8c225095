package org.kegver.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.kegver.cli.internal.KegverMain;

/** {@code kegver renew --watch} as a process of its own. */
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "it sends SIGTERM")
@Tag("slow")
class RenewWatchTest extends ClientFixture {
  @Test
  void itRenewsANewFolderAndEndsWellOnSigterm() throws Exception {
    Files.writeString(file("token"), ClusterTokens.sign("watched", "one"));
    kegver(enroll(server.url()).replace("--code-file code.txt", "--jwt-file token"))
        .assertStatus(0);
    String firstKey = text("out/key.pem");
    kegver("renew --watch --force out").assertStatus(2);
    Files.createDirectory(file("etc"));
    Files.setPosixFilePermissions(file("etc"), Files.getPosixFilePermissions(file("out")));
    String[] line = {
      "-XX:TieredStopAtLevel=1",
      "-cp",
      System.getProperty("java.class.path"),
      KegverMain.class.getName(),
      "renew",
      "--watch",
      "--all",
      "etc",
      "--days-left",
      "91",
      "--keep-key",
      "--reload",
      "kill -TERM $PPID"
    };
    Path java = Path.of(System.getProperty("java.home"), "bin", "java");
    try (Running running = programs().start(java, line)) {
      running.until(() -> running.out().contains("Waiting"));
      Files.writeString(file("token"), ClusterTokens.sign("watched", "two"));
      Files.move(file("out"), file("etc/www"));

      assertThat(running.await().assertStatus(0).out())
          .containsSubsequence("Watching etc/www", "Renewed etc/www", "Reloaded", "Stopped");
    }
    assertThat(list("etc/www/versions")).hasSize(2);
    // Only the new token, which is another pod's, can have overruled --keep-key.
    assertThat(text("etc/www/key.pem")).isNotEqualTo(firstKey);
    kegver("status etc/www").assertStatus(0);
  }
}
