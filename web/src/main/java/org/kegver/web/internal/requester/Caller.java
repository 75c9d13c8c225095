package org.kegver.web.internal.requester;

import java.util.Optional;

/**
 * A requester, as authenticated for one call.
 *
 * @param grant the names that this proof is good for
 * @param certificate empty if the proof was the requester's code or a JWT
 */
public record Caller(String requesterId, Grant grant, Optional<ClientCertificate> certificate) {
  /** The SHA-256 of a client certificate, and that of its key. */
  public record ClientCertificate(String hash, String keyHash) {}

  public Optional<String> certificateHash() {
    return certificate.map(ClientCertificate::hash);
  }

  public Optional<String> clientKey() {
    return certificate.map(ClientCertificate::keyHash);
  }

  /** Only a code has an expiry and a number of uses; renewing with a certificate spends nothing. */
  public boolean usesCode() {
    return certificate.isEmpty();
  }
}
