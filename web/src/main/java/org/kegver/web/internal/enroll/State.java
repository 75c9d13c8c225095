package org.kegver.web.internal.enroll;

import java.util.Locale;

/** What came of a decision. */
public enum State {
  REFUSED,
  /** Allowed, and the issuer has not answered yet. */
  PENDING,
  ISSUED,
  /** Allowed, but the issuer refused. */
  FAILED,
  /** Allowed, for a CA that issues on its own and does not show us the certificate. */
  HANDED_OVER;

  static State of(String code) {
    return valueOf(code.toUpperCase(Locale.ROOT).replace('-', '_'));
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
