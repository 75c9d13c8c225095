package org.kegver.web.internal.enroll;

import org.kegver.sibling.base.Text;

/** How an enrollment reached the service. */
public enum Route {
  API,
  EST,
  STEP_CA,
  /** From the records of a CA plugin. */
  IMPORT;

  @Override
  public String toString() {
    return Text.code(this);
  }
}
