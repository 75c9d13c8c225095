package org.kegver.protocols.internal.sharedkey.channel;

import java.time.Duration;

/** A moment on the clock that is never set back. */
record Deadline(long nanos) {
  private static final Duration LONGEST = Duration.ofDays(3650);

  static Deadline in(Duration time) {
    return new Deadline(
        System.nanoTime() + (time.compareTo(LONGEST) > 0 ? LONGEST : time).toNanos());
  }

  static Deadline never() {
    return in(LONGEST);
  }

  static String words(Duration time) {
    return time.toMillisPart() == 0 ? time.toSeconds() + " s" : time.toMillis() + " ms";
  }

  long nanosLeft() {
    return nanos - System.nanoTime();
  }

  boolean hasPassed() {
    return nanosLeft() <= 0;
  }
}
