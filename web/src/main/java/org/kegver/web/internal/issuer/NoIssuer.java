package org.kegver.web.internal.issuer;

import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.List;

/** Stands in for the CA of a service that only verifies and records keys. */
final class NoIssuer implements Issuer {
  static final String REASON =
      "This service issues no certificates. Use `kegver request --plain-out`, and take that CSR to your CA.";

  @Override
  public String name() {
    return "none";
  }

  @Override
  public boolean issues() {
    return false;
  }

  @Override
  public Duration longestAnswer() {
    return Duration.ZERO;
  }

  @Override
  public Answer issue(Order order) {
    return new Refused(REASON);
  }

  @Override
  public List<X509Certificate> clientCas() {
    return List.of();
  }
}
