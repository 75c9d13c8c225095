package org.kegver.web.internal;

/** The reasons that people give for an action, which the ledger keeps. */
public final class Reasons {
  private static final int MAX_LENGTH = 500;

  private Reasons() {}

  /** A reason for the ledger, without the spaces around it. */
  public static String checked(String typed) {
    String reason = typed.replaceAll("[\\s\\h]+", " ").strip();
    if (reason.codePoints().noneMatch(Character::isLetterOrDigit)) {
      throw Refusal.badInput("Give a reason. The ledger keeps it for whoever asks later.");
    }
    if (reason.length() > MAX_LENGTH) {
      throw Refusal.badInput("A reason has at most " + MAX_LENGTH + " characters.");
    }
    return reason;
  }
}
