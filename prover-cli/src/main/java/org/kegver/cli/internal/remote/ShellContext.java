package org.kegver.cli.internal.remote;

import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.kegver.cli.internal.shell.PasswordOptions;
import org.kegver.cli.internal.shell.ProgressLine;
import org.kegver.cli.internal.shell.Shell;
import org.kegver.client.sibling.ClientContext;
import org.kegver.sibling.io.BoundedReads;

/** The client's view of one run of a command. The password is read at most once. */
public final class ShellContext implements ClientContext {
  private final Shell shell;
  private final PasswordOptions passwords;
  private final Duration maxWait;
  private final ProgressLine progress;
  private char @Nullable [] password;

  public ShellContext(Shell shell, PasswordOptions passwords, Duration maxWait) {
    this.shell = shell;
    this.passwords = passwords;
    this.maxWait = maxWait;
    this.progress = shell.progress();
  }

  @Override
  public Clock clock() {
    return shell.clock();
  }

  @Override
  public Optional<String> variable(String name) {
    return shell.variable(name);
  }

  @Override
  public Duration maxWait() {
    return maxWait;
  }

  @Override
  public Optional<char[]> newPassword() {
    if (password == null) {
      password = passwords.forNewFile(shell).orElse(null);
    }
    return Optional.ofNullable(password);
  }

  @Override
  public char[] existingPassword() {
    if (password == null) {
      password = passwords.forExistingFile(shell);
    }
    return password;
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
