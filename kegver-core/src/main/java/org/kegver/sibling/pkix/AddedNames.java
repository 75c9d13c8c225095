package org.kegver.sibling.pkix;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.pkix.DistinguishedName.Attribute;

/**
 * Finds the names that a certificate has and its request lacks. A CA may reorder a subject, drop
 * names, add an organisation, and repeat a name of the subject as a SAN or a SAN in the subject.
 */
public final class AddedNames {
  /** These describe an organisation and its address. Any other attribute may name the holder. */
  private static final Set<String> ORGANISATION =
      Set.of(
          "O",
          "OU",
          "organizationIdentifier",
          "businessCategory",
          "C",
          "ST",
          "L",
          "street",
          "postalCode",
          "jurisdictionC",
          "jurisdictionST",
          "jurisdictionL");

  private static final String DNS = "DNS:";
  private static final String EMAIL = "email:";

  private AddedNames() {}

  /**
   * Each such name, as in {@code CN=example.org} or {@code DNS:example.org}.
   *
   * @throws FormatException if the certificate's names cannot be read
   */
  public static List<String> of(Certificate certificate, Request request) throws FormatException {
    Set<String> attributes = new HashSet<>();
    Set<String> names = new HashSet<>();
    for (Attribute attribute : request.subject().attributes()) {
      attributes.add(fold(attribute));
      names.addAll(asAltNames(attribute));
    }
    AltNames.describe(request.names()).forEach(name -> names.add(fold(name)));

    List<String> added = new ArrayList<>();
    for (Attribute attribute : certificate.subject().attributes()) {
      if (!ORGANISATION.contains(attribute.keyword())
          && !attributes.contains(fold(attribute))
          && asAltNames(attribute).stream().noneMatch(names::contains)) {
        added.add(attribute.text());
      }
    }
    for (String name : AltNames.decode(certificate.extensions().names())) {
      if (!names.contains(fold(name))) {
        added.add(name);
      }
    }
    return List.copyOf(added);
  }

  /** The SANs that say no more than this attribute does. */
  private static List<String> asAltNames(Attribute attribute) {
    return attribute.string().stream()
        .flatMap(
            value ->
                switch (attribute.keyword()) {
                  case "CN" -> ofCommonName(value).stream();
                  case "emailAddress" -> Stream.of(EMAIL + value);
                  default -> Stream.<String>empty();
                })
        .map(AddedNames::fold)
        .toList();
  }

  /** One CA copies the text as it stands, and another reads an address or converts to ASCII. */
  private static List<String> ofCommonName(String value) {
    List<String> names = new ArrayList<>(List.of(DNS + value));
    try {
      names.addAll(AltNames.decode(AltNames.encode(List.of(AltNameParser.parse(value)))));
    } catch (FormatException notAName) {
      // Such a CN is repeated only as it stands.
    }
    return names;
  }

  /** RFC 5280, 7.1: case and repeated spaces make no other name. */
  private static String fold(Attribute attribute) {
    return attribute.text().replaceAll(" +", " ").toLowerCase(Locale.ROOT);
  }

  /** RFC 5280, 7.2 and 7.5: only a domain is compared without regard to case. */
  private static String fold(String name) {
    int domain =
        name.startsWith(DNS)
            ? DNS.length()
            : name.startsWith(EMAIL) ? Math.max(name.lastIndexOf('@'), 0) : name.length();
    return name.substring(0, domain) + name.substring(domain).toLowerCase(Locale.ROOT);
  }
}
