package org.kegver.ca.internal;

import org.kegver.sibling.base.Text;

/** What a CA does with an enrollment. A verdict, in contrast, is about the transcript alone. */
public enum Code {
  ALLOWED,
  NOT_VERIFIED,
  WEAK_KEY,
  BLOCKED_KEY,
  KEY_MISMATCH,
  CANNOT_RECORD,
  NOT_CONFIGURED;

  /** The name in records and messages. */
  @Override
  public String toString() {
    return Text.code(this);
  }
}
