package org.kegver.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.kegver.Parameters;

class SetupCommandTest extends CommandFixture {
  private static final String SETUP = "setup --name CA --group-bits 2048";

  /** One test for all that needs the search for safe primes. DemoTest has the other defaults. */
  @Test
  void makesAWorkingCaAsAsked() throws IOException {
    terminal = true;
    Run run =
        kegver(
                "setup --group-bits 2048 --days 10 --window-factor 20 --keep-trapdoor --out new/ca",
                "--name",
                "Exämple, CA")
            .assertStatus(0);

    Parameters made = Parameters.read(bytes("new/ca/params.pem"));
    assertThat(made.name()).isEqualTo("Exämple, CA");
    assertThat(made.groupBits()).isEqualTo(2048);
    assertThat(made.windowFactor()).isEqualTo(20);
    assertThat(Duration.between(made.notBefore(), made.notAfter())).hasDays(10);
    assertThat(run.out()).contains("Fingerprint: " + made.fingerprint(), "forges transcripts");
    assertThat(run.err()).contains("\rPreparing the sieve", "\rProving").endsWith(" \r");
    assertOwnerOnly("new/ca/ticket-key.pem", "new/ca/trapdoor.pem");
    assertThat(kegver("inspect --json new/ca/trapdoor.pem").field("parameters"))
        .isEqualTo(made.fingerprint());
    kegver("ticket ask --params new/ca/params.pem --state s --out ask.pem").assertStatus(0);
    kegver("ticket issue --params new/ca/params.pem --out ticket.pem ask.pem").assertStatus(0);
  }

  @ParameterizedTest
  @CsvSource({
    "--group-bits 1024, 2048 to 4096",
    "--group-bits 4098, 2048 to 4096",
    "--group-bits 2049, even",
    "--group-bits many, --group-bits",
    "--days 0, days",
    "--window-factor 13, 14 to 57",
    "--window-factor 58, 14 to 57"
  })
  void aValueOutOfRangeLeavesNoFolder(String option, String message) {
    kegver("setup --name CA --out ca " + option).assertRefused(message);

    assertThat(file("ca")).doesNotExist();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", " ", "two\nlines"})
  void theNameMustBeReadable(String name) {
    kegver("setup --out ca --name", name).assertRefused("the CA's name");
  }

  @ParameterizedTest
  @ValueSource(strings = {"params.pem", "ticket-key.pem", "trapdoor.pem"})
  void anEarlierSetupIsNoticedBeforeTheSearch(String name) throws IOException {
    terminal = true;
    write("ca/" + name, "earlier");

    kegver(SETUP + " --out ca").assertRefused(name, "already exists");

    assertThat(file("ca").toFile().list()).containsExactly(name);
    assertThat(file("ca/" + name)).hasContent("earlier");
  }

  @ParameterizedTest
  @ValueSource(strings = {"-", "params.pem"})
  void theOutputMustBeAFolder(String name) {
    kegver(SETUP + " --out", name).assertRefused("must be a folder");
  }
}
