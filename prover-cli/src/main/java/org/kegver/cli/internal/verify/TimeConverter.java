package org.kegver.cli.internal.verify;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.util.Locale;
import org.kegver.sibling.base.Text;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads a time with its zone, or a date, which means its start in UTC. No zone is ever guessed. */
public final class TimeConverter implements ITypeConverter<Instant> {
  private static final DateTimeFormatter COMPACT =
      DateTimeFormatter.ofPattern("uuuuMMddHHmmssX", Locale.ROOT)
          .withResolverStyle(ResolverStyle.STRICT);
  private static final String DATE = "\\d{4}-\\d\\d-\\d\\d";

  @Override
  public Instant convert(String argument) {
    String text = argument.strip();
    try {
      if (text.matches("\\d{14}Z")) {
        return OffsetDateTime.parse(text, COMPACT).toInstant();
      }
      if (text.matches(DATE)) {
        return LocalDate.parse(text).atStartOfDay(ZoneOffset.UTC).toInstant();
      }
      if (text.matches("\\d{4}-.*")) {
        return OffsetDateTime.parse(text.replaceFirst(" ", "T")).toInstant();
      }
    } catch (DateTimeParseException notATime) {
      // The exception below reports a bad time in any of the forms.
    }
    throw new TypeConversionException(
        Text.quote(text) + " is not a time with its zone, such as 2026-12-25T12:00:00Z, or a date");
  }

  /** Reads the end of a period, where a date means its last second. */
  public static final class End implements ITypeConverter<Instant> {
    @Override
    public Instant convert(String argument) {
      Instant time = new TimeConverter().convert(argument);
      return argument.strip().matches(DATE) ? time.plus(Duration.ofDays(1)).minusSeconds(1) : time;
    }
  }
}
