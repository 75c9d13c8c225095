package org.kegver.sibling.pkix;

import static org.kegver.sibling.base.FormatException.require;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.format.Der;
import org.kegver.sibling.format.DerWriter;
import org.kegver.sibling.format.Fields;
import org.kegver.sibling.format.Tag;

/**
 * The type Name.
 *
 * @param encoded its original bytes
 * @param parts the most specific first, as RFC 4514 writes them
 */
public record DistinguishedName(Bytes encoded, List<List<Attribute>> parts) {
  public static final DistinguishedName EMPTY =
      new DistinguishedName(DerWriter.sequence(), List.of());

  private static final HexFormat ESCAPES = HexFormat.of().withPrefix("\\").withUpperCase();

  /**
   * One type and value.
   *
   * @param string the value, if it is text
   * @param text both, as RFC 4514 writes them
   */
  public record Attribute(String keyword, Optional<String> string, String text) {
    String comparable() {
      return foldCase(text);
    }
  }

  /** Reads a subject as a person types it. Empty text is the empty name. */
  public static DistinguishedName parse(String text) throws FormatException {
    return FormatException.within(
        "the subject " + Text.quote(text) + ": ",
        () -> decode(Der.lenient(SubjectParser.parse(text, true))));
  }

  /** The name whose {@link #text} this is, for a database that stored only that. */
  public static DistinguishedName ofText(String text) throws FormatException {
    return decode(Der.lenient(SubjectParser.parse(text, false)));
  }

  public static DistinguishedName decode(Der name) throws FormatException {
    Deque<List<Attribute>> parts = new ArrayDeque<>();
    for (Der part : name.items(Tag.SEQUENCE)) {
      parts.addFirst(attributesOf(part));
      require(!parts.getFirst().isEmpty(), "a part of a name is empty");
    }
    return new DistinguishedName(name.encoded(), List.copyOf(parts));
  }

  /** As RFC 4514 writes it, with control characters escaped, so that it is safe to print. */
  public String text() {
    return parts.stream()
        .map(part -> part.stream().map(Attribute::text).collect(Collectors.joining("+")))
        .collect(Collectors.joining(","));
  }

  public boolean isEmpty() {
    return parts.isEmpty();
  }

  public List<Attribute> attributes() {
    return parts.stream().flatMap(List::stream).toList();
  }

  /** The values of the attributes with this keyword, where they are text. */
  public List<String> values(String keyword) {
    return attributes().stream()
        .filter(attribute -> attribute.keyword().equals(keyword))
        .flatMap(attribute -> attribute.string().stream())
        .toList();
  }

  /** Whether both have the same parts in the same order, in any case and string type. */
  public boolean isSameAs(DistinguishedName other) {
    return comparableParts().equals(other.comparableParts());
  }

  /** The first attribute of the other name that this name lacks, or has fewer times. */
  public Optional<Attribute> firstMissing(DistinguishedName other) {
    Map<String, Integer> left = new HashMap<>();
    attributes().forEach(attribute -> left.merge(attribute.comparable(), 1, Integer::sum));
    return other.attributes().stream()
        .filter(attribute -> left.merge(attribute.comparable(), -1, Integer::sum) < 0)
        .findFirst();
  }

  /**
   * Lowercases a letter only if uppercasing gives it back. Java's own comparison equates the Kelvin
   * sign with k, and a dotless i with i, and so would grant a look-alike name.
   */
  static String foldCase(String text) {
    StringBuilder folded = new StringBuilder();
    text.codePoints()
        .map(
            c ->
                Character.toUpperCase(Character.toLowerCase(c)) == c ? Character.toLowerCase(c) : c)
        .forEach(folded::appendCodePoint);
    return folded.toString();
  }

  /** Sorts each part's attributes again, because their DER order depends on letter case. */
  private List<List<String>> comparableParts() {
    return parts.stream()
        .map(part -> part.stream().map(Attribute::comparable).sorted().toList())
        .toList();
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
