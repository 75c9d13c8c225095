package org.kegver.web.internal.enroll;

import org.kegver.internal.Enums;

/** How an enrollment reached the service. */
public enum Route {
  API,
  EST,
  STEP_CA,
  /** From the records of a CA plugin. */
  IMPORT;

  static Route of(String code) {
    return Enums.find(values(), code).orElseThrow();
  }

  @Override
  public String toString() {
    return Enums.code(this);
  }
}
