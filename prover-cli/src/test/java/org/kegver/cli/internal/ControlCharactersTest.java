package org.kegver.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.kegver.Vectors;
import org.kegver.cli.internal.demo.DemoCommand;
import org.kegver.cli.internal.shell.Shell;
import org.kegver.sibling.format.DerWriter;

/** Other people's text never acts on a terminal or forges a line. */
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "its file names cannot hold these characters")
class ControlCharactersTest extends CommandFixture {
  private static final String HOSTILE = "a\033[2J\r\nb\u009b\u202e\177\"\\z";

  /** Hexadecimal is the one form in which a subject may hold such text. */
  private static final String SUBJECT = "CN=#" + DerWriter.utf8(HOSTILE).hex();

  @Test
  void inASubject() throws IOException {
    samples("ticket-key.pem");
    kegver(ASK + " --state state --out ask --subject", SUBJECT).assertStatus(0);

    assertEscaped(kegver("inspect state"));
    assertEscaped(kegver("inspect ask"));
    assertEscaped(kegver("ticket issue --params params.pem --out ticket ask"));
    kegver("request --params params.pem --state state --ticket ticket" + OUTPUTS).assertStatus(0);
    assertEscaped(kegver("inspect --params params.pem request.pem"));
    assertEscaped(kegver("inspect --json request.pem"));
    assertEscaped(kegver(VERIFY + " --json request.pem"));
  }

  @Test
  void inACasName() throws Exception {
    write("params.pem", renamedParameters(HOSTILE).pem());

    assertEscaped(kegver("inspect params.pem"));
    assertThat(assertEscaped(kegver("inspect --json params.pem")).field("name")).isEqualTo(HOSTILE);
  }

  @Test
  void inTheNamesOfFiles() throws IOException {
    assertEscaped(kegver(VERIFY, HOSTILE).assertStatus(2));
    assertEscaped(kegver(REQUEST, "--key-out", HOSTILE + "key", "--out", HOSTILE).assertStatus(0));
    assertEscaped(kegver(ASK, "--state", HOSTILE + "state", "--out", HOSTILE + "ask"));
    assertEscaped(kegver(REQUEST + " --key-out k --out", HOSTILE).assertStatus(2));
    assertEscaped(kegver(VERIFY + " ."));
    assertEscaped(kegver("verify r --params", HOSTILE));
    for (String command : List.of(VERIFY + " --json", "inspect --json")) {
      assertThat(assertEscaped(kegver(command, HOSTILE)).field("file")).isEqualTo(HOSTILE);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "help",
        VERIFY + " r --at",
        VERIFY + " r --key-type",
        VERIFY + " r --max-attempt",
        REQUEST + OUTPUTS + " --subject",
        REQUEST + OUTPUTS + " --san"
      })
  void inAnArgumentThatIsRefused(String line) {
    assertEscaped(kegver(line, HOSTILE).assertStatus(2));
  }

  @Test
  void inTheDemosFolder() throws IOException {
    variables.put("TMPDIR", Files.createDirectory(file(HOSTILE)).toString());
    StringWriter out = new StringWriter();
    // Commands that do nothing end the demo at its first step, and save the search for primes.
    Shell shell =
        new Shell(
            folder,
            variables,
            InputStream.nullInputStream(),
            new PrintWriter(out),
            new PrintWriter(out),
            Vectors.CLOCK,
            false);

    assertThatIllegalStateException()
        .isThrownBy(new DemoCommand((child, line) -> 2).in(shell)::call);

    assertEscaped(new Run(0, out.toString(), ""));
  }

  private static Run assertEscaped(Run run) {
    assertThat((run.out() + run.err()).replace("\n", "⏎"))
        .contains("[2J")
        .doesNotContainPattern("[\\p{Cc}\\p{Cf}]")
        .doesNotContain("⏎b");
    return run;
  }
}
