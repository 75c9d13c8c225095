package org.kegver.web.internal.enroll;

import org.kegver.sibling.base.Text;

/** The state of an enrollment after its decision. */
public enum EnrollmentState {
  REFUSED,
  /** Allowed, and the issuer has not answered yet. */
  PENDING,
  ISSUED,
  /** Allowed, but the issuer refused. */
  FAILED,
  /** Allowed, for a CA that issues on its own and does not show us the certificate. */
  HANDED_OVER;

  @Override
  public String toString() {
    return Text.code(this);
  }
}
