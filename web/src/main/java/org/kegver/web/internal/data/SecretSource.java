package org.kegver.web.internal.data;

import org.kegver.InputException;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.format.PasswordText;

/**
 * Where a PIN or a password comes from. Only this is ever stored, and never the secret.
 *
 * @param setting the name that the two settings share, before {@code -file} and {@code -env}
 */
public record SecretSource(String setting, String file, String variable) {
  public SecretSource {
    if (!file.isEmpty() && !variable.isEmpty()) {
      throw new InputException("give only one of " + setting + "-file and " + setting + "-env");
    }
  }

  public boolean isGiven() {
    return !file.isEmpty() || !variable.isEmpty();
  }

  /** Reads the secret anew, so that a changed file needs no restart. */
  public char[] read(DataFolder folder) {
    if (!file.isEmpty()) {
      return folder.read(file, PasswordText::firstLine);
    }
    if (variable.isEmpty()) {
      throw new InputException(setting + "-file or " + setting + "-env is needed");
    }
    String value = System.getenv(variable);
    if (value == null) {
      // The name is not quoted, in case it is the secret itself.
      throw new InputException("the variable that " + setting + "-env names is not set");
    }
    return FormatException.asInput(setting + "-env: ", () -> PasswordText.checked(value));
  }
}
