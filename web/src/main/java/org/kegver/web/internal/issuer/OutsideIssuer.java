package org.kegver.web.internal.issuer;

import java.io.IOException;
import org.kegver.sibling.pkix.Certificate;

/** A CA in another program, which publishes its own CRL and so must be told of a revocation. */
public interface OutsideIssuer extends Issuer {
  /** Returns once the CA has revoked the certificate. Doing so twice is no error. */
  void revoke(Certificate certificate, RevocationReason reason) throws IOException;
}
