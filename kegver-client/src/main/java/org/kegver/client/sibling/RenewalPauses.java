package org.kegver.client.sibling;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;

/**
 * How long a program that keeps running waits before it calls {@link CertificateFolder#renew}
 * again. The jitter is a random number from 0 to 1, which keeps a fleet from coming at once.
 */
public final class RenewalPauses {
  /** The service is asked this often whether it has revoked a certificate or wants it renewed. */
  public static final Duration LONGEST = Duration.ofHours(1);

  private static final Duration SHORTEST = Duration.ofSeconds(2);
  private static final Duration FIRST_RETRY = Duration.ofSeconds(10);

  private RenewalPauses() {}

  /** The pause ends within the first tenth of the time in which the certificate is due. */
  public static Duration afterSuccess(Instant now, Instant due, Instant end, double jitter) {
    // A certificate that is due as soon as it is issued must not be renewed in a tight loop.
    Duration untilDue =
        now.isBefore(due)
            ? Duration.between(now, due).plus(times(Duration.between(due, end), jitter / 10))
            : Duration.between(now, end).dividedBy(2);
    return max(SHORTEST, min(untilDue, times(LONGEST, (1 + jitter) / 2)));
  }

  /** The pause doubles with each failure in a row, but leaves a valid certificate several tries. */
  public static Duration afterFailure(Instant now, int failures, Instant end, double jitter) {
    Duration pause = min(LONGEST, FIRST_RETRY.multipliedBy(1L << Math.min(failures - 1, 20)));
    if (now.isBefore(end)) {
      pause = min(pause, Duration.between(now, end).dividedBy(4));
    }
    return max(SHORTEST, times(pause, (1 + jitter) / 2));
  }

  private static Duration times(Duration length, double factor) {
    return Duration.ofMillis((long) (length.toMillis() * factor));
  }

  private static Duration min(Duration one, Duration other) {
    return Collections.min(List.of(one, other));
  }

  private static Duration max(Duration one, Duration other) {
    return Collections.max(List.of(one, other));
  }
}
