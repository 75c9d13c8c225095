package org.kegver.cli.internal.remote;

/** The network or the peer failed: exit status 3. The message names the peer. */
public final class PeerException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final boolean answerLost;

  PeerException(String message, boolean answerLost) {
    super(message);
    this.answerLost = answerLost;
  }

  /** Whether the call may have arrived, and only its answer went missing. */
  public boolean isAnswerLost() {
    return answerLost;
  }

  /** The same failure, with a clause that says what to do. */
  public PeerException advise(String clause) {
    return new PeerException(getMessage() + "; " + clause, answerLost);
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }
}
