package org.kegver.web.internal;

import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Subjects as RFC 4514 writes them. */
public final class Subjects {
  private static final Pattern ATTRIBUTE = Pattern.compile("(?:[^,+\\\\]++|\\\\.)++");

  private Subjects() {}

  /** Each as in {@code CN=example.org}, with its escapes. */
  public static List<String> attributes(String subject) {
    return ATTRIBUTE.matcher(subject).results().map(MatchResult::group).toList();
  }

  /** The value of each attribute, without its keyword or escapes. */
  public static List<String> values(String subject) {
    return attributes(subject).stream()
        .map(part -> part.substring(part.indexOf('=') + 1).replaceAll("\\\\(\\W)", "$1"))
        .toList();
  }
}
