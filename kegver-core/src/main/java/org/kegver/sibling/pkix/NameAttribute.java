package org.kegver.sibling.pkix;

import static org.kegver.sibling.format.Tag.IA5_STRING;
import static org.kegver.sibling.format.Tag.PRINTABLE_STRING;
import static org.kegver.sibling.format.Tag.UTF8_STRING;

import java.util.List;
import java.util.Optional;

/**
 * A type of subject attribute, with its string type, its maximum length in characters (RFC 5280,
 * appendix A) and its keywords. Output uses the first keyword.
 */
record NameAttribute(String oid, int tag, int maxLength, List<String> keywords) {
  static final int UNBOUNDED = 32768;
  private static final String COUNTRY = "2.5.4.6";
  private static final String JURISDICTION_COUNTRY = "1.3.6.1.4.1.311.60.2.1.3";

  private static final List<NameAttribute> KNOWN =
      List.of(
          of("2.5.4.3", UTF8_STRING, 64, "CN", "commonName"),
          of("2.5.4.4", UTF8_STRING, UNBOUNDED, "SN", "surname"),
          of("2.5.4.5", PRINTABLE_STRING, 64, "serialNumber"),
          of(COUNTRY, PRINTABLE_STRING, 2, "C", "countryName"),
          of("2.5.4.7", UTF8_STRING, 128, "L", "localityName"),
          of("2.5.4.8", UTF8_STRING, 128, "ST", "stateOrProvinceName", "S"),
          of("2.5.4.9", UTF8_STRING, 128, "street", "streetAddress"),
          of("2.5.4.10", UTF8_STRING, 64, "O", "organizationName"),
          of("2.5.4.11", UTF8_STRING, 64, "OU", "organizationalUnitName"),
          of("2.5.4.12", UTF8_STRING, 64, "title", "T"),
          of("2.5.4.13", UTF8_STRING, 1024, "description"),
          of("2.5.4.15", UTF8_STRING, 128, "businessCategory"),
          of("2.5.4.17", UTF8_STRING, 40, "postalCode"),
          of("2.5.4.41", UTF8_STRING, UNBOUNDED, "name"),
          of("2.5.4.42", UTF8_STRING, UNBOUNDED, "GN", "givenName"),
          of("2.5.4.43", UTF8_STRING, UNBOUNDED, "initials"),
          of("2.5.4.44", UTF8_STRING, UNBOUNDED, "generationQualifier"),
          of("2.5.4.46", PRINTABLE_STRING, UNBOUNDED, "dnQualifier"),
          of("2.5.4.65", UTF8_STRING, 128, "pseudonym"),
          of("2.5.4.97", UTF8_STRING, UNBOUNDED, "organizationIdentifier"),
          of("0.9.2342.19200300.100.1.1", UTF8_STRING, 256, "UID", "userId"),
          of("0.9.2342.19200300.100.1.25", IA5_STRING, 63, "DC", "domainComponent"),
          of("1.2.840.113549.1.9.1", IA5_STRING, 255, "emailAddress", "E", "email"),
          of("1.2.840.113549.1.9.2", UTF8_STRING, 255, "unstructuredName"),
          of("1.3.6.1.4.1.311.60.2.1.1", UTF8_STRING, 128, "jurisdictionL"),
          of("1.3.6.1.4.1.311.60.2.1.2", UTF8_STRING, 128, "jurisdictionST"),
          of(JURISDICTION_COUNTRY, PRINTABLE_STRING, 2, "jurisdictionC"));

  private static NameAttribute of(String oid, int tag, int maxLength, String... keywords) {
    return new NameAttribute(oid, tag, maxLength, List.of(keywords));
  }

  /** An attribute that we do not know is text in UTF-8, named by its identifier. */
  static NameAttribute ofOid(String oid) {
    return KNOWN.stream()
        .filter(known -> known.oid.equals(oid))
        .findFirst()
        .orElseGet(() -> of(oid, UTF8_STRING, UNBOUNDED, oid));
  }

  static Optional<NameAttribute> ofKeyword(String keyword) {
    return KNOWN.stream()
        .filter(known -> known.keywords.stream().anyMatch(keyword::equalsIgnoreCase))
        .findFirst();
  }

  /** Whether the value is a code of ISO 3166, which is written in capitals. */
  boolean isCountry() {
    return oid.equals(COUNTRY) || oid.equals(JURISDICTION_COUNTRY);
  }

  String keyword() {
    return keywords.get(0);
  }
}
