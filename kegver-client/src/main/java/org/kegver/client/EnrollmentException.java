package org.kegver.client;

/**
 * The service gave no certificate. The message names the cause, and never holds a secret. A fault
 * in the application's own settings or folder is an {@link org.kegver.InputException} instead.
 */
public abstract sealed class EnrollmentException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private EnrollmentException(String message) {
    super(message);
  }

  /** The service said no, as to a used code or a revoked certificate. Someone has to act. */
  public static final class Refused extends EnrollmentException {
    private static final long serialVersionUID = 1L;

    /** The problem's code, or the empty string. */
    private final String code;

    Refused(String message, String code) {
      super(message);
      this.code = code;
    }

    /**
     * Returns the service's stable code for the problem, such as {@code too-many-keys}. It is
     * {@code certificate-revoked} after a revocation, and empty if the service gave none.
     */
    public String code() {
      return code;
    }
  }

  /** The service could not be reached, was not trusted, or gave no usable answer in time. */
  public static final class Unavailable extends EnrollmentException {
    private static final long serialVersionUID = 1L;

    Unavailable(String message) {
      super(message);
    }
  }
}
