package org.kegver.web.internal.enroll;

import java.util.Locale;

/** How an enrollment reached the service. */
public enum Route {
  API,
  EST,
  STEP_CA,
  /** From the records of a CA plugin. */
  IMPORT;

  static Route of(String code) {
    return valueOf(code.toUpperCase(Locale.ROOT).replace('-', '_'));
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
