package org.kegver.protocols.sibling.failure;

import java.util.List;

/** A peer broke the protocol (exit status 1). The message names the peer, if it is known. */
public final class CheatingException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final String[] culprits;

  public CheatingException(List<String> culprits, String clause) {
    super(clause);
    this.culprits = culprits.toArray(String[]::new);
  }

  /** The cheaters' names. The list is empty if the evidence shows only that somebody cheated. */
  public List<String> culprits() {
    return List.of(culprits);
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }
}
