package org.kegver.sibling.pkix;

import static org.kegver.sibling.base.FormatException.require;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.format.Der;
import org.kegver.sibling.format.Fields;
import org.kegver.sibling.format.Tag;

/**
 * The type Name.
 *
 * @param encoded its original bytes
 * @param text as RFC 4514 writes it, with control characters escaped, so that it is safe to print
 */
public record DistinguishedName(Bytes encoded, String text) {
  private static final HexFormat ESCAPES = HexFormat.of().withPrefix("\\").withUpperCase();

  /**
   * One type and value.
   *
   * @param string the value, if it is text
   * @param text both, as RFC 4514 writes them
   */
  record Attribute(String keyword, Optional<String> string, String text) {}

  public static DistinguishedName decode(Der name) throws FormatException {
    Deque<String> parts = new ArrayDeque<>();
    for (Der part : name.items(Tag.SEQUENCE)) {
      List<String> attributes = attributesOf(part).stream().map(Attribute::text).toList();
      require(!attributes.isEmpty(), "a part of a name is empty");
      parts.addFirst(String.join("+", attributes));
    }
    return new DistinguishedName(name.encoded(), String.join(",", parts));
  }

  List<Attribute> attributes() throws FormatException {
    List<Attribute> all = new ArrayList<>();
    for (Der part : Der.lenient(encoded).items(Tag.SEQUENCE)) {
      all.addAll(attributesOf(part));
    }
    return all;
  }

  private static List<Attribute> attributesOf(Der part) throws FormatException {
    List<Attribute> attributes = new ArrayList<>();
    for (Der attribute : part.items(Tag.SET)) {
      Fields fields = attribute.sequence();
      String keyword = NameAttribute.ofOid(fields.next().oid()).keyword();
      Der value = fields.last();
      Optional<String> string = string(value);
      String shown =
          string.map(DistinguishedName::escape).orElseGet(() -> "#" + value.encoded().hex());
      attributes.add(new Attribute(keyword, string, keyword + "=" + shown));
    }
    return attributes;
  }

  private static Optional<String> string(Der value) throws FormatException {
    Charset charset =
        switch (value.tag()) {
          case Tag.UTF8_STRING -> StandardCharsets.UTF_8;
          case Tag.PRINTABLE_STRING, Tag.IA5_STRING, Tag.NUMERIC_STRING, Tag.VISIBLE_STRING ->
              StandardCharsets.US_ASCII;
          case Tag.TELETEX_STRING -> StandardCharsets.ISO_8859_1;
          case Tag.BMP_STRING -> StandardCharsets.UTF_16BE;
          case Tag.UNIVERSAL_STRING -> Charset.forName("UTF-32BE");
          default -> null;
        };
    if (charset == null) {
      return Optional.empty();
    }
    try {
      ByteBuffer bytes = ByteBuffer.wrap(value.content(value.tag()).toArray());
      return Optional.of(charset.newDecoder().decode(bytes).toString());
    } catch (CharacterCodingException shownAsHex) {
      return Optional.empty();
    }
  }

  /** RFC 4514, section 2.4. */
  private static String escape(String value) {
    StringBuilder out = new StringBuilder();
    int[] characters = value.codePoints().toArray();
    for (int i = 0; i < characters.length; i++) {
      int c = characters[i];
      if (Text.isControl(c)) {
        out.append(ESCAPES.formatHex(Bytes.utf8(Character.toString(c)).toArray()));
        continue;
      }
      if ("\"+,;<>\\".indexOf(c) >= 0
          || (c == '#' && i == 0)
          || (c == ' ' && (i == 0 || i == characters.length - 1))) {
        out.append('\\');
      }
      out.appendCodePoint(c);
    }
    return out.toString();
  }
}
