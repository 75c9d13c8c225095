package org.kegver.client.sibling;

import java.math.BigInteger;
import java.net.http.HttpHeaders;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * The header Retry-After (RFC 9110, 10.2.3). Methanol reads it only inside its own retries, which
 * {@link HttpsCaller} cannot use.
 */
final class RetryAfter {
  /** Senders use the first date format, but recipients must accept the two obsolete ones too. */
  private static final List<DateTimeFormatter> DATES =
      List.of(
          DateTimeFormatter.RFC_1123_DATE_TIME,
          obsolete("EEEE, dd-MMM-yy HH:mm:ss 'GMT'"),
          obsolete("EEE MMM ppd HH:mm:ss yyyy"));

  private RetryAfter() {}

  /** A date counts from the server's own Date, so that a wrong clock here does not matter. */
  static Optional<Duration> of(HttpHeaders headers, Instant now) {
    String value = headers.firstValue("Retry-After").orElse("").strip();
    if (value.matches("[0-9]+")) {
      long seconds = new BigInteger(value).min(BigInteger.valueOf(Integer.MAX_VALUE)).longValue();
      return Optional.of(Duration.ofSeconds(seconds));
    }
    Instant sent = headers.firstValue("Date").flatMap(RetryAfter::date).orElse(now);
    return date(value).map(then -> Duration.between(sent, then));
  }

  private static Optional<Instant> date(String text) {
    for (DateTimeFormatter form : DATES) {
      try {
        return Optional.of(form.parse(text, Instant::from));
      } catch (DateTimeParseException anotherForm) {
        // Try the next format.
      }
    }
    return Optional.empty();
  }

  private static DateTimeFormatter obsolete(String pattern) {
    return DateTimeFormatter.ofPattern(pattern, Locale.US).withZone(ZoneOffset.UTC);
  }
}
