package org.kegver.cli.internal;

import org.kegver.cli.internal.shell.Shell;

/** Starts the kegver command. */
public final class KegverMain {
  private KegverMain() {}

  public static void main(String[] arguments) {
    System.exit(Cli.run(Shell.ofProcess(), arguments));
  }
}
