package org.kegver.sibling.format;

import static org.kegver.sibling.base.FormatException.require;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Text;

/**
 * One ASN.1 element, as a view of its original bytes. Signatures and hashes cover those bytes,
 * which Bouncy Castle's parser does not keep; and what counts as DER must not change with the
 * version of a library that a CA supplies.
 */
public final class Der {
  private static final int OID_BYTES = 256;

  private final Bytes data;
  private final int start;
  private final DerHeader header;
  private final boolean strict;

  private Der(Bytes data, int start, int limit, boolean strict) throws FormatException {
    this.data = data;
    this.start = start;
    this.header = DerHeader.read(data, start, limit);
    this.strict = strict;
    require(
        header.end() != DerHeader.INDEFINITE && (header.minimal() || !strict),
        "a length is not in DER");
  }

  /** Reads one of our own types, which are DER and only DER. */
  public static Der strict(Bytes encoding) throws FormatException {
    return whole(encoding, true);
  }

  /** Reads a type that other tools write, whose lengths may be longer than they need be. */
  public static Der lenient(Bytes encoding) throws FormatException {
    return whole(encoding, false);
  }

  private static Der whole(Bytes encoding, boolean strict) throws FormatException {
    FormatLimits.check(encoding);
    Der element = new Der(encoding, 0, encoding.length(), strict);
    require(element.end() == encoding.length(), "other bytes follow its end");
    return element;
  }

  public int tag() {
    return header.tag();
  }

  int end() {
    return header.end();
  }

  /** The element at an offset within this one. */
  Der child(int offset) throws FormatException {
    return new Der(data, offset, end(), strict);
  }

  /** The original bytes, with tag and length. */
  public Bytes encoded() {
    return data.slice(start, end());
  }

  /** The contents, if the element has this tag. */
  public Bytes content(int expectedTag) throws FormatException {
    requireTag(expectedTag);
    return data.slice(header.contentStart(), end());
  }

  public Fields fields(int expectedTag) throws FormatException {
    requireTag(expectedTag);
    return new Fields(this, header.contentStart());
  }

  public Fields sequence() throws FormatException {
    return fields(Tag.SEQUENCE);
  }

  /** All elements of a SEQUENCE OF or SET OF. */
  public List<Der> items(int expectedTag) throws FormatException {
    List<Der> items = new ArrayList<>();
    for (Fields fields = fields(expectedTag); fields.hasNext(); ) {
      items.add(fields.next());
    }
    return items;
  }

  /** The one element inside an EXPLICIT tag. */
  public Der explicit(int number) throws FormatException {
    return fields(Tag.constructed(number)).last();
  }

  public BigInteger integer() throws FormatException {
    Bytes content = content(Tag.INTEGER);
    require(!content.isEmpty(), "an integer is empty");
    BigInteger value = new BigInteger(content.toArray());
    require(value.bitLength() / 8 + 1 == content.length(), "an integer is not in DER");
    return value;
  }

  public int integer(String name, int min, int max) throws FormatException {
    BigInteger value = integer();
    require(
        value.bitLength() < Integer.SIZE && value.intValue() >= min && value.intValue() <= max,
        name + " is " + Text.number(value) + ", not " + (min == max ? min : min + " to " + max));
    return value.intValue();
  }

  public List<BigInteger> integers() throws FormatException {
    List<BigInteger> integers = new ArrayList<>();
    for (Der item : items(Tag.SEQUENCE)) {
      integers.add(item.integer());
    }
    return integers;
  }

  public List<BigInteger> integers(int count) throws FormatException {
    List<BigInteger> integers = integers();
    require(integers.size() == count, "a list has " + integers.size() + " integers, not " + count);
    return integers;
  }

  public Bytes octets() throws FormatException {
    return content(Tag.OCTET_STRING);
  }

  public Bytes octets(int size) throws FormatException {
    Bytes octets = octets();
    require(octets.length() == size, "a field has " + octets.length() + " bytes, not " + size);
    return octets;
  }

  /** A BIT STRING of whole bytes. */
  public Bytes wholeBytes() throws FormatException {
    Bytes content = content(Tag.BIT_STRING);
    require(!content.isEmpty() && content.at(0) == 0, "it is not a whole number of bytes");
    return content.slice(1, content.length());
  }

  public boolean bool() throws FormatException {
    Bytes content = content(Tag.BOOLEAN);
    require(
        content.length() == 1 && (!strict || content.at(0) == 0 || content.at(0) == 0xff),
        "a boolean is not in DER");
    return content.at(0) != 0;
  }

  /** An object identifier in dotted form. Its encoding must be minimal even in lenient mode. */
  public String oid() throws FormatException {
    Bytes content = content(Tag.OID);
    require(content.length() <= OID_BYTES, "an object identifier is too long");
    boolean atStartOfArc = true;
    for (int i = 0; i < content.length(); i++) {
      require(!atStartOfArc || content.at(i) != 0x80, "an object identifier is not in DER");
      atStartOfArc = content.at(i) < 0x80;
    }
    require(atStartOfArc && !content.isEmpty(), "an object identifier is cut short");
    return ASN1ObjectIdentifier.fromContents(content.toArray()).getId();
  }

  public String utf8() throws FormatException {
    try {
      ByteBuffer bytes = ByteBuffer.wrap(content(Tag.UTF8_STRING).toArray());
      return StandardCharsets.UTF_8.newDecoder().decode(bytes).toString();
    } catch (CharacterCodingException e) {
      throw new FormatException("a text is not UTF-8");
    }
  }

  /** A GeneralizedTime of exactly the form YYYYMMDDHHMMSSZ. */
  public Instant time() throws FormatException {
    String text = new String(content(Tag.GENERALIZED_TIME).toArray(), StandardCharsets.US_ASCII);
    try {
      return timeFormat().parse(text, Instant::from);
    } catch (DateTimeParseException e) {
      throw new FormatException("a time is not of the form YYYYMMDDHHMMSSZ");
    }
  }

  /** Made on use, so that a command that reads no time does not load the formatter. */
  static DateTimeFormatter timeFormat() {
    return new DateTimeFormatterBuilder()
        .appendValue(ChronoField.YEAR, 4)
        .appendPattern("MMddHHmmss'Z'")
        .toFormatter(Locale.ROOT)
        .withResolverStyle(ResolverStyle.STRICT)
        .withZone(ZoneOffset.UTC);
  }

  private void requireTag(int expected) throws FormatException {
    require(tag() == expected, "the field at byte " + start + " has the wrong type");
  }
}
