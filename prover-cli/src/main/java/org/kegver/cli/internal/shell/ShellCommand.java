package org.kegver.cli.internal.shell;

import java.util.concurrent.Callable;

/** A command that works in a {@link Shell}, and returns an {@link Exit} status. */
public abstract class ShellCommand implements Callable<Integer> {
  // Picocli makes the commands, so the shell arrives after the constructor and before the call.
  @SuppressWarnings("NullAway.Init")
  protected Shell shell;

  public final ShellCommand in(Shell shell) {
    this.shell = shell;
    return this;
  }
}
