package org.kegver;

import org.kegver.sibling.base.Text;

/**
 * What verification found: {@link #OK}, or the first check of the protocol's section 8 that failed.
 * A verdict is about the transcript alone, not about whether a CA should issue.
 */
public enum Verdict {
  /** The file is not a PKCS#10 request within the limits, or is ambiguous about its names. */
  MALFORMED_REQUEST,
  /** The request's own signature does not hold. */
  BAD_REQUEST_SIGNATURE,
  /** The transcript, or the attribute around it, is not well formed. */
  MALFORMED_TRANSCRIPT,
  /** This is an ordinary request. */
  NO_TRANSCRIPT,
  /** The transcript is of a version that this release does not know. */
  UNSUPPORTED_VERSION,
  /** The transcript was made for parameters that the verifier was not given. */
  UNKNOWN_PARAMETERS,
  /** The parameters were not valid at the time of verification. */
  PARAMETERS_NOT_VALID,
  /** The key is of no {@link KeyType}. */
  UNSUPPORTED_KEY,
  /** The transcript was made for another subject, other names or another key type. */
  CONTEXT_MISMATCH,
  /** The policy asks for a ticket, and there is none. */
  TICKET_REQUIRED,
  /** The ticket is not the CA's, or was given for another share. */
  BAD_TICKET,
  /** The ticket is too old, or is dated in the future. */
  TICKET_NOT_CURRENT,
  /** The key does not follow from the share and the seed. */
  BAD_PROOF,
  /** The modulus is not shown to have just two prime factors. */
  BAD_BLUM_PROOF,
  /** The policy does not allow the key's type. */
  KEY_NOT_ALLOWED,
  /** The policy limits attempts, and no ticket shows that the limit was kept. */
  TOO_MANY_ATTEMPTS,
  /** The certificate given for an audit does not belong to this request. */
  CERTIFICATE_MISMATCH,
  /** A certificate was given for an audit, but no CA's certificate to check its signature with. */
  ISSUER_NOT_CHECKED,
  /** A witness was given, and the key is RSA under parameters that no such witness vouches for. */
  NOT_WITNESSED,
  /** Every check passed. {@link Report#proved} says what that proves, which is less offline. */
  OK;

  /** The name in the protocol, in JSON and in logs, such as {@code bad-proof}. */
  public String code() {
    return Text.code(this);
  }

  @Override
  public String toString() {
    return code();
  }
}
