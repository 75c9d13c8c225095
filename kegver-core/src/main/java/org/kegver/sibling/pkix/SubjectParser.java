package org.kegver.sibling.pkix;

import static org.kegver.sibling.base.FormatException.require;
import static org.kegver.sibling.format.DerWriter.element;
import static org.kegver.sibling.format.DerWriter.oid;
import static org.kegver.sibling.format.DerWriter.sequence;
import static org.kegver.sibling.format.DerWriter.setOf;

import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.bouncycastle.asn1.ASN1PrintableString;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.format.Der;
import org.kegver.sibling.format.FormatLimits;
import org.kegver.sibling.format.Tag;

/**
 * Reads a subject as RFC 4514 writes it ({@code CN=a,O=b}) or as OpenSSL does ({@code /O=b/CN=a}).
 * The parsers of the JDK and Bouncy Castle know only the first, and drop stray backslashes.
 */
final class SubjectParser {
  private static final int MAX_LENGTH = 16384;
  private static final char REPLACEMENT = 0xfffd;
  private static final Pattern HEX = Pattern.compile("#(?:\\p{XDigit}{2})++");

  private static final Pattern DOTTED =
      Pattern.compile("(?:[01]\\.[1-3]?\\d|2\\.(?:0|[1-9]\\d*))(?:\\.(?:0|[1-9]\\d*))*");

  /** What `openssl req -subject` prints before the name. */
  private static final String PRINTED = "subject=";

  private final String text;
  private final boolean printed;
  private final boolean slashes;
  private final boolean typed;
  private int at;

  private SubjectParser(String subject, boolean typed) {
    this.typed = typed;
    this.printed = subject.startsWith(PRINTED);
    this.text = printed ? subject.substring(PRINTED.length()).stripLeading() : subject;
    this.slashes = text.startsWith("/");
    this.at = slashes ? 1 : 0;
  }

  /**
   * The DER of the name. Empty text is the empty name. Unless a person typed the subject, each
   * value is taken as it is, as a UTF8String.
   */
  static Bytes parse(String subject, boolean typed) throws FormatException {
    require(subject.length() <= MAX_LENGTH, "it is longer than " + MAX_LENGTH + " characters");
    require(
        subject.codePoints().noneMatch(c -> Character.getType(c) == Character.SURROGATE),
        "it has characters that are not valid text");
    Bytes name = new SubjectParser(subject.stripLeading(), typed).name();
    // Check the nesting limit with the name two levels deep, where it lies in a request.
    FormatLimits.check(sequence(sequence(name)));
    return name;
  }

  private Bytes name() throws FormatException {
    List<Bytes> parts = new ArrayList<>();
    boolean reversed = !slashes;
    while (at < text.length()) {
      List<Bytes> attributes = new ArrayList<>();
      do {
        attributes.add(attribute());
      } while (skip('+'));
      skip(separator());
      // OpenSSL separates parts by ", " if it prints in DER order, and by "," in RFC 4514 order.
      if (printed && text.startsWith(" ", at)) {
        reversed = false;
      }
      skipSpaces();
      parts.add(setOf(Tag.SET, attributes));
    }
    if (reversed) {
      Collections.reverse(parts);
    }
    return sequence(parts);
  }

  private Bytes attribute() throws FormatException {
    int start = at;
    while (!atEndOfValue() && text.charAt(at) != '=') {
      at++;
    }
    String keyword = text.substring(start, at).strip();
    require(
        skip('='),
        Text.quote(keyword)
            + " is not of the form TYPE=value, as in CN=example.org; inside a value, write \\"
            + separator()
            + " and \\+ for those characters");
    NameAttribute type = type(keyword);
    return sequence(oid(type.oid()), slashes ? encode(type, escapedValue()) : value(type));
  }

  private static NameAttribute type(String keyword) throws FormatException {
    String dotted = keyword.replaceFirst("(?i)^oid\\.", "");
    if (dotted.length() <= 128 && DOTTED.matcher(dotted).matches()) {
      return NameAttribute.ofOid(dotted);
    }
    return NameAttribute.ofKeyword(keyword)
        .orElseThrow(
            () ->
                new FormatException(
                    Text.quote(keyword)
                        + " is not a known attribute; use CN, O, OU, L, ST, C, DC, emailAddress,"
                        + " serialNumber or a dotted identifier"));
  }

  /** A value in RFC 4514's form, which may also be quoted, or be DER in hexadecimal. */
  private Bytes value(NameAttribute type) throws FormatException {
    skipSpaces();
    int start = at;
    if (skip('"')) {
      ByteArrayOutputStream value = new ByteArrayOutputStream();
      while (!skip('"')) {
        require(at < text.length(), "a quotation mark is not closed");
        character(value);
      }
      skipSpaces();
      require(atEndOfValue(), "text follows a closing quotation mark");
      return encode(type, value.toString(StandardCharsets.UTF_8));
    }
    String value = escapedValue();
    if (!text.startsWith("#", start)) {
      return encode(type, value);
    }
    require(HEX.matcher(value).matches(), "a value that begins with # is hexadecimal; write \\#");
    return Der.strict(Bytes.fromHex(value.substring(1))).encoded();
  }

  private String escapedValue() throws FormatException {
    ByteArrayOutputStream value = new ByteArrayOutputStream();
    int kept = 0;
    while (!atEndOfValue()) {
      // RFC 4514's form drops spaces at the end unless they are escaped; OpenSSL's keeps them.
      boolean significant = slashes || text.charAt(at) != ' ';
      character(value);
      kept = significant ? value.size() : kept;
    }
    return new String(value.toByteArray(), 0, kept, StandardCharsets.UTF_8);
  }

  private void character(ByteArrayOutputStream value) throws FormatException {
    if (skip('\\')) {
      require(at < text.length(), "it ends in a backslash");
      // OpenSSL's form prints bytes as \xC3, and RFC 4514's as \C3.
      int digits = slashes ? at + 1 : at;
      if ((!slashes || text.charAt(at) == 'x') && isHexPair(digits)) {
        value.write(HexFormat.fromHexDigits(text, digits, digits + 2));
        at = digits + 2;
        return;
      }
      require(
          !Character.isLetterOrDigit(text.codePointAt(at)),
          "a backslash stands before a letter or digit; write \\\\ for a backslash");
    }
    int character = text.codePointAt(at);
    at += Character.charCount(character);
    value.writeBytes(Bytes.utf8(Character.toString(character)).toArray());
  }

  private Bytes encode(NameAttribute type, String value) throws FormatException {
    if (!typed) {
      return element(Tag.UTF8_STRING, Bytes.utf8(value));
    }
    String name = type.keyword();
    int length = value.codePointCount(0, value.length());
    require(length > 0, name + " is empty");
    require(
        value.indexOf(REPLACEMENT) < 0,
        name + " has bytes that are not valid text; check that the terminal uses UTF-8");
    require(value.codePoints().noneMatch(Text::isControl), name + " has a control character");
    require(
        !type.isCountry() || value.matches("[A-Za-z]{2}"),
        name + " must be a country code of two letters, such as DE");
    require(
        length <= type.maxLength(),
        name + " has " + length + " characters, and may have at most " + type.maxLength());
    require(
        type.tag() != Tag.PRINTABLE_STRING || ASN1PrintableString.isPrintableString(value),
        name + " may hold only A-Z, a-z, digits, spaces and ' ( ) + , - . / : = ?");
    require(
        type.tag() != Tag.IA5_STRING || value.chars().allMatch(c -> c < 0x80),
        name + " may hold only ASCII");
    return element(
        type.tag(), Bytes.utf8(type.isCountry() ? value.toUpperCase(Locale.ROOT) : value));
  }

  private boolean isHexPair(int index) {
    return index + 2 <= text.length()
        && HexFormat.isHexDigit(text.charAt(index))
        && HexFormat.isHexDigit(text.charAt(index + 1));
  }

  private char separator() {
    return slashes ? '/' : ',';
  }

  private boolean atEndOfValue() {
    return at == text.length() || text.charAt(at) == separator() || text.charAt(at) == '+';
  }

  private void skipSpaces() {
    while (text.startsWith(" ", at)) {
      at++;
    }
  }

  private boolean skip(char expected) {
    boolean found = at < text.length() && text.charAt(at) == expected;
    at += found ? 1 : 0;
    return found;
  }
}
