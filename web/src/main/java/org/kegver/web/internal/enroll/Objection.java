package org.kegver.web.internal.enroll;

import java.time.Instant;
import java.util.Optional;
import org.kegver.web.internal.Refusal;
import org.kegver.web.internal.requester.Requester;
import org.springframework.http.HttpStatus;

/**
 * Why a ticket or a certificate is refused.
 *
 * @param flagged whether an officer should look at it
 */
record Objection(HttpStatus status, String code, String reason, boolean flagged) {
  static Objection unfit(String code, String reason) {
    return new Objection(HttpStatus.UNPROCESSABLE_CONTENT, code, reason, false);
  }

  static Objection forbidden(String code, String reason) {
    return new Objection(HttpStatus.FORBIDDEN, code, reason, false);
  }

  static Objection flagged(String code, String reason) {
    return new Objection(HttpStatus.FORBIDDEN, code, reason, true);
  }

  static Objection compromised() {
    return flagged("key-compromised", "This key is marked as compromised. Make a new key.");
  }

  static Objection revoked(String reason) {
    return forbidden("certificate-revoked", reason);
  }

  static Objection distrusted() {
    return unfit(
        "parameters-distrusted",
        "The CA no longer trusts the parameters of this key. Make a new key.");
  }

  /** Objects if the requester is disabled, or if it uses a code that is expired or used up. */
  static Optional<Objection> to(Requester requester, boolean byCode, Instant now) {
    if (requester.disabled()) {
      return Optional.of(
          forbidden("requester-disabled", "An administrator has disabled this requester."));
    }
    Optional<Requester.Code> code = requester.code().filter(present -> byCode);
    if (code.filter(limits -> now.isAfter(limits.expiresAt())).isPresent()) {
      return Optional.of(
          forbidden("code-expired", "The enrollment code has expired. Ask for a new one."));
    }
    return code.filter(limits -> limits.uses() >= limits.maxUses())
        .map(
            limits ->
                forbidden(
                    "code-used-up",
                    "The enrollment code is used up. Renew with the certificate, or ask for a new code."));
  }

  Refusal refusal() {
    return new Refusal(status, code, reason);
  }
}
