package org.kegver.web.internal.search;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.pkix.AltName;
import org.kegver.web.internal.Refusal;
import org.kegver.web.internal.SearchTerms;

/**
 * What a pasted name can stand for in the index of names, all in lower case.
 *
 * @param prefixes each matches the names that start with it
 * @param whole each matches only itself
 */
public record NameQuery(List<String> prefixes, List<String> whole) {
  /** The index stores at most this many characters of a name. */
  private static final int MAX_NAME = 255;

  private static final int MAX_PASTED = 4096;

  /** What stands before a SAN. Of a pasted list of SANs, the first one is looked up. */
  private static final String KIND = "(?:dns|email|ip|ip address|uri):";

  private static final Pattern SUBJECT =
      Pattern.compile(
          "/?(?:cn?|ou?|l|st|dc|uid|emailaddress|serialnumber|businesscategory|jurisdiction\\w+) ?=");
  private static final Pattern COMMON_NAME = Pattern.compile(" ?cn ?=");
  private static final Pattern QUOTED = Pattern.compile("(?<==) ?\"((?:[^\"\\\\]++|\\\\.)*+)\"");
  private static final Pattern ESCAPED_BYTES = Pattern.compile("(?:\\\\x?[89a-f]\\p{XDigit})++");
  private static final Pattern URL =
      Pattern.compile(
          "(?:[a-z][a-z0-9+.-]*://(?:[^/?#@]*@)?)?(\\[[^]]*]|[^/?#:@]+)(?::\\d+)?(?:[/?#].*)?");

  static NameQuery parse(String pasted) {
    if (pasted.length() > MAX_PASTED || pasted.codePoints().anyMatch(NameQuery::isUnsearchable)) {
      throw refusal();
    }
    String text = pasted.toLowerCase(Locale.ROOT);
    String subject = text.replaceFirst("^subject ?[=:] *", "");
    String name =
        SUBJECT.matcher(subject).lookingAt()
            ? valueOf(subject)
            : text.replaceFirst("(?<=.), ?" + KIND + ".*", "")
                .replaceFirst("^" + KIND + " *(?=.)", "");
    List<String> prefixes = new ArrayList<>(List.of(name));
    List<String> whole = new ArrayList<>();
    Optional<AltName> parsed = FormatException.orEmpty(() -> AltName.parse(name));
    parsed
        .map(one -> one.value().toLowerCase(Locale.ROOT))
        .ifPresent(value -> (value.contains("xn--") ? prefixes : whole).add(value));
    parsed
        .filter(AltName::isHost)
        .or(() -> hostOf(name))
        .ifPresent(
            host -> {
              whole.add(host.value());
              // A wildcard stands for exactly one label (RFC 9525, section 6.3).
              if (host.kind() == AltName.Kind.DNS && host.value().contains(".")) {
                whole.add("*" + host.value().substring(host.value().indexOf('.')));
              }
            });
    List<String> starts = usable(prefixes);
    whole.removeIf(one -> starts.stream().anyMatch(one::startsWith));
    if (starts.isEmpty() && usable(whole).isEmpty()) {
      throw refusal();
    }
    return new NameQuery(starts, usable(whole));
  }

  boolean matches(String name) {
    return whole.contains(name) || prefixes.stream().anyMatch(name::startsWith);
  }

  /** The least text that is greater than everything that starts with the prefix. */
  static String beyond(String prefix) {
    int last = prefix.codePointBefore(prefix.length());
    return prefix.substring(0, prefix.length() - Character.charCount(last))
        + Character.toString(last + 1);
  }

  /** The index has single values, so a subject stands for its common name, or its first value. */
  private static String valueOf(String subject) {
    String commas =
        subject.startsWith("/")
            ? subject.substring(1).replace(",", "\\,").replaceAll("(?<!\\\\)/(?=[\\w.]+=)", ",")
            : QUOTED
                .matcher(subject)
                .replaceAll(
                    quoted ->
                        Matcher.quoteReplacement(quoted.group(1).replaceAll("[,+]", "\\\\$0")));
    // OpenSSL writes each byte beyond ASCII as \C3 or as \xC3.
    String decoded =
        ESCAPED_BYTES
            .matcher(commas)
            .replaceAll(
                bytes ->
                    new String(
                            HexFormat.of().parseHex(bytes.group().replaceAll("[\\\\x]", "")),
                            StandardCharsets.UTF_8)
                        .toLowerCase(Locale.ROOT));
    String wanted =
        SearchTerms.attributes(decoded).stream()
            .filter(part -> COMMON_NAME.matcher(part).lookingAt())
            .findFirst()
            .orElse(decoded);
    String value = SearchTerms.ofSubjectText(wanted).get(0).strip();
    return value.isEmpty() ? subject : value;
  }

  private static Optional<AltName> hostOf(String address) {
    Matcher url = URL.matcher(address);
    return url.matches()
        ? FormatException.orEmpty(() -> AltName.parseHost(url.group(1)))
        : Optional.empty();
  }

  private static List<String> usable(List<String> names) {
    return names.stream()
        .filter(
            name ->
                name.length() <= MAX_NAME && name.codePoints().noneMatch(NameQuery::isUnsearchable))
        .distinct()
        .toList();
  }

  /** The last three code points have no successor that H2 and PostgreSQL agree on. */
  private static boolean isUnsearchable(int c) {
    return Text.isControl(c) || c == 0xd7ff || c == 0xffff || c == Character.MAX_CODE_POINT;
  }

  private static Refusal refusal() {
    return Refusal.badInput(
        "A name to search for has at most "
            + MAX_NAME
            + " characters, and no control character. A whole URL or subject may have "
            + MAX_PASTED
            + ".");
  }
}
