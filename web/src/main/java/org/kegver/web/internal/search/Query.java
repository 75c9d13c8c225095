package org.kegver.web.internal.search;

import java.time.Duration;
import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.kegver.Verdict;
import org.kegver.sibling.base.Text;
import org.kegver.web.internal.HexInput;
import org.kegver.web.internal.Refusal;
import org.kegver.web.internal.SearchTerms;

/**
 * What to search for. An enrollment must meet all of it.
 *
 * @param name the start of a name or of a value of the subject, in lower case
 * @param from the first millisecond
 * @param to the last millisecond
 * @param distrusted the fingerprint of a parameter set, for the keys that its distrust affects
 * @param after where an earlier page ended
 */
public record Query(
    Optional<String> name,
    Optional<String> serial,
    Optional<String> keyHash,
    Optional<String> verdict,
    Optional<Long> from,
    Optional<Long> to,
    Optional<EnrollmentFilter> only,
    Optional<String> distrusted,
    Optional<String> after) {
  /** The parameters of the page, of its export and of the route. */
  public static final List<String> FIELDS =
      List.of("name", "serial", "keyHash", "verdict", "from", "to", "only", "distrusted", "after");

  /** The index stores at most this many characters of a name. */
  private static final int MAX_NAME = 255;

  private static final Pattern SUBJECT = Pattern.compile("(?:cn?|ou?|l|st|dc|uid) ?=");
  private static final Pattern COMMON_NAME = Pattern.compile(" ?cn ?=");

  private static final long DAY = Duration.ofDays(1).toMillis();

  /** A misspelt field is refused, since ignoring it would pass off a wider list as the answer. */
  public static Query parse(Map<String, String[]> parameters) {
    Map<String, String> given = new HashMap<>();
    parameters.forEach(
        (field, values) -> {
          if (!FIELDS.contains(field) || values.length != 1) {
            throw Refusal.badInput(
                "A search takes each of "
                    + String.join(", ", FIELDS)
                    + " at most once, so "
                    + Text.quote(field)
                    + " is not understood.");
          }
          given.put(field, values[0].strip());
        });
    Function<String, Optional<String>> field =
        name -> Optional.ofNullable(given.get(name)).filter(text -> !text.isEmpty());
    Optional<Long> from = field.apply("from").map(Query::day);
    Optional<Long> to = field.apply("to").map(text -> day(text) + DAY - 1);
    if (from.orElse(Long.MIN_VALUE) > to.orElse(Long.MAX_VALUE)) {
      throw Refusal.badInput("The first day is after the last.");
    }
    return new Query(
        field.apply("name").map(Query::name),
        field.apply("serial").map(HexInput::serial),
        field.apply("keyHash").map(text -> HexInput.hash(text, "A key hash")),
        field.apply("verdict").map(text -> oneOf(Verdict.values(), text).code()),
        from,
        to,
        field.apply("only").map(text -> oneOf(EnrollmentFilter.values(), text)),
        field.apply("distrusted").map(text -> HexInput.hash(text, "A fingerprint")),
        field.apply("after"));
  }

  /** The same search, from where a page ended. */
  public Query resume(String place) {
    return new Query(
        name, serial, keyHash, verdict, from, to, only, distrusted, Optional.of(place));
  }

  /** The least text that is greater than everything that starts with the prefix. */
  static String beyond(String prefix) {
    int last = prefix.codePointBefore(prefix.length());
    return prefix.substring(0, prefix.length() - Character.charCount(last))
        + Character.toString(last + 1);
  }

  /**
   * People paste names as the pages show them, with DNS: in front, and whole subjects. The index
   * has single values, so a subject stands for its common name, or else for its first value.
   */
  private static String name(String text) {
    String name = text.toLowerCase(Locale.ROOT);
    if (SUBJECT.matcher(name).lookingAt()) {
      String wanted =
          SearchTerms.attributes(name).stream()
              .filter(part -> COMMON_NAME.matcher(part).lookingAt())
              .findFirst()
              .orElse(name);
      String value = SearchTerms.ofSubjectText(wanted).get(0).strip();
      name = value.isEmpty() ? name : value;
    } else {
      name = name.replaceFirst("^(?:dns|email|ip|uri):(?=.)", "");
    }
    // The last three code points have no successor that H2 and PostgreSQL agree on.
    if (name.length() > MAX_NAME
        || name.codePoints()
            .anyMatch(
                c ->
                    Text.isControl(c)
                        || c == 0xd7ff
                        || c == 0xffff
                        || c == Character.MAX_CODE_POINT)) {
      throw Refusal.badInput(
          "A name to search for has at most "
              + MAX_NAME
              + " characters, and no control character.");
    }
    return name;
  }

  private static long day(String text) {
    Refusal refusal =
        Refusal.badInput("Write a day as 2030-01-31, not as " + Text.quote(text) + ".");
    if (!text.matches("\\d{4}-\\d\\d-\\d\\d")) {
      throw refusal;
    }
    try {
      return LocalDate.parse(text).toEpochDay() * DAY;
    } catch (DateTimeParseException e) {
      throw refusal;
    }
  }

  private static <T extends Enum<T>> T oneOf(T[] choices, String text) {
    return Text.constant(choices, text)
        .orElseThrow(
            () ->
                Refusal.badInput(
                    Text.quote(text) + " is not one of " + Arrays.toString(choices) + "."));
  }
}
