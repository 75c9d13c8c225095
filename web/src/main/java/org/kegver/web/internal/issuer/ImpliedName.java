package org.kegver.web.internal.issuer;

import java.util.List;
import java.util.Optional;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.pkix.AltNameParser;
import org.kegver.sibling.pkix.AltNames;
import org.kegver.web.internal.Subjects;

/** The alternative name that the built-in CA gives a request that has only a subject. */
public final class ImpliedName {
  private ImpliedName() {}

  /**
   * The common name as a GeneralName, if it is an IP address or a host name with a dot. A single
   * word is more often a person or a device than a host.
   */
  static Optional<Bytes> of(String subject) {
    List<String> commonNames =
        Subjects.attributes(subject).stream()
            .filter(attribute -> attribute.startsWith("CN="))
            .map(attribute -> attribute.substring("CN=".length()))
            .toList();
    if (commonNames.size() != 1) {
      return Optional.empty();
    }
    String commonName = commonNames.get(0);
    if (!commonName.matches(
        "[A-Za-z0-9*-]++(?:\\.[A-Za-z0-9-]++)++|[\\p{XDigit}.]*+:[\\p{XDigit}.:]++")) {
      return Optional.empty();
    }
    try {
      return Optional.of(
          AltNameParser.parse(commonName.contains(":") ? "IP:" + commonName : commonName));
    } catch (FormatException noHost) {
      return Optional.empty();
    }
  }

  /** Whether these names, as {@link AltNames#describe} gives them, only repeat the subject. */
  public static boolean isAllOf(List<String> names, String subject) {
    return of(subject)
        .filter(name -> AltNames.describe(AltNames.encode(List.of(name))).equals(names))
        .isPresent();
  }
}
