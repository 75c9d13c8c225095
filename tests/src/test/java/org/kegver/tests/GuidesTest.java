package org.kegver.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.kegver.tests.GuideShell.SCENARIOS;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.kegver.tests.Guide.Block;

/**
 * Runs the guides as they are printed. The file {@code guides/README.md} among the resources
 * describes the scenarios.
 */
@DisabledOnOs(OS.WINDOWS)
class GuidesTest {
  @TempDir private Path temporary;

  static List<String> scenarios() {
    String wanted = System.getProperty("kegver.scenario", ".*");
    return Stream.of(SCENARIOS.toFile().list())
        .filter(name -> name.matches("(" + wanted + ")\\.scenario"))
        .sorted()
        .toList();
  }

  @Tag("slow")
  @Timeout(value = 20, unit = TimeUnit.MINUTES)
  @ParameterizedTest
  @MethodSource("scenarios")
  void theCommandsPrintWhatTheGuidesShow(String scenario) throws IOException {
    List<Block> blocks = new ArrayList<>();
    for (String line : Files.readAllLines(SCENARIOS.resolve(scenario))) {
      if (line.startsWith("$ ")) {
        blocks.add(new Block(scenario, line.substring(2), List.of()));
      } else if (line.startsWith("needs ")) {
        Programs.require(line.substring("needs ".length()));
      } else if (!line.isBlank() && !line.startsWith("#")) {
        List<Block> page = Guide.blocks(line, Files.readString(Build.ROOT.resolve(line)));
        assertThat(page).as("the commands of " + line).isNotEmpty();
        blocks.addAll(page);
      }
    }

    GuideShell.run(temporary, blocks, command());
  }

  @Test
  void everyGuideWithCommandsIsRunOrNeedsAnOutsideSystem() throws IOException {
    List<String> listed = new ArrayList<>();
    for (File file : SCENARIOS.toFile().listFiles(file -> !file.getName().endsWith(".md"))) {
      Files.readAllLines(file.toPath()).forEach(line -> listed.add(line.split(":")[0]));
    }
    List<String> guides = new ArrayList<>();
    try (Stream<Path> files = Files.walk(Build.ROOT.resolve("docs"))) {
      for (Path file : files.toList()) {
        String name = Build.ROOT.relativize(file).toString();
        if (name.matches("docs/(certificates|ca|audit|shared)/.*\\.md")
            && !Guide.blocks(name, Files.readString(file)).isEmpty()) {
          guides.add(name);
        }
      }
    }

    assertThat(guides).isSubsetOf(listed);
  }

  @Test
  void aFailedCommandIsNoticed() {
    List<Block> blocks = Guide.blocks("a.md", "# A\n```sh\nfalse\ntrue\n```\n");

    assertThatThrownBy(() -> GuideShell.run(temporary, blocks, temporary.resolve("unused")))
        .hasMessageContaining("a.md:2 failed");
  }

  @Test
  void aLineThatWasNotPrintedIsNoticed() {
    Block block = Guide.blocks("a.md", "```sh\nls\n```\n```text\nMade ... keys\nok\n```\n").get(0);

    assertThat(block.missingFrom("Made  2 keys\nmore\nok\n")).isEmpty();
    assertThat(block.missingFrom("ok\nMade 2 keys\nnot ok\n")).containsExactly("ok");
  }

  /** The property {@code kegver.home} names an unpacked archive to use in place of the build. */
  private static Path command() {
    String home = System.getProperty("kegver.home");
    return home == null ? Build.command() : Path.of(home, "bin/kegver").toAbsolutePath();
  }
}
