package org.kegver.web.internal.pkcs11;

/** The token is away or has failed, and may work later. The message is a clause for an operator. */
public final class TokenException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  TokenException(String clause) {
    super(clause);
  }
}
