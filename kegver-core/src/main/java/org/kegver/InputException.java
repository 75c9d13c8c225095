package org.kegver;

/**
 * Something of the caller's own cannot be read or trusted: parameters, a key, a name, a setting.
 * The message names it and the cause, and never holds a secret.
 *
 * <p>A bad request never causes this; it gets a {@link Report} with a {@link Verdict}.
 */
public final class InputException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** The message is a clause, such as "the file is empty". */
  public InputException(String message) {
    super(message);
  }

  /** The same error, said of a file or another source. */
  public InputException in(String source) {
    return new InputException(source + ": " + getMessage());
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }
}
