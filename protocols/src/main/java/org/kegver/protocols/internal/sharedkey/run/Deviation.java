package org.kegver.protocols.internal.sharedkey.run;

/**
 * The failure of a check that always passes if everyone follows the protocol. The message is a
 * clause with only public facts. The code that catches this exception decides whom to blame.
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
