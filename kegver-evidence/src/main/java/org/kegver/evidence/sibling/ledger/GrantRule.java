package org.kegver.evidence.sibling.ledger;

import java.util.Optional;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.pkix.DistinguishedName;
import org.kegver.sibling.pkix.Names;

/**
 * What a requester may ask for. The service decides by this, and the check of its ledger judges by
 * it, so it may only grow by fields that older rows lack.
 *
 * <p>There are no patterns: {@code *.example.org} grants that wildcard name, and no name below it.
 * If the grant has no subject, a request's subject may only be a common name that is one of the
 * granted names.
 */
public record GrantRule(Names granted) {
  /** What the request asks for that is not granted, as a sentence; empty if it is all granted. */
  public Optional<String> excess(Names asked) {
    if (asked.isEmpty()) {
      return Optional.of("The request has neither a subject nor a name.");
    }
    if (!allows(asked.subject())) {
      return Optional.of(
          "This requester may not ask for the subject " + Text.quote(asked.subject().text()) + ".");
    }
    return granted
        .firstMissing(asked)
        .map(name -> "This requester may not ask for the name " + Text.quote(name.text()) + ".");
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
        && granted.altNames().stream().anyMatch(name -> name.value().equalsIgnoreCase(commonName));
  }
}
