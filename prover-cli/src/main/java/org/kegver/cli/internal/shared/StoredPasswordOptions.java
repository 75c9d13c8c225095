package org.kegver.cli.internal.shared;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.kegver.cli.internal.shell.PasswordOptions;
import org.kegver.cli.internal.shell.Shell;
import picocli.CommandLine.Option;

/** Where the password of a stored share or key comes from. */
public final class StoredPasswordOptions {
  @Option(
      names = "--password-file",
      paramLabel = "FILE",
      description = "The password is this file's first line. Default: ask, if one is needed.")
  @Nullable Path file;

  @Option(
      names = "--password-env",
      paramLabel = "NAME",
      description = "The password is the value of this environment variable.")
  @Nullable String variable;

  private char @Nullable [] password;

  /** Reads the password only once, since it may come from a terminal or standard input. */
  public char[] get(Shell shell) {
    if (password == null) {
      password = PasswordOptions.from(file, variable).forExistingFile(shell);
    }
    return password.clone();
  }
}
