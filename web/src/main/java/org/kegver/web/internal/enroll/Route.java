package org.kegver.web.internal.enroll;

import org.kegver.sibling.base.Text;

/** How an enrollment reached the service. */
public enum Route {
  API,
  EST,
  STEP_CA,
  /** The service verifies the key, and the requester takes a plain CSR to a CA of its choice. */
  ANY_CA,
  /** From the records of a CA plugin. */
  IMPORT;

  /** Whether the service sees a certificate only if someone hands it back. */
  public boolean takesCertificatesBack() {
    return this == STEP_CA || this == ANY_CA;
  }

  @Override
  public String toString() {
    return Text.code(this);
  }
}
