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
    // Messages name the files as the user did, where that leads to the same place.
    return resolved.toAbsolutePath().equals(dir.toAbsolutePath()) ? dir : resolved;
  }
}
