package org.kegver;

/**
 * The caller's own input, such as parameters, a key, a name or a setting, cannot be read or
 * trusted. The message names the input and the cause, and never holds a secret.
 *
 * <p>A bad request never causes this; it gets a {@link Report} with a {@link Verdict}.
 */
public final class InputException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** The message is a clause, such as "the file is empty". */
  public InputException(String message) {
    super(message);
  }

  /** Returns this error with the name of a file or other source in front of its message. */
  public InputException in(String source) {
    return new InputException(source + ": " + getMessage());
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }
}
