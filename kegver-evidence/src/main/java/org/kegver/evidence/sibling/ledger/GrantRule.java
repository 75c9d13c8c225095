package org.kegver.evidence.sibling.ledger;

import java.util.List;
import java.util.Optional;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.pkix.AltName;
import org.kegver.sibling.pkix.DistinguishedName;
import org.kegver.sibling.pkix.Names;

/**
 * What a requester may ask for. The service decides by this, and the check of its ledger judges by
 * it, so it may only grow by fields that older rows lack.
 *
 * <p>Among the names, {@code *.example.org} grants that wildcard name, and no name below it. If the
 * grant has no subject, a request's subject may only be a common name that is one of the granted
 * names or matches a pattern.
 */
public record GrantRule(Names granted, List<NamePattern> patterns) {
  public GrantRule {
    patterns = List.copyOf(patterns);
  }

  public GrantRule(Names granted) {
    this(granted, List.of());
  }

  /** What the request asks for that is not granted, as a sentence; empty if it is all granted. */
  public Optional<String> excess(Names asked) {
    if (asked.isEmpty()) {
      return Optional.of("The request has neither a subject nor a name.");
    }
    return firstOutside(asked).map(what -> "This requester may not ask for " + what + ".");
  }

  /** The first thing that the other grants and this does not, as in {@code the name "DNS:a"}. */
  public Optional<String> firstOutside(GrantRule other) {
    return firstOutside(other.granted)
        .or(
            () ->
                other.patterns.stream()
                    .filter(pattern -> patterns.stream().noneMatch(own -> own.includes(pattern)))
                    .findFirst()
                    .map(pattern -> "the pattern " + Text.quote(pattern.toString())));
  }

  private Optional<String> firstOutside(Names asked) {
    if (!allows(asked.subject())) {
      return Optional.of("the subject " + Text.quote(asked.subject().text()));
    }
    List<AltName> unmatched = asked.altNames().stream().filter(name -> !matches(name)).toList();
    return granted
        .firstMissing(new Names(asked.subject(), unmatched))
        .map(name -> "the name " + Text.quote(name.text()));
  }

  private boolean matches(AltName name) {
    return patterns.stream().anyMatch(pattern -> pattern.matches(name));
  }

  private boolean allows(DistinguishedName asked) {
    return asked.isEmpty()
        || asked.isSameAs(granted.subject())
        || (granted.subject().isEmpty()
            && asked.attributes().size() == 1
            && asked.values("CN").stream().anyMatch(this::isGrantedName));
  }

  private boolean isGrantedName(String commonName) {
    return commonName.matches("[\\w.*@:-]+")
        && (granted.altNames().stream().anyMatch(name -> name.value().equalsIgnoreCase(commonName))
            || FormatException.orEmpty(() -> AltName.parse(commonName))
                .filter(name -> name.value().equalsIgnoreCase(commonName) && matches(name))
                .isPresent());
  }
}
