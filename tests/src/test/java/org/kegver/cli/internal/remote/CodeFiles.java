package org.kegver.cli.internal.remote;

import java.nio.file.Path;
import org.kegver.cli.internal.shell.Shell;

/** Lets the fuzzer into this package. */
public final class CodeFiles {
  private CodeFiles() {}

  public static void read(Shell shell) {
    BearerSecrets.read(shell, "code", Path.of("-"), null);
  }
}
