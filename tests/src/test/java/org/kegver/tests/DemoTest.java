package org.kegver.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.kegver.tests.Programs.Result;

/** A newcomer's first minutes. */
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "pastes commands into a POSIX shell")
class DemoTest {
  @TempDir private Path folder;

  @Test
  void passesAndEachCommandThatItSuggestsWorks() throws IOException {
    Path temporary = Files.createDirectory(folder.resolve("it's a $folder"));
    Programs programs = Programs.in(folder).withVariable("TMPDIR", temporary.toString());

    Result demo = programs.kegver("demo").assertStatus(0);

    assertThat(demo.err()).isEmpty();
    assertThat(demo.out())
        .containsSubsequence(
            "2048-bit group",
            "Trapdoor:    discarded",
            "rsa-2048",
            "request.pem: ok (online)",
            "cheat.pem: bad-proof",
            "To try next:")
        .containsPattern("\\[\\d+\\.\\d\\d s; request.pem is \\d+\\.\\d kB]");
    assertThat(folder.toFile().list()).containsExactly("it's a $folder");
    Path made = temporary.toFile().listFiles()[0].toPath();
    assertThat(made.resolve("ca/trapdoor.pem")).doesNotExist();

    List<String> suggested =
        demo.out().lines().dropWhile(line -> !line.endsWith("To try next:")).skip(1).toList();
    assertThat(suggested).hasSize(3);
    suggested.forEach(line -> programs.run("sh", "-c", line).assertStatus(0));
  }
}
