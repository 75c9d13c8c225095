package org.kegver.sibling.base;

/**
 * Input is not what it should be. The message is a clause for the user, such as "the file is
 * empty", and never holds a secret.
 */
public final class FormatException extends Exception {
  private static final long serialVersionUID = 1L;

  public FormatException(String clause) {
    super(clause);
  }

  public static void require(boolean holds, String otherwise) throws FormatException {
    if (!holds) {
      throw new FormatException(otherwise);
    }
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }
}
