package org.kegver.sibling.base;

import java.util.Optional;
import org.kegver.InputException;

/**
 * The input is malformed. The message is a clause for the user, such as "the file is empty", and
 * never holds a secret.
 */
public final class FormatException extends Exception {
  private static final long serialVersionUID = 1L;

  /** A piece of code that parses input and may find it malformed. */
  public interface Reading<T> {
    T get() throws FormatException;
  }

  public FormatException(String clause) {
    super(clause);
  }

  public static void require(boolean holds, String otherwise) throws FormatException {
    if (!holds) {
      throw new FormatException(otherwise);
    }
  }

  /** Runs the reading, and puts the prefix before the message of any error. */
  public static <T> T within(String prefix, Reading<T> reading) throws FormatException {
    try {
      return reading.get();
    } catch (FormatException e) {
      throw new FormatException(prefix + e.getMessage());
    }
  }

  /** Runs the reading, for a caller that has no use for the reason why it failed. */
  public static <T> Optional<T> orEmpty(Reading<T> reading) {
    try {
      return Optional.of(reading.get());
    } catch (FormatException malformed) {
      return Optional.empty();
    }
  }

  /** Parses the caller's own input, and turns any error into an {@link InputException}. */
  public static <T> T asInput(Reading<T> reading) {
    return asInput("", reading);
  }

  /** As {@link #asInput(Reading)}, with these words before the clause. */
  public static <T> T asInput(String prefix, Reading<T> reading) {
    try {
      return reading.get();
    } catch (FormatException e) {
      throw new InputException(prefix + e.getMessage());
    }
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }
}
