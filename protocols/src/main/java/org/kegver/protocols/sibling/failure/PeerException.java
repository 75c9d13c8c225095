package org.kegver.protocols.sibling.failure;

/** The network or the peer failed: exit status 3. The message names the peer. */
public final class PeerException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final boolean answerLost;

  public PeerException(String message) {
    this(message, false);
  }

  public PeerException(String message, boolean answerLost) {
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
