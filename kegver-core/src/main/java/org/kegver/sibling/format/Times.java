package org.kegver.sibling.format;

import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.util.Locale;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;

/** Times of exactly the form YYYYMMDDHHMMSSZ. */
public final class Times {
  private static final DateTimeFormatter FORMAT =
      new DateTimeFormatterBuilder()
          .appendValue(ChronoField.YEAR, 4)
          .appendPattern("MMddHHmmss'Z'")
          .toFormatter(Locale.ROOT)
          .withResolverStyle(ResolverStyle.STRICT)
          .withZone(ZoneOffset.UTC);

  private Times() {}

  public static Instant parse(Bytes text) throws FormatException {
    try {
      return FORMAT.parse(new String(text.toArray(), StandardCharsets.US_ASCII), Instant::from);
    } catch (DateTimeParseException e) {
      throw new FormatException("a time is not of the form YYYYMMDDHHMMSSZ");
    }
  }

  static Bytes format(Instant time) {
    return Bytes.utf8(FORMAT.format(time));
  }
}
