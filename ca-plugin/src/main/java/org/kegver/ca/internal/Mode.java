package org.kegver.ca.internal;

import org.kegver.sibling.base.Text;

/** How strictly a certificate profile is gated. */
public enum Mode {
  /** Only a verified key passes. */
  ENFORCE,
  /** A transcript must verify, and a plain request passes unless its key is weak. */
  IF_PRESENT,
  /** Everything passes, and is recorded. */
  AUDIT;

  /** The name in the configuration and in records. */
  @Override
  public String toString() {
    return Text.code(this);
  }
}
