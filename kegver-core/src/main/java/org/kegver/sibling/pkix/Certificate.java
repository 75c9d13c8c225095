package org.kegver.sibling.pkix;

import static org.kegver.sibling.base.FormatException.require;

import java.math.BigInteger;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.format.Der;
import org.kegver.sibling.format.DerWriter;
import org.kegver.sibling.format.Fields;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.format.Oids;
import org.kegver.sibling.format.Tag;
import org.kegver.sibling.format.UserFile;

/**
 * An X.509 certificate, as far as an audit needs it. The JDK's parser refuses some that CAs do
 * issue, such as those with a compressed point or an empty subject.
 */
public record Certificate(
    Bytes encoded,
    Signed signed,
    BigInteger serial,
    DistinguishedName issuer,
    Instant notBefore,
    Instant notAfter,
    DistinguishedName subject,
    SubjectKey key,
    Extensions extensions) {

  /** Every certificate of a file in any form, PKCS#7 included; at least one. */
  public static List<Certificate> readAll(byte[] file) throws FormatException {
    List<Certificate> certificates = new ArrayList<>();
    for (Bytes der : UserFile.read(file).all(FileKind.CERTIFICATE)) {
      certificates.add(decode(der));
    }
    return certificates;
  }

  public static Certificate decode(Bytes der) throws FormatException {
    try {
      Signed signed = Signed.decode(Der.lenient(der));
      Fields fields = signed.contents().sequence();
      fields.optional(Tag.constructed(0));
      Bytes serial = fields.next().content(Tag.INTEGER);
      require(!serial.isEmpty(), "its serial number is empty");
      Algorithm.decode(fields.next());
      DistinguishedName issuer = DistinguishedName.decode(fields.next());
      Fields validity = fields.next().sequence();
      DistinguishedName subject = DistinguishedName.decode(fields.next());
      SubjectKey key = SubjectKey.decode(fields.next());
      fields.optional(Tag.primitive(1));
      fields.optional(Tag.primitive(2));
      return new Certificate(
          der,
          signed,
          new BigInteger(serial.toArray()),
          issuer,
          time(validity.next()),
          time(validity.last()),
          subject,
          key,
          fields.hasNext() ? Extensions.decode(fields.last().explicit(3)) : Extensions.NONE);
    } catch (FormatException e) {
      throw new FormatException("the certificate is malformed: " + e.getMessage());
    }
  }

  public String serialHex() {
    return serialHex(serial);
  }

  /** A serial number in whole bytes and upper case, as OpenSSL prints it. */
  public static String serialHex(BigInteger serial) {
    String digits = serial.abs().toString(16).toUpperCase(Locale.ROOT);
    return (serial.signum() < 0 ? "-" : "") + "0".repeat(digits.length() % 2) + digits;
  }

  /**
   * Reads a serial number as we, OpenSSL, keytool or Windows print one. Windows puts an invisible
   * mark before what is copied from its dialog.
   */
  public static Optional<BigInteger> parseSerial(String text) {
    String digits =
        text.replaceAll("[:\\h\\v\\p{Cf}]", "").replaceFirst("(?i)^(serial(number)?=?)?(0x)?", "");
    return digits.matches("-?\\p{XDigit}{1,130}")
        ? Optional.of(new BigInteger(digits, 16))
        : Optional.empty();
  }

  /** Whether the certificate is hybrid, with a second key that no transcript covers. */
  public boolean hasAlternativeKey() {
    return extensions.has(Oids.ALTERNATIVE_KEY);
  }

  /**
   * Whether one of the issuers is a CA with a different key and signed this certificate. A CA file
   * often includes the holder's own certificate, which must not be accepted as its issuer.
   */
  public boolean isIssuedByOneOf(List<Certificate> issuers) {
    return issuers.stream()
        .filter(ca -> ca.mayIssue() && !ca.key.canonical().equals(key.canonical()))
        .anyMatch(this::isSignedBy);
  }

  /** Also accepts an X.509 version 1 root, which has no extension to mark it as a CA. */
  private boolean mayIssue() {
    return FormatException.orEmpty(extensions::isCa).orElse(false)
        || (extensions.all().isEmpty() && subject.equals(issuer));
  }

  /** Whether this certificate was signed with the key of that one. */
  public boolean isSignedBy(Certificate candidate) {
    try {
      signed.verify(candidate.key());
      return true;
    } catch (FormatException doesNotHold) {
      return false;
    }
  }

  /** Whether this certificate has the request's subject, and no name that the request lacks. */
  public boolean hasOnlyNamesOf(Request request) {
    return subject.text().equals(request.subject().text())
        && FormatException.orEmpty(() -> Names.of(this).addedTo(Names.of(request)).isEmpty())
            .orElse(false);
  }

  /** Of a chain in any order, the certificate that holds the key. */
  public static Optional<Certificate> holding(SubjectKey key, List<Certificate> chain) {
    return chain.stream()
        .filter(link -> link.key().canonical().equals(key.canonical()))
        .findFirst();
  }

  /** RFC 5280, 4.1.2.5.1: two-digit years from 50 are in the twentieth century. */
  private static Instant time(Der time) throws FormatException {
    if (time.tag() != Tag.UTC_TIME) {
      return time.time();
    }
    Bytes digits = time.content(Tag.UTC_TIME);
    String century = !digits.isEmpty() && digits.at(0) >= '5' ? "19" : "20";
    Bytes whole = Bytes.concat(List.of(Bytes.utf8(century), digits));
    return Der.strict(DerWriter.element(Tag.GENERALIZED_TIME, whole)).time();
  }
}
