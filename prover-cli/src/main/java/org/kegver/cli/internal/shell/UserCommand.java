package org.kegver.cli.internal.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.TimeUnit;
import org.kegver.sibling.base.Text;

/** Runs a command line of the user's own in the system's shell, for a limited time. */
public final class UserCommand {
  private static final int MAX_MINUTES = 5;
  private static final int MAX_OUTPUT = 8 << 10;

  /** A failure, as in "ended with status 1", and the beginning of the command's output. */
  public record Failure(String what, String output) {
    public void showOutput(Shell shell) {
      output.lines().forEach(line -> shell.err().println("  " + Text.printable(line)));
    }
  }

  /** The exit status, unless the program was killed, and the beginning of its output. */
  public record Ended(OptionalInt status, String output) {
    public String clause() {
      return status.isPresent()
          ? "ended with status " + status.getAsInt()
          : "did not end within " + MAX_MINUTES + " minutes, and was killed";
    }
  }

  private UserCommand() {}

  /** Runs the command with no input and these extra variables. Returns empty if it succeeded. */
  public static Optional<Failure> run(String command, Path folder, Map<String, String> variables)
      throws IOException {
    boolean windows = System.getProperty("os.name", "").startsWith("Windows");
    ProcessBuilder builder =
        new ProcessBuilder(
                windows ? List.of("cmd", "/c", command) : List.of("/bin/sh", "-c", command))
            .directory(folder.toAbsolutePath().toFile());
    builder.environment().putAll(variables);
    Ended ended = run(builder);
    return ended.status().equals(OptionalInt.of(0))
        ? Optional.empty()
        : Optional.of(new Failure(ended.clause(), ended.output()));
  }

  /** Runs a program with no input. */
  public static Ended run(ProcessBuilder builder) throws IOException {
    // Use a file, since a pipe would stay open as long as any daemon that the command starts.
    Path output = Files.createTempFile("kegver-output", ".txt");
    try {
      OptionalInt status =
          await(builder.redirectErrorStream(true).redirectOutput(output.toFile()).start());
      try (InputStream in = Files.newInputStream(output)) {
        return new Ended(status, new String(in.readNBytes(MAX_OUTPUT), UTF_8));
      }
    } finally {
      Files.deleteIfExists(output);
    }
  }

  private static OptionalInt await(Process process) throws IOException {
    process.getOutputStream().close();
    try {
      if (process.waitFor(MAX_MINUTES, TimeUnit.MINUTES)) {
        return OptionalInt.of(process.exitValue());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    List<ProcessHandle> children = process.descendants().toList();
    process.destroyForcibly();
    children.forEach(ProcessHandle::destroyForcibly);
    return OptionalInt.empty();
  }
}
