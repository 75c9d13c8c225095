package org.kegver.web.internal.requester;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.format.Der;
import org.kegver.sibling.pkix.AltNameParser;
import org.kegver.sibling.pkix.AltNames;
import org.kegver.sibling.pkix.DistinguishedName;
import org.kegver.sibling.pkix.NameMatching;
import org.kegver.sibling.pkix.SubjectParser;
import org.kegver.web.internal.Refusal;

/**
 * The names that a requester may ask for. There are no patterns: {@code *.example.org} grants that
 * wildcard name, and no name below it. The case of a subject or a domain does not matter.
 *
 * @param subject as RFC 4514 writes it; if empty, a subject may only be a CN that is one of the
 *     names
 * @param names each as in {@code DNS:example.org}
 */
public record Grant(String subject, List<String> names) {
  private static final int MAX_NAMES = 1000;

  public Grant {
    names = List.copyOf(names);
  }

  /** Reads a subject and names as {@code kegver request} takes them. */
  public static Grant parse(String subject, List<String> names) {
    if (names.size() > MAX_NAMES) {
      throw Refusal.badInput("A code may have at most " + MAX_NAMES + " names.");
    }
    Grant grant =
        new Grant(
            parseSubject(subject),
            AltNames.describe(AltNames.encode(names.stream().map(Grant::parseName).toList())));
    if (grant.subject.isEmpty() && grant.names.isEmpty()) {
      throw Refusal.badInput("A code needs a subject or a name.");
    }
    return grant;
  }

  /** What the request asks for that is not granted, as a sentence; empty if it is all granted. */
  public Optional<String> excess(String askedSubject, List<String> askedNames) {
    if (askedSubject.isEmpty() && askedNames.isEmpty()) {
      return Optional.of("The request has neither a subject nor a name.");
    }
    if (!allowsSubject(askedSubject)) {
      return Optional.of(
          "This requester may not ask for the subject " + Text.quote(askedSubject) + ".");
    }
    Set<String> granted = names.stream().map(NameMatching::foldAltName).collect(Collectors.toSet());
    return askedNames.stream()
        .filter(name -> !granted.contains(NameMatching.foldAltName(name)))
        .findFirst()
        .map(name -> "This requester may not ask for the name " + Text.quote(name) + ".");
  }

  private boolean allowsSubject(String asked) {
    // A name with a comma or a plus could spell more attributes than the one CN.
    return asked.isEmpty()
        || NameMatching.isSameSubject(asked, subject)
        || (subject.isEmpty()
            && asked.matches("CN=[\\w.*@:-]+")
            && names.stream()
                .anyMatch(
                    name ->
                        NameMatching.isSameSubject(
                            asked, "CN=" + name.substring(name.indexOf(':') + 1))));
  }

  private static String parseSubject(String subject) {
    try {
      return DistinguishedName.decode(Der.lenient(SubjectParser.parse(subject))).text();
    } catch (FormatException e) {
      throw Refusal.badInput("The subject " + Text.quote(subject) + ": " + e.getMessage() + ".");
    }
  }

  private static Bytes parseName(String name) {
    try {
      return AltNameParser.parse(name);
    } catch (FormatException e) {
      throw Refusal.badInput("The name " + Text.quote(name) + ": " + e.getMessage() + ".");
    }
  }
}
