package org.kegver.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The commands that write a secret file and an open one check both before they start. */
class OutputsTest extends CommandFixture {
  static Stream<String> commands() {
    return Stream.of(
        REQUEST + " --key-out %s --out %s",
        REQUEST + " --out %s --key-out %s",
        ASK + " --state %s --out %s",
        ASK + " --out %s --state %s");
  }

  /** Work would then show as progress, ahead of the message that must come first. */
  @BeforeEach
  void watchForProgress() {
    terminal = true;
  }

  @ParameterizedTest
  @MethodSource("commands")
  void aFileIsNeverOverwritten(String command) throws IOException {
    write("old", "precious");

    kegver(command.formatted("new", "old")).assertRefused("old already exists");

    assertThat(file("old")).hasContent("precious");
    assertThat(files()).containsExactlyInAnyOrder("params.pem", "old");
  }

  @ParameterizedTest
  @MethodSource("commands")
  void aPlaceThatCannotBeWrittenIsNamed(String command) throws IOException {
    for (String name : List.of("missing/b", "params.pem/b", "b".repeat(300))) {
      kegver(command.formatted("a", name)).assertRefused(Path.of(name) + ": cannot be written");
    }

    assertThat(files()).containsExactly("params.pem");
  }

  @ParameterizedTest
  @MethodSource("commands")
  void onePathCannotServeTwice(String command) throws IOException {
    for (String same : List.of("a", "./a", "../" + folder.getFileName() + "/a")) {
      kegver(command.formatted("a", same)).assertRefused("two outputs");
    }

    assertThat(files()).containsExactly("params.pem");
  }

  @Test
  void standardOutputCannotServeTwice() {
    kegver(REQUEST + " --key-out - --out -").assertRefused("two outputs");
  }

  @ParameterizedTest
  @MethodSource("commands")
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "links need a privilege")
  void linksHideNothing(String command) throws IOException {
    Files.createSymbolicLink(file("here"), Path.of("."));
    Files.createSymbolicLink(file("dangling"), Path.of("nowhere"));

    kegver(command.formatted("a", "here/a")).assertRefused("two outputs");
    kegver(command.formatted("a", "dangling")).assertRefused("dangling already exists");

    assertThat(files()).containsExactlyInAnyOrder("params.pem", "here", "dangling");
  }
}
