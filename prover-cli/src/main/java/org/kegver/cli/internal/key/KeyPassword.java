package org.kegver.cli.internal.key;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.kegver.cli.internal.shell.PasswordOptions;
import org.kegver.cli.internal.shell.Shell;

/** The one password of a run, read at most once. A new key keeps the password of the old. */
public final class KeyPassword {
  private final Shell shell;
  private final PasswordOptions options;
  private char @Nullable [] known;

  public KeyPassword(Shell shell, PasswordOptions options) {
    this.shell = shell;
    this.options = options;
  }

  public Optional<char[]> forNewFile() {
    if (known == null) {
      known = options.forNewFile(shell).orElse(null);
    }
    return Optional.ofNullable(known);
  }

  public char[] forExistingFile() {
    if (known == null) {
      known = options.forExistingFile(shell);
    }
    return known;
  }
}
