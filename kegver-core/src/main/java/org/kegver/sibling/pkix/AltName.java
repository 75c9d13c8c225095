package org.kegver.sibling.pkix;

import static org.kegver.sibling.format.DerWriter.element;
import static org.kegver.sibling.format.DerWriter.sequence;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.format.Der;
import org.kegver.sibling.format.Tag;

/**
 * One alternative name (SAN), which is the type GeneralName.
 *
 * @param value without its kind, as in {@code example.org}, and safe to print
 */
public record AltName(Kind kind, String value, Bytes encoded) {
  /** The kinds of name, with their tags and the prefixes that OpenSSL shows. */
  public enum Kind {
    EMAIL(0x81, "email"),
    DNS(0x82, "DNS"),
    DIRECTORY(0xa4, "dirName"),
    URI(0x86, "URI"),
    IP(0x87, "IP"),
    OTHER(-1, "other");

    private final int tag;
    private final String prefix;

    Kind(int tag, String prefix) {
      this.tag = tag;
      this.prefix = prefix;
    }
  }

  /** Reads a name as a person types it, with or without a prefix such as {@code DNS:}. */
  public static AltName parse(String text) throws FormatException {
    return FormatException.within(
        "the name " + Text.quote(text) + ": ", () -> AltNameParser.parse(text));
  }

  /** As {@link #parse}, where only a DNS name or an IP address can serve. */
  public static AltName parseHost(String text) throws FormatException {
    AltName name = parse(text);
    FormatException.require(
        name.isHost(),
        "the name "
            + Text.quote(text)
            + ": it is not a host name or an IP address; give the host alone, as in example.org");
    return name;
  }

  /** A name with exactly this content, which is not checked. */
  public static AltName of(Kind kind, Bytes content) {
    String value =
        kind == Kind.IP
            ? address(content)
            : Text.printable(new String(content.toArray(), StandardCharsets.ISO_8859_1));
    return new AltName(kind, value, element(kind.tag, content));
  }

  /** The names in the value of a subjectAltName extension, which is empty if there is none. */
  public static List<AltName> decode(Bytes names) throws FormatException {
    List<AltName> decoded = new ArrayList<>();
    for (Der name : names.isEmpty() ? List.<Der>of() : Der.lenient(names).items(Tag.SEQUENCE)) {
      decoded.add(decode(name));
    }
    FormatException.require(names.isEmpty() || !decoded.isEmpty(), "the list of names is empty");
    return List.copyOf(decoded);
  }

  /** The opposite of {@link #decode}, with each name once. */
  public static Bytes encode(List<AltName> names) {
    return names.isEmpty()
        ? Bytes.EMPTY
        : sequence(names.stream().map(AltName::encoded).distinct().toList());
  }

  /**
   * The {@link #text} of each name. The protocol hashes the names without parsing them, so a list
   * that cannot be parsed is shown in hexadecimal.
   */
  public static List<String> describe(Bytes names) {
    return FormatException.orEmpty(() -> texts(decode(names)))
        .orElseGet(() -> List.of("unreadable:" + names.hex()));
  }

  public static List<String> texts(List<AltName> names) {
    return names.stream().map(AltName::text).toList();
  }

  /** With its kind, as in {@code DNS:example.org}. */
  public String text() {
    return kind.prefix + ":" + value;
  }

  public boolean isHost() {
    return kind == Kind.DNS || kind == Kind.IP;
  }

  /** A form for comparing names by RFC 5280, section 7. Only the domain part is case-folded. */
  public String comparable() {
    int domain =
        switch (kind) {
          case DNS -> 0;
          case EMAIL -> value.lastIndexOf('@') + 1;
          default -> value.length();
        };
    return kind.prefix
        + ":"
        + value.substring(0, domain)
        + DistinguishedName.foldCase(value.substring(domain));
  }

  private static AltName decode(Der name) throws FormatException {
    Kind kind =
        Arrays.stream(Kind.values())
            .filter(k -> k.tag == name.tag())
            .findFirst()
            .orElse(Kind.OTHER);
    String value =
        switch (kind) {
          case DIRECTORY -> DistinguishedName.decode(name.explicit(4)).text();
          case OTHER -> name.encoded().hex();
          default -> of(kind, name.content(name.tag())).value();
        };
    return new AltName(kind, value, name.encoded());
  }

  private static String address(Bytes bytes) {
    return switch (bytes.length()) {
      case 4 ->
          IntStream.range(0, 4)
              .mapToObj(i -> Integer.toString(bytes.at(i)))
              .collect(Collectors.joining("."));
      case 16 ->
          IntStream.range(0, 8)
              .mapToObj(i -> Integer.toHexString((bytes.at(2 * i) << 8) | bytes.at(2 * i + 1)))
              .collect(Collectors.joining(":"));
      default -> "#" + bytes.hex();
    };
  }
}
