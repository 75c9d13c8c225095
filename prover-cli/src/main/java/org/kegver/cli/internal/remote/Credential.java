package org.kegver.cli.internal.remote;

import org.kegver.sibling.pkix.CertifiedKey;

/** What a client proves itself with. */
public sealed interface Credential {

  /** For the routes that anyone may call. */
  record None() implements Credential {}

  /** An enrollment code, or an account's token. */
  record Bearer(String secret) implements Credential {
    @Override
    public String toString() {
      return "Bearer[secret]";
    }
  }

  /** A certificate for TLS. */
  record ClientCertificate(CertifiedKey key) implements Credential {}
}
