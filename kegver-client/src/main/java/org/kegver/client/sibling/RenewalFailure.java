package org.kegver.client.sibling;

import java.time.Instant;
import java.util.Locale;

/**
 * Why the last run of a renewal failed.
 *
 * @param message for people; it holds no secret, and neither a reload command nor its output
 */
public record RenewalFailure(Instant time, Cause cause, String message) {
  /** What has to be mended. */
  public enum Cause {
    REVOKED,
    REFUSED,
    SERVICE,
    LOCAL,
    RELOAD;

    /** The name in files and in JSON. */
    public String code() {
      return name().toLowerCase(Locale.ROOT);
    }
  }
}
