package org.kegver.web.internal.search;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.kegver.Verdict;
import org.kegver.web.internal.HexInput;
import org.kegver.web.internal.Refusal;
import org.kegver.web.internal.Tally;

/**
 * What to search for. An enrollment must meet all of it.
 *
 * @param serials each number that the given serial can be read as
 * @param from the first millisecond
 * @param to the last millisecond
 * @param distrusted the fingerprint of a parameter set, for the keys that its distrust affects
 * @param after where an earlier page ended
 */
public record Query(
    Optional<NameQuery> name,
    List<String> serials,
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

  public static Query parse(Map<String, String[]> parameters) {
    QueryFields field = QueryFields.of(parameters, FIELDS);
    Optional<Long> from = field.get("from").map(QueryFields::day);
    Optional<Long> to = field.get("to").map(text -> QueryFields.day(text) + Tally.DAY - 1);
    if (from.orElse(Long.MIN_VALUE) > to.orElse(Long.MAX_VALUE)) {
      throw Refusal.badInput("The first day is after the last.");
    }
    return new Query(
        field.get("name").map(NameQuery::parse),
        field.get("serial").map(Query::serials).orElse(List.of()),
        field.get("keyHash").map(Query::keyHash),
        field.get("verdict").map(text -> QueryFields.oneOf(Verdict.values(), text).code()),
        from,
        to,
        field.get("only").map(text -> QueryFields.oneOf(EnrollmentFilter.values(), text)),
        field.get("distrusted").map(text -> HexInput.hash(text, "A fingerprint")),
        field.get("after"));
  }

  /** The same search, from where a page ended. */
  public Query resume(String place) {
    return new Query(
        name, serials, keyHash, verdict, from, to, only, distrusted, Optional.of(place));
  }

  /** OpenSSL's dgst prints the algorithm and the file first, as in SHA2-256(stdin)= 2699. */
  private static String keyHash(String pasted) {
    return HexInput.hash(pasted.substring(pasted.lastIndexOf('=') + 1), "A key hash");
  }

  /** Digits alone may be hexadecimal or decimal. OpenSSL shows a small one as 4096 (0x1000). */
  private static List<String> serials(String pasted) {
    String text = pasted.replaceFirst("^[^(]*\\((0x\\p{XDigit}+)\\)$", "$1");
    List<String> serials = new ArrayList<>(List.of(HexInput.serial(text)));
    String digits = text.replaceFirst("(?i)^serial ?(?:number)? ?[=:]? *", "");
    if (digits.matches("[1-9]\\d+")) {
      serials.add(HexInput.serial(new BigInteger(digits).toString(16)));
    }
    return serials;
  }
}
