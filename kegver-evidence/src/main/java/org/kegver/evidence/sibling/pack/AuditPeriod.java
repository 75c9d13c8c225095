package org.kegver.evidence.sibling.pack;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.pkix.Certificate;

/** Whole days in UTC, including the first and the last. */
public record AuditPeriod(LocalDate from, LocalDate to) {
  public static AuditPeriod parse(String from, String to) throws FormatException {
    AuditPeriod period = new AuditPeriod(day(from), day(to));
    FormatException.require(
        !period.from.isAfter(period.to), "the first day is later than the last");
    return period;
  }

  public Instant start() {
    return from.atStartOfDay(ZoneOffset.UTC).toInstant();
  }

  /** The first instant after the period. */
  public Instant end() {
    return to.plusDays(1).atStartOfDay(ZoneOffset.UTC).toInstant();
  }

  boolean contains(Instant time) {
    return !time.isBefore(start()) && time.isBefore(end());
  }

  boolean overlaps(Certificate certificate) {
    return certificate.notBefore().isBefore(end()) && !certificate.notAfter().isBefore(start());
  }

  @Override
  public String toString() {
    return from + " to " + to;
  }

  private static LocalDate day(String text) throws FormatException {
    try {
      return LocalDate.parse(text.matches("\\d{4}-\\d\\d-\\d\\d") ? text : "");
    } catch (DateTimeException e) {
      throw new FormatException(Text.quote(text) + " is not a day such as 2026-12-31");
    }
  }
}
