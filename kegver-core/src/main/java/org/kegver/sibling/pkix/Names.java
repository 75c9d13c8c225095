package org.kegver.sibling.pkix;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;

/**
 * The identity in a request, a certificate or a grant: a subject and alternative names. Comparisons
 * ignore case and string types, as in RFC 5280, section 7.
 */
public record Names(DistinguishedName subject, List<AltName> altNames) {
  public static final Names NONE = new Names(DistinguishedName.EMPTY, List.of());

  /** These describe an organisation and its address. Any other attribute may name the holder. */
  private static final Set<String> ORGANISATION =
      Set.of(
          "O OU organizationIdentifier businessCategory C ST L street postalCode jurisdictionC jurisdictionST jurisdictionL"
              .split(" "));

  public Names {
    altNames = List.copyOf(altNames);
  }

  /** Reads a subject and names as {@code kegver request} takes them. */
  public static Names parse(String subject, List<String> altNames) throws FormatException {
    DistinguishedName parsedSubject = DistinguishedName.parse(subject);
    List<AltName> parsed = new ArrayList<>();
    for (String name : altNames) {
      parsed.add(AltName.parse(name));
    }
    return new Names(parsedSubject, parsed.stream().distinct().toList());
  }

  /** A list of names that cannot be read becomes one name that equals no real one. */
  public static Names of(DistinguishedName subject, Bytes altNames) {
    try {
      return new Names(subject, AltName.decode(altNames));
    } catch (FormatException unreadable) {
      return new Names(subject, List.of(new AltName(AltName.Kind.OTHER, altNames.hex(), altNames)));
    }
  }

  public static Names of(Request request) {
    return of(request.subject(), request.names());
  }

  public static Names of(Certificate certificate) throws FormatException {
    return new Names(certificate.subject(), AltName.decode(certificate.extensions().names()));
  }

  public boolean isEmpty() {
    return subject.isEmpty() && altNames.isEmpty();
  }

  public List<String> texts() {
    return AltName.texts(altNames);
  }

  /** The first of the other's alternative names that is not among these. */
  public Optional<AltName> firstMissing(Names other) {
    Set<String> own = comparableAltNames();
    return other.altNames.stream().filter(name -> !own.contains(name.comparable())).findFirst();
  }

  /** Whether both have the same attributes and names. A CA may sort either, so order is ignored. */
  public boolean isSameAs(Names other) {
    return subject.firstMissing(other.subject).isEmpty()
        && other.subject.firstMissing(subject).isEmpty()
        && comparableAltNames().equals(other.comparableAltNames());
  }

  /**
   * If there is no alternative name, this adds the common name as one, provided that it is an IP
   * address or a host name with a dot. A single word is more often a person or a device.
   */
  public Names withImpliedName() {
    List<String> commonNames = subject.values("CN");
    boolean isHost =
        commonNames.size() == 1
            && commonNames
                .get(0)
                .matches(
                    "[A-Za-z0-9*-]++(?:\\.[A-Za-z0-9-]++)++|[\\p{XDigit}.]*+:[\\p{XDigit}.:]++");
    return altNames.isEmpty() && isHost
        ? new Names(subject, parsed(commonNames.get(0)).filter(AltName::isHost).toList())
        : this;
  }

  /**
   * The names here that a request lacks, as in {@code CN=example.org} or {@code DNS:example.org}. A
   * CA may reorder a subject, drop names, add an organisation, and repeat a name of the subject as
   * an alternative name or the other way round.
   */
  public List<String> addedTo(Names asked) {
    Set<String> attributes = new HashSet<>();
    Set<String> names = asked.comparableAltNames();
    for (DistinguishedName.Attribute attribute : asked.subject.attributes()) {
      attributes.add(withSingleSpaces(attribute));
      asAltNames(attribute).forEach(names::add);
    }
    return Stream.concat(
            subject.attributes().stream()
                .filter(attribute -> !ORGANISATION.contains(attribute.keyword()))
                .filter(attribute -> !attributes.contains(withSingleSpaces(attribute)))
                .filter(attribute -> asAltNames(attribute).noneMatch(names::contains))
                .map(DistinguishedName.Attribute::text),
            altNames.stream().filter(name -> !names.contains(name.comparable())).map(AltName::text))
        .toList();
  }

  private Set<String> comparableAltNames() {
    return altNames.stream()
        .map(AltName::comparable)
        .collect(Collectors.toCollection(HashSet::new));
  }

  /**
   * The alternative names that are equivalent to this attribute. Some CAs copy a common name as it
   * stands, while others parse it as an address or convert it to ASCII.
   */
  private static Stream<String> asAltNames(DistinguishedName.Attribute attribute) {
    return attribute.string().stream()
        .flatMap(
            value ->
                switch (attribute.keyword()) {
                  case "CN" ->
                      Stream.concat(
                          Stream.of(AltName.of(AltName.Kind.DNS, Bytes.utf8(value))),
                          parsed(value));
                  case "emailAddress" ->
                      Stream.of(AltName.of(AltName.Kind.EMAIL, Bytes.utf8(value)));
                  default -> Stream.<AltName>empty();
                })
        .map(AltName::comparable);
  }

  private static Stream<AltName> parsed(String text) {
    return FormatException.orEmpty(() -> AltName.parse(text)).stream();
  }

  /** Collapses repeated spaces, which are insignificant in a name (RFC 5280, 7.1). */
  private static String withSingleSpaces(DistinguishedName.Attribute attribute) {
    return attribute.comparable().replaceAll(" +", " ");
  }
}
