package org.kegver.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.kegver.TestCa;

class CheckConfigCommandTest extends CommandFixture {
  private static final String CHECK = "check-config gate.conf";
  private static final String CONFIG =
      "parameters = params.pem\naudit-log = log/audit.jsonl\narchive = var/archive\nprofile.Web = audit\n";

  @BeforeEach
  void configure() throws IOException {
    write("gate.conf", CONFIG);
  }

  @Test
  void itShowsWhatItUnderstoodAndWritesNothing() throws IOException {
    assertThat(kegver(CHECK).assertStatus(0).out())
        .contains(
            TestCa.parameters().fingerprint(),
            "Profile \"Web\": audit",
            "Any other profile: enforce",
            "Keys made offline: refused",
            "Hashes on blocklists: 0",
            file("var/archive").toString())
        .doesNotContain("NOT NOW");
    assertThat(files()).containsExactlyInAnyOrder("gate.conf", "params.pem");
  }

  @Test
  void itPointsOutExpiredParameters() {
    now = TestCa.parameters().notAfter().plusSeconds(1);

    assertThat(kegver(CHECK).assertStatus(0).out()).contains("NOT NOW");
  }

  @Test
  void itNamesAFault() throws IOException {
    write("gate.conf", CONFIG + "requre-ticket = true");

    kegver(CHECK).assertRefused("gate.conf", "line 5", "requre-ticket");
    kegver("check-config absent.conf").assertRefused("absent.conf", "no such file");
  }

  @ParameterizedTest
  @CsvSource({
    "log, audit log, log is not a folder",
    "log/audit.jsonl/file, audit log, audit.jsonl is not an ordinary file",
    "var, archive, var is not a folder",
    "var/archive, archive, archive is not a folder"
  })
  void itFindsWhatCannotBeWritten(String obstacle, String what, String cause) throws IOException {
    write(obstacle, "a file");

    kegver(CHECK).assertRefused(what + " cannot be written", cause);
  }
}
