package org.kegver.web.internal;

import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.pkix.AltName;
import org.kegver.sibling.pkix.Names;

/** The terms by which the search finds an enrollment. No decision depends on them. */
public final class SearchTerms {
  private static final Pattern ATTRIBUTE = Pattern.compile("(?:[^,+\\\\]++|\\\\.)++");

  private SearchTerms() {}

  /** Each value of the subject without its keyword, and each name without its kind. */
  public static List<String> of(Names names) {
    return Stream.concat(
            names.subject().attributes().stream()
                .flatMap(attribute -> attribute.string().stream())
                .map(Text::printable),
            names.altNames().stream().map(AltName::value))
        .toList();
  }

  /** The terms of a subject given as text, perhaps cut short: pasted, or from a plugin's log. */
  public static List<String> ofSubjectText(String subject) {
    return attributes(subject).stream()
        .map(part -> part.substring(part.indexOf('=') + 1).replaceAll("\\\\(\\W)", "$1"))
        .toList();
  }

  /** Each attribute of such a text, as in {@code CN=example.org}, with its escapes. */
  public static List<String> attributes(String subject) {
    return ATTRIBUTE.matcher(subject).results().map(MatchResult::group).toList();
  }
}
