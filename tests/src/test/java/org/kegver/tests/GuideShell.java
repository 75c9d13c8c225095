package org.kegver.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.kegver.TestCa;
import org.kegver.tests.Guide.Block;

/** Runs the blocks of guides, and fails if one fails or does not print what its page shows. */
final class GuideShell {
  static final Path SCENARIOS = Build.ROOT.resolve("tests/src/test/resources/guides");

  private GuideShell() {}

  /** One shell runs all blocks, so that a folder or a variable lasts as it does for a reader. */
  static void run(Path temporary, List<Block> blocks, Path command) throws IOException {
    Path folder = Files.createDirectory(temporary.resolve("work"));
    Path bin = Files.createDirectory(temporary.resolve("bin"));
    Files.createSymbolicLink(bin.resolve("kegver"), command);
    Files.createSymbolicLink(folder.resolve("kegver"), command);
    for (String name : List.of("params.pem", "ticket-key.pem")) {
      Files.write(temporary.resolve(name), TestCa.sample(name));
    }
    for (int i = 0; i < blocks.size(); i++) {
      Files.writeString(temporary.resolve(i + ".sh"), blocks.get(i).script() + "\n");
    }

    Programs.Result result =
        Programs.in(folder)
            .withTimeout(Duration.ofMinutes(15))
            .withVariable("PATH", bin + File.pathSeparator + System.getenv("PATH"))
            .withVariable("TMPDIR", temporary.toString())
            .withVariable("CHECKOUT", Build.ROOT.toString())
            .withVariable("INSTALLED", command.getParent().getParent().toString())
            .withVariable("KEGVER_WEB_LIB", serviceJars(command))
            .run("bash", SCENARIOS.resolve("run.bash").toString(), temporary.toString());

    // JUnit would warn of links that lead out of its folder.
    Files.delete(bin.resolve("kegver"));
    Files.delete(folder.resolve("kegver"));

    List<String> faults = new ArrayList<>();
    for (int i = 0; Files.exists(temporary.resolve(i + ".out")); i++) {
      Block block = blocks.get(i);
      String output = Files.readString(temporary.resolve(i + ".out"));
      System.out.printf("== %s%n%s%n--%n%s", block.source(), block.script(), output);
      List<String> missing = block.missingFrom(output);
      if (!Files.exists(temporary.resolve(i + ".done"))) {
        faults.add("%s failed:%n%s".formatted(block.source(), output));
      } else if (!missing.isEmpty()) {
        faults.add(
            "%s did not print \"%s\":%n%s".formatted(block.source(), missing.get(0), output));
      }
    }
    assertThat(faults).isEmpty();
    result.assertStatus(0);
  }

  /** Only the build's own command, which is not yet packed, needs to be told where they are. */
  private static String serviceJars(Path command) {
    return command.startsWith(Build.ROOT) ? Build.ROOT.resolve("web/target/dist").toString() : "";
  }
}
