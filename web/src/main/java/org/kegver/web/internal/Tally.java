package org.kegver.web.internal;

import java.time.Duration;
import org.kegver.sibling.base.Text;

/**
 * The counts in the table {@code tallies}. Each is filed under the day or hour at which it takes or
 * loses effect, so a reader can sum it for any time, and no entry changes as time passes.
 */
public enum Tally {
  /** Certificates by their day of issue. The kind is the assurance, as in the next three. */
  ISSUED,
  /** Unrevoked certificates by their day of expiry. */
  EXPIRES,
  /** The same by the hour, for the part of today that is still to come. */
  EXPIRES_HOURLY,
  /** Revoked certificates by the day on which they ceased to be live. */
  REVOKED,
  /** Certificates of compromised keys, by their day of issue. */
  COMPROMISED,
  /** Clients without proof by their last listed day. The kind is a mode, a space and a code. */
  UNPROVED,
  /** Verified keys with no certificate back, by their day of decision. The kind is the route. */
  UNRETURNED;

  public static final long HOUR = Duration.ofHours(1).toMillis();
  public static final long DAY = Duration.ofDays(1).toMillis();

  /** The number of the day or hour since 1970. */
  public long bucket(long millis) {
    return Math.floorDiv(millis, this == EXPIRES_HOURLY ? HOUR : DAY);
  }

  @Override
  public String toString() {
    return Text.code(this);
  }
}
