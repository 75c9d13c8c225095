package org.kegver.web.internal.search;

import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.kegver.sibling.base.Text;
import org.kegver.web.internal.Refusal;
import org.kegver.web.internal.Tally;

/** The fields of a list's address, of which an empty one counts as absent. */
record QueryFields(Map<String, String> given) {
  /** A misspelt field is refused, since ignoring it would pass off a wider list as the answer. */
  static QueryFields of(Map<String, String[]> parameters, List<String> known) {
    Map<String, String> given = new HashMap<>();
    parameters.forEach(
        (field, values) -> {
          if (!known.contains(field) || values.length != 1) {
            throw Refusal.badInput(
                "A search takes each of "
                    + String.join(", ", known)
                    + " at most once, so "
                    + Text.quote(field)
                    + " is not understood.");
          }
          given.put(field, values[0].strip());
        });
    return new QueryFields(given);
  }

  Optional<String> get(String name) {
    return Optional.ofNullable(given.get(name)).filter(text -> !text.isEmpty());
  }

  /** The first millisecond of a day. */
  static long day(String text) {
    Refusal refusal =
        Refusal.badInput("Write a day as 2030-01-31, not as " + Text.quote(text) + ".");
    if (!text.matches("\\d{4}-\\d\\d-\\d\\d")) {
      throw refusal;
    }
    try {
      return LocalDate.parse(text).toEpochDay() * Tally.DAY;
    } catch (DateTimeParseException e) {
      throw refusal;
    }
  }

  static <T extends Enum<T>> T oneOf(T[] choices, String text) {
    return Text.constant(choices, text)
        .orElseThrow(
            () ->
                Refusal.badInput(
                    Text.quote(text) + " is not one of " + Arrays.toString(choices) + "."));
  }
}
