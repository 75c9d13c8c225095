package org.kegver.client.sibling;

import java.time.Instant;
import java.util.Locale;

/**
 * Why the last run of a renewal failed, or why the next one will.
 *
 * @param message for people; it holds no secret, and neither a reload command nor its output
 */
public record RenewalFailure(Instant time, Cause cause, String message) {
  /** What has to be mended. */
  public enum Cause {
    REVOKED,
    LOST,
    REFUSED,
    SERVICE,
    LOCAL,
    RELOAD;

    /** Whether this is the service's word on the certificate, which outlasts the run. */
    boolean isLasting() {
      return this == REVOKED || this == LOST;
    }

    /** The name in files and in JSON. */
    public String code() {
      return name().toLowerCase(Locale.ROOT);
    }
  }
}
