package org.kegver.web.internal.requester;

import java.time.Instant;
import java.util.Optional;

/**
 * Someone who enrolls: the holder of a code and of the certificates that came from it, or the
 * subject of a client certificate from another CA.
 *
 * @param seq the ledger row that added it
 * @param attempts its tickets since its last new key was certified
 */
public record Requester(
    String id,
    long seq,
    String label,
    Grant grant,
    Optional<Code> code,
    int attempts,
    boolean disabled) {
  /** The limits of an enrollment code. The code itself is stored only as a hash. */
  public record Code(Instant expiresAt, int maxUses, int uses) {}
}
