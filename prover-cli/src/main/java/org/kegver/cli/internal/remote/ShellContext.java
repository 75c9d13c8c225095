package org.kegver.cli.internal.remote;

import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.Optional;
import org.kegver.cli.internal.shell.PasswordOptions;
import org.kegver.cli.internal.shell.ProgressLine;
import org.kegver.cli.internal.shell.Shell;
import org.kegver.client.sibling.ClientContext;
import org.kegver.sibling.io.BoundedReads;

/** The client's view of one run of a command. */
public record ShellContext(
    Shell shell, PasswordOptions passwords, Duration maxWait, ProgressLine progress)
    implements ClientContext {

  @Override
  public Clock clock() {
    return shell.clock();
  }

  @Override
  public Optional<String> variable(String name) {
    return shell.variable(name);
  }

  @Override
  public Optional<char[]> newPassword() {
    return passwords.forNewFile(shell);
  }

  @Override
  public char[] existingPassword() {
    return passwords.forExistingFile(shell);
  }

  @Override
  public void note(String clause) {
    shell.error("note: " + clause);
  }

  @Override
  public void showProgress(String status) {
    progress.clear();
    if (!status.isEmpty()) {
      progress.show(status);
    }
  }

  @Override
  public <T> T read(Path file, BoundedReads.Reader<T> reader) {
    return shell.read(file, reader);
  }
}
