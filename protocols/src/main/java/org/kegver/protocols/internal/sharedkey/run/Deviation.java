package org.kegver.protocols.internal.sharedkey.run;

/**
 * A check failed that holds whenever everyone follows the protocol. The message is a clause, and
 * holds only what all parties know. Whoever catches this works out whom to name.
 */
public final class Deviation extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public Deviation(String clause) {
    super(clause);
  }

  public static void unless(boolean holds, String otherwise) {
    if (!holds) {
      throw new Deviation(otherwise);
    }
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }
}
