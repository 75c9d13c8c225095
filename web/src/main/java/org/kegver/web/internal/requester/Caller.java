package org.kegver.web.internal.requester;

import java.util.Optional;

/**
 * A requester, as it has proved itself in one call.
 *
 * @param grant the names that this proof is good for
 * @param certificateHash of the client certificate; empty if the proof was the requester's code
 */
public record Caller(String requesterId, Grant grant, Optional<String> certificateHash) {
  /** Only a code has an expiry and a number of uses; renewing with a certificate spends nothing. */
  public boolean usesCode() {
    return certificateHash.isEmpty();
  }
}
