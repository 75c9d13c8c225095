package org.kegver.cli;

import org.kegver.cli.internal.Cli;
import org.kegver.cli.internal.shell.Shell;

/** Starts the kegver command. */
public final class Main {
  private Main() {}

  public static void main(String[] arguments) {
    System.exit(Cli.run(Shell.ofProcess(), arguments));
  }
}
