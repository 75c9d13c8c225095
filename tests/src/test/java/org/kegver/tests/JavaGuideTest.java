package org.kegver.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.kegver.TestCa;

class JavaGuideTest {
  private static final Path GUIDE = Build.ROOT.resolve("docs/certificates/java-keys.md");
  private static final Pattern JAVA = Pattern.compile("```java\\R(.*?)```", Pattern.DOTALL);

  @Test
  void theJavaExamplesCompileAndVerifyAKey(@TempDir Path folder) throws IOException {
    writeExample(folder, folder);
    String libraries = Build.command().getParent().resolveSibling("lib") + "/*";

    Programs.Result result =
        Programs.in(folder).run("java", "-cp", libraries, "Example.java").assertStatus(0);

    assertThat(result.out()).startsWith("ok: ").contains("online");
    assertThat(Files.readString(GUIDE)).contains(result.out().strip());
  }

  /** The examples as one class, and the files that it reads. */
  static void writeExample(Path sources, Path folder) throws IOException {
    String examples =
        JAVA.matcher(Files.readString(GUIDE))
            .results()
            .map(block -> block.group(1))
            .collect(Collectors.joining());
    Files.writeString(
        sources.resolve("Example.java"),
        """
        import java.nio.file.*;
        import java.util.*;
        import org.kegver.*;

        class Example {
          public static void main(String[] arguments) throws Exception {
            %s
          }
        }
        """
            .formatted(examples));
    Files.writeString(
        Files.createDirectory(folder.resolve("ca")).resolve("params.pem"),
        TestCa.parameters().pem());
    Files.write(folder.resolve("ca/ticket-key.pem"), TestCa.sample("ticket-key.pem"));
  }
}
