package org.kegver.protocols.sibling.failure;

/** The network or the peer failed: exit status 3. The message names the peer. */
public final class PeerException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public PeerException(String message) {
    super(message);
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }
}
