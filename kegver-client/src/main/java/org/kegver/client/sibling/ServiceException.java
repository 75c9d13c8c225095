package org.kegver.client.sibling;

import org.kegver.sibling.base.Text;

/** A call to the service did not succeed. The message names the service, and holds no secret. */
public abstract sealed class ServiceException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private ServiceException(String message) {
    super(message);
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }

  /** The network or the service failed. */
  public static final class Failed extends ServiceException {
    private static final long serialVersionUID = 1L;

    enum Kind {
      /** A retry will not help, as with a malformed answer. */
      LASTING,
      /** The server's certificate was rejected, so nothing was sent. A retry will not help. */
      UNTRUSTED,
      /** The call did not arrive, and the fault may pass by itself. */
      UNREACHABLE,
      /** The call may have arrived, and only its answer went missing. */
      ANSWER_LOST
    }

    final Kind kind;

    Failed(Kind kind, String message) {
      super(message);
      this.kind = kind;
    }

    boolean isAnswerLost() {
      return kind == Kind.ANSWER_LOST;
    }

    /** The same failure, with a clause that says what to do. */
    Failed advise(String clause) {
      // An untrusted server is explained in whole sentences.
      return new Failed(
          kind,
          getMessage() + (kind == Kind.UNTRUSTED ? ". " + Text.sentence(clause) : "; " + clause));
    }
  }

  /** The service said no, and trying again will not change that. */
  public static final class Refused extends ServiceException {
    private static final long serialVersionUID = 1L;

    /** The HTTP status, or 0 if the refusal follows from a certificate's status. */
    final int status;

    /** The stable code of the problem (RFC 9457), or the empty string. */
    final String code;

    /** The index of the list item that was refused, counted from 0, or -1 if there is none. */
    final int index;

    Refused(String message, int status, String code, int index) {
      super(message);
      this.status = status;
      this.code = code;
      this.index = index;
    }

    Refused(String message) {
      this(message, 0, "", -1);
    }

    public String code() {
      return code;
    }

    /** Whether the request itself was refused, which no later try or other credential changes. */
    boolean endsTheRequest() {
      return (status == 403 || status == 422 || status == 502) && !code.isEmpty();
    }
  }
}
