package org.kegver.cli.internal;

import java.io.IOException;
import org.kegver.cli.internal.demo.SharedKeygenWarmUp;
import org.kegver.cli.internal.shell.Shell;

/** What `kegver warm-up` runs, so that the classes of the everyday commands are loaded. */
public final class WarmUp {
  private WarmUp() {}

  public static void main(String[] arguments) throws ClassNotFoundException {
    // Every command starts in this class, so it must be archived, though nothing below loads it.
    Class.forName(KegverMain.class.getName());
    Shell shell = Shell.ofProcess();
    int status = Cli.run(shell, "demo");
    try {
      SharedKeygenWarmUp.shareSmallKeys(shell, Cli::run);
    } catch (IOException | RuntimeException noLoopback) {
      // Only the `shared` commands then start later.
    }
    System.exit(status);
  }
}
