package org.kegver.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.jna.NativeLibrary;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** SoftHSM, with one token in a folder of the test's own. */
final class SoftHsm {
  static final String PIN = "pin-73914";
  private static final Path LIBRARY = Path.of("/usr/lib/softhsm/libsofthsm2.so");

  private final Path home = TestService.newFolder();
  private final Path tokens = home.resolve("tokens");
  private final Path away = home.resolve("away");

  SoftHsm() throws Exception {
    assumeTrue(Files.exists(LIBRARY), "softhsm2 is not installed");
    Files.createDirectory(tokens);
    Files.writeString(pinFile(), PIN + "\n");
    String configuration =
        Files.writeString(home.resolve("conf"), "directories.tokendir = " + tokens + "\n")
            .toString();
    // The library reads this variable whenever it is initialized, and Java cannot set one.
    NativeLibrary.getInstance("c")
        .getFunction("setenv")
        .invokeInt(new Object[] {"SOFTHSM2_CONF", configuration, 1});
    ProcessBuilder init =
        new ProcessBuilder(
            List.of(
                "softhsm2-util",
                "--init-token",
                "--free",
                "--label",
                "test",
                "--pin",
                PIN,
                "--so-pin",
                "officer"));
    init.environment().put("SOFTHSM2_CONF", configuration);
    Process process = init.redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
  }

  Path pinFile() {
    return home.resolve("pin");
  }

  String[] settings(String key) {
    return new String[] {
      "--kegver.pkcs11.library=" + LIBRARY,
      "--kegver.pkcs11.token=test",
      "--kegver.pkcs11.key=" + key,
      "--kegver.pkcs11.pin-file=" + pinFile()
    };
  }

  void unplug() throws IOException {
    Files.move(tokens, away);
    Files.createDirectory(tokens);
  }

  void plugIn() throws IOException {
    Files.delete(tokens);
    Files.move(away, tokens);
  }
}
