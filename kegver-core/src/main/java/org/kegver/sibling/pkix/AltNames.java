package org.kegver.sibling.pkix;

import static org.kegver.sibling.format.DerWriter.sequence;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.format.Der;
import org.kegver.sibling.format.Oids;
import org.kegver.sibling.format.Tag;

/** The type GeneralNames, which is the value of a subjectAltName extension. */
public final class AltNames {
  static final int EMAIL = 0x81;
  static final int DNS = 0x82;
  static final int URI = 0x86;
  static final int IP = 0x87;

  private static final int DIRECTORY = 4;

  private AltNames() {}

  /** The item {@code names} for encoded names: empty if there are none. */
  public static Bytes encode(List<Bytes> names) {
    return names.isEmpty() ? Bytes.EMPTY : sequence(names.stream().distinct().toList());
  }

  /** The extension, which is critical if the subject is empty (RFC 5280, 4.2.1.6). */
  public static Extensions.Extension extension(Bytes subject, Bytes names) {
    return new Extensions.Extension(Oids.SUBJECT_ALT_NAME, subject.equals(sequence()), names);
  }

  /**
   * Each name with its kind, as in {@code DNS:example.org}, safe to print. The protocol hashes the
   * names without reading them, so what cannot be read is shown in hexadecimal.
   */
  public static List<String> describe(Bytes names) {
    try {
      return decode(names);
    } catch (FormatException unreadable) {
      return List.of("unreadable:" + names.hex());
    }
  }

  /** As {@link #describe}, for a caller that is about to put the names into a certificate. */
  public static List<String> decode(Bytes names) throws FormatException {
    if (names.isEmpty()) {
      return List.of();
    }
    List<String> described = new ArrayList<>();
    for (Der name : Der.lenient(names).items(Tag.SEQUENCE)) {
      described.add(describe(name));
    }
    FormatException.require(!described.isEmpty(), "the list of names is empty");
    return List.copyOf(described);
  }

  private static String describe(Der name) throws FormatException {
    Bytes content = name.content(name.tag());
    if (name.tag() == Tag.constructed(DIRECTORY)) {
      return "dirName:" + DistinguishedName.decode(name.explicit(DIRECTORY)).text();
    }
    return switch (name.tag()) {
      case EMAIL -> "email:" + ascii(content);
      case DNS -> "DNS:" + ascii(content);
      case URI -> "URI:" + ascii(content);
      case IP -> "IP:" + address(content);
      default -> "other:" + name.encoded().hex();
    };
  }

  private static String ascii(Bytes content) {
    return Text.printable(new String(content.toArray(), StandardCharsets.ISO_8859_1));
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
