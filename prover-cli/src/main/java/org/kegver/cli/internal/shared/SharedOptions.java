package org.kegver.cli.internal.shared;

import java.nio.file.Path;
import org.kegver.cli.internal.shell.Shell;
import picocli.CommandLine.Option;

/** The option that names a party's folder. */
public final class SharedOptions {
  @Option(
      names = "--dir",
      paramLabel = "DIR",
      description = "This party's folder. Default: the current one.")
  Path dir = Path.of(".");

  public Path folder(Shell shell) {
    return asTyped(shell, dir);
  }

  /** Keeps the path as the user typed it, for messages, if it leads to the same folder. */
  static Path asTyped(Shell shell, Path dir) {
    Path resolved = shell.resolve(dir);
    return resolved.toAbsolutePath().equals(dir.toAbsolutePath()) ? dir : resolved;
  }
}
