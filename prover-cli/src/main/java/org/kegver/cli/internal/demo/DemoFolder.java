package org.kegver.cli.internal.demo;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToIntBiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.kegver.InputException;
import org.kegver.cli.internal.shell.Shell;
import org.kegver.cli.internal.shell.TextLayout;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.io.DurableFiles;

/** A folder in which a demo runs real commands, and shows each with what it printed. */
public final class DemoFolder {
  private final Shell shell;
  private final ToIntBiFunction<Shell, String[]> kegver;
  private final Path folder;

  /** The function runs a command line in a shell and gives its exit status. */
  public DemoFolder(Shell shell, ToIntBiFunction<Shell, String[]> kegver) {
    this(shell, kegver, null);
  }

  /** Works in the chosen folder, which must be new or empty, or else in a temporary one. */
  DemoFolder(Shell shell, ToIntBiFunction<Shell, String[]> kegver, @Nullable Path chosen) {
    this.shell = shell;
    this.kegver = kegver;
    this.folder = (chosen == null ? temporary(shell) : empty(shell, chosen)).toAbsolutePath();
    shell.out().println("Working in " + Text.printable(folder.toString()));
  }

  private static Path temporary(Shell shell) {
    Path parent =
        Path.of(shell.variable("TMPDIR").orElseGet(() -> System.getProperty("java.io.tmpdir")));
    try {
      return Files.createTempDirectory(parent, "kegver-demo-");
    } catch (IOException e) {
      throw Shell.failure(parent, "cannot hold the demo's folder", e);
    }
  }

  private static Path empty(Shell shell, Path chosen) {
    Path folder = shell.resolve(chosen);
    if (Shell.isStream(chosen) || (Files.exists(folder) && !Files.isDirectory(folder))) {
      throw new InputException(chosen + " is no folder; --out must be a new or an empty one");
    }
    try {
      DurableFiles.createPrivateFolder(folder);
      try (Stream<Path> entries = Files.list(folder)) {
        if (entries.findAny().isPresent()) {
          throw new InputException(
              chosen + " is not empty; --out must be a new or an empty folder");
        }
      }
      DurableFiles.probe(folder.resolve("probe"), DurableFiles.Access.OWNER);
      return folder;
    } catch (IOException e) {
      throw Shell.failure(chosen, "cannot be the demo's folder", e);
    }
  }

  public Path folder() {
    return folder;
  }

  /** A file of the folder, as a word for a command that the user may paste. */
  String path(String file) {
    return Text.shellWord(folder.resolve(file).toString());
  }

  /** The name by which the user started this command. */
  String command() {
    return Text.shellWord(shell.variable("KEGVER_COMMAND").orElse("kegver"));
  }

  void prompt(String line) {
    TextLayout.paragraph(shell.out(), "   $ ", "kegver " + line);
  }

  void show(String output) {
    output.lines().forEach(printed -> shell.out().println("   " + printed));
  }

  /** Runs a command, and shows its output, its time and the sizes of the files that it wrote. */
  void run(int expected, String line, String... written) throws IOException {
    long start = System.nanoTime();
    show(runQuietly(expected, line));
    showTime(start, written);
  }

  /** Shows only the command, and returns its output. */
  public String runQuietly(int expected, String line) {
    prompt(line);
    StringWriter output = new StringWriter();
    Map<String, String> variables = Map.of("XDG_CACHE_HOME", folder.resolve(".cache").toString());
    int status =
        kegver.applyAsInt(
            shell.child(folder, variables, new PrintWriter(output)), line.split(" ", -1));
    if (status != expected) {
      show(output.toString());
      throw new IllegalStateException("`kegver " + line + "` ended with status " + status);
    }
    return output.toString();
  }

  void showTime(long startNanos, String... written) throws IOException {
    double seconds = (System.nanoTime() - startNanos) / 1e9;
    StringBuilder measured = new StringBuilder(String.format(Locale.ROOT, "   [%.2f s", seconds));
    for (String file : written) {
      measured.append("; " + file + " is " + TextLayout.size(Files.size(folder.resolve(file))));
    }
    shell.out().println(measured + "]");
  }
}
