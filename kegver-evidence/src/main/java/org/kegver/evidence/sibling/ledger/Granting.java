package org.kegver.evidence.sibling.ledger;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.format.Der;
import org.kegver.sibling.pkix.AltName;
import org.kegver.sibling.pkix.DistinguishedName;
import org.kegver.sibling.pkix.Names;

/** A row that makes a requester, with the names that it may ask for. */
public interface Granting {
  String requester();

  String label();

  String subject();

  List<String> names();

  Optional<Bytes> subjectDer();

  Optional<Bytes> namesDer();

  default Optional<List<String>> patterns() {
    return Optional.empty();
  }

  /** The profile of all of the requester's certificates. */
  default Optional<String> profile() {
    return Optional.empty();
  }

  /** The team's account that made the requester. */
  default Optional<String> team() {
    return Optional.empty();
  }

  default GrantRule rule() throws FormatException {
    return new GrantRule(granted(), NamePattern.parseAll(patterns().orElse(List.of())));
  }

  /** Release 0.1.0 stored the names as text alone. What cannot be read grants nothing. */
  default Names granted() {
    try {
      return subjectDer().isPresent()
          ? Names.of(
              DistinguishedName.decode(Der.lenient(subjectDer().orElseThrow())),
              namesDer().orElse(Bytes.EMPTY))
          : new Names(DistinguishedName.ofText(subject()), storedNames(names()));
    } catch (FormatException unreadable) {
      return Names.NONE;
    }
  }

  private static List<AltName> storedNames(List<String> texts) throws FormatException {
    List<AltName> names = new ArrayList<>();
    for (String name : texts) {
      // A stored URI may look like a list, which is refused when a person types it.
      if (name.startsWith("URI:")) {
        names.add(AltName.of(AltName.Kind.URI, Bytes.utf8(name.substring("URI:".length()))));
      } else if (name.matches("(DNS|IP|email):.*")) {
        names.add(AltName.parse(name));
      }
    }
    return names;
  }
}
