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
    Path resolved = shell.resolve(dir);
    // Keep the path as the user typed it, for messages, if it leads to the same folder.
    return resolved.toAbsolutePath().equals(dir.toAbsolutePath()) ? dir : resolved;
  }
}
