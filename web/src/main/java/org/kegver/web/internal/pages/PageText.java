package org.kegver.web.internal.pages;

import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.kegver.Parameters;
import org.kegver.sibling.base.Text;

/** Values as the pages write them. All times are in UTC. */
final class PageText {
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss 'UTC'", Locale.ROOT)
          .withZone(ZoneOffset.UTC);

  /** A short label. Its tone is a class of the style sheet. */
  record Badge(String tone, String text) {}

  /** A named value. The link, if not empty, is a path of ours. */
  record Fact(String name, String value, boolean code, String link) {
    static Fact text(String name, String value) {
      return new Fact(name, Text.printable(value), false, "");
    }

    static Fact code(String name, String value) {
      return new Fact(name, Text.printable(value), true, "");
    }

    static Fact keyHash(String hash) {
      return new Fact("Key hash", Text.printable(hash), true, "/enrollments?keyHash=" + hash);
    }

    /** Leaves out the facts that have no value. */
    static List<Fact> filled(Fact... facts) {
      return Arrays.stream(facts).filter(fact -> !fact.value().isEmpty()).toList();
    }
  }

  private PageText() {}

  static String time(Instant time) {
    return TIME.format(time);
  }

  static String validity(Parameters set) {
    return time(set.notBefore()) + " to " + time(set.notAfter());
  }

  static String number(long count) {
    return String.format(Locale.ROOT, "%,d", count);
  }

  /** Rounds down, so that 100% is shown only if the part is the whole. */
  static String percent(long part, long whole) {
    if (whole == 0) {
      return "–";
    }
    long tenths = part * 1000 / whole;
    return part > 0 && tenths == 0
        ? "<0.1%"
        : tenths / 10 + (tenths % 10 == 0 ? "" : "." + tenths % 10) + "%";
  }

  static String subject(String subject) {
    return subject.isEmpty() ? "(no subject)" : Text.printable(subject);
  }

  /** A message that was written for a terminal, with quotation marks for its backticks. */
  static String plain(String message) {
    return message.replaceAll("`([^`]+)`", "“$1”");
  }

  static String query(String value) {
    return URLEncoder.encode(value, StandardCharsets.UTF_8);
  }
}
