package org.kegver.cli.internal.remote;

import java.util.OptionalInt;

/** The service said no, in a problem of RFC 9457: exit status 1. */
public final class RefusedException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final int status;
  private final String code;
  private final int index;

  RefusedException(String message, int status, String code, int index) {
    super(message);
    this.status = status;
    this.code = code;
    this.index = index;
  }

  public int status() {
    return status;
  }

  /** The problem's stable code, or the empty string. */
  public String code() {
    return code;
  }

  /** Which item of a list was refused, from 0. */
  public OptionalInt index() {
    return index < 0 ? OptionalInt.empty() : OptionalInt.of(index);
  }

  /** The same refusal, said of a line or another source. */
  public RefusedException in(String source) {
    return new RefusedException(source + ": " + getMessage(), status, code, index);
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }
}
