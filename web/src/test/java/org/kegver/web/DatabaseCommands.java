package org.kegver.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.kegver.web.internal.start.DatabaseCommand;

/** Runs {@code kegver database} in this process. */
public final class DatabaseCommands {
  private DatabaseCommands() {}

  /** Returns what it printed, on both streams. */
  public static String run(int status, String command, Path folder, String... settings) {
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    PrintStream out = new PrintStream(printed, true, UTF_8);
    String[] arguments =
        Stream.concat(
                Stream.of(command, "--data", folder.toString()),
                Stream.of(settings).map(setting -> "--" + setting))
            .toArray(String[]::new);
    int exit = DatabaseCommand.run(out, out, arguments);
    assertThat(exit).as(printed.toString(UTF_8)).isEqualTo(status);
    return printed.toString(UTF_8);
  }
}
