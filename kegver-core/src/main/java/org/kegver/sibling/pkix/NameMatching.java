package org.kegver.sibling.pkix;

import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Compares names without regard to case, where RFC 5280, section 7, does so. It works on the text
 * of {@link DistinguishedName} and {@link AltNames}, which is the same for every string type.
 */
public final class NameMatching {
  private static final Pattern PART = Pattern.compile("(?:[^,\\\\]++|\\\\.)++");
  private static final Pattern ATTRIBUTE = Pattern.compile("(?:[^+\\\\]++|\\\\.)++");

  private NameMatching() {}

  /** Whether two subjects have the same parts in the same order. */
  public static boolean isSameSubject(String one, String other) {
    return parts(one).equals(parts(other));
  }

  /** An alternative name with its domain in lower case. A mailbox and a URI keep their case. */
  public static String foldAltName(String name) {
    if (!name.startsWith("DNS:") && !name.startsWith("email:")) {
      return name;
    }
    int domain = name.startsWith("DNS:") ? "DNS:".length() : name.lastIndexOf('@') + 1;
    return name.substring(0, domain) + foldCase(name.substring(domain));
  }

  /**
   * Lowers only a letter that is the capital of its own small letter. Java's comparison would also
   * let the Kelvin sign pass for a k, and a dotless i for an i, and so grant a look-alike name.
   */
  public static String foldCase(String text) {
    StringBuilder folded = new StringBuilder();
    text.codePoints()
        .map(
            c ->
                Character.toUpperCase(Character.toLowerCase(c)) == c ? Character.toLowerCase(c) : c)
        .forEach(folded::appendCodePoint);
    return folded.toString();
  }

  /** DER sorts the attributes of one part by their bytes, which change with the case. */
  private static List<List<String>> parts(String subject) {
    return PART.matcher(foldCase(subject))
        .results()
        .map(
            part ->
                ATTRIBUTE.matcher(part.group()).results().map(MatchResult::group).sorted().toList())
        .toList();
  }
}
