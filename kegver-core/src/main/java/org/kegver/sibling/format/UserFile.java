package org.kegver.sibling.format;

import static org.kegver.sibling.base.FormatException.require;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Text;

/**
 * The one tolerant reader of users' files: DER, PEM in any text encoding and among other text, or
 * bare base64 or base64url. It goes by what a file holds, never by its name.
 */
public final class UserFile {
  /** The limit of section 3 on the size of a file. */
  public static final int MAX_BYTES = 4 << 20;

  private static final int MAX_BLOCKS = 1000;
  private static final int SNIFF_BYTES = 16;

  /** One object in a file. A malformed one causes an error only when its content is read. */
  private record Item(FileKind kind, Content content) {}

  private interface Content {
    Bytes der() throws FormatException;
  }

  private final List<Item> items;

  private UserFile(List<Item> items) {
    this.items = items;
  }

  public static UserFile read(byte[] file) throws FormatException {
    require(file.length <= MAX_BYTES, "the file is larger than 4 MiB");
    if (isDer(Bytes.of(file))) {
      return ofDer(Bytes.of(file));
    }
    String text = Text.decode(file);
    require(!text.isBlank(), "the file is empty");
    List<Armor.Block> blocks = Armor.blocks(text);
    if (blocks.isEmpty()) {
      Bytes decoded = Armor.base64(text).orElse(Bytes.EMPTY);
      if (isDer(decoded)) {
        return ofDer(decoded);
      }
      // Kubernetes keeps PEM inside base64.
      blocks = Armor.blocks(Text.decode(decoded.toArray()));
    }
    require(!blocks.isEmpty(), whyNot(text));
    require(blocks.size() <= MAX_BLOCKS, "the file has more than " + MAX_BLOCKS + " PEM blocks");
    return new UserFile(blocks.stream().map(UserFile::item).toList());
  }

  /** The kinds that the file holds, in order, each once. */
  public List<FileKind> kinds() {
    return items.stream().map(Item::kind).distinct().toList();
  }

  /** The one item of this kind. Two are refused, since another program might pick the other. */
  public Bytes one(FileKind wanted) throws FormatException {
    List<Bytes> all = all(wanted);
    require(
        all.size() == 1,
        "the file holds " + wanted.description() + " " + all.size() + " times; give one to a file");
    return all.get(0);
  }

  /** Every item of this kind; at least one. Certificates may also be in PKCS#7 bundles. */
  public List<Bytes> all(FileKind wanted) throws FormatException {
    List<Bytes> found = new ArrayList<>();
    for (Item item : items) {
      if (item.kind() == wanted) {
        found.add(item.content().der());
      } else if (item.kind() == FileKind.PKCS7 && wanted == FileKind.CERTIFICATE) {
        found.addAll(Pkcs7.certificates(item.content().der()));
      }
    }
    if (!found.isEmpty()) {
      return found;
    }
    Optional<FileKind> other =
        kinds().stream().filter(kind -> kind != FileKind.UNKNOWN).findFirst();
    require(
        other.isEmpty(),
        "this is " + other.map(FileKind::description).orElse("") + ", not " + wanted.description());
    // DER of unknown shape is probably a damaged file of the wanted kind, so let its codec say why.
    Bytes der = items.get(0).content().der();
    require(isDer(der), "this is not " + wanted.description());
    return List.of(der);
  }

  private static Item item(Armor.Block block) {
    try {
      Bytes der = block.decode();
      FileKind kind = FileKind.ofContent(der);
      return new Item(kind == FileKind.UNKNOWN ? block.kind() : kind, () -> der);
    } catch (FormatException broken) {
      return new Item(block.kind(), block::decode);
    }
  }

  private static UserFile ofDer(Bytes file) {
    Bytes der = withoutTrailingSpace(file);
    return new UserFile(List.of(new Item(FileKind.ofContent(der), () -> der)));
  }

  /**
   * Guesses whether the bytes are DER. The digit 0 is also the tag of a SEQUENCE, but in text no
   * long-form length or control byte follows it. In UTF-16 text, a zero byte follows it.
   */
  public static boolean isDer(Bytes bytes) {
    if (bytes.length() < 3 || bytes.at(0) != Tag.SEQUENCE || bytes.at(1) == 0) {
      return false;
    }
    return (bytes.at(1) >= 0x80 && bytes.at(1) <= 0x84)
        || IntStream.range(1, Math.min(bytes.length(), SNIFF_BYTES))
            .anyMatch(i -> bytes.at(i) < '\t');
  }

  /** Removes the line end or padding that editors and file transfers add after DER. */
  private static Bytes withoutTrailingSpace(Bytes bytes) {
    int end;
    try {
      end = DerHeader.read(bytes, 0, bytes.length()).end();
    } catch (FormatException broken) {
      return bytes;
    }
    for (int i = Math.max(end, 0); i < bytes.length(); i++) {
      if (bytes.at(i) != 0 && !Character.isWhitespace(bytes.at(i))) {
        return bytes;
      }
    }
    return bytes.slice(0, end);
  }

  private static String whyNot(String text) {
    if (text.startsWith("ssh-") || text.startsWith("ecdsa-sha2-")) {
      return "this is an SSH public key";
    }
    if (text.replace("\0", "").contains("-----BEGIN") && text.indexOf(0) >= 0) {
      return "the file is UTF-16 or UTF-32 without a byte order mark; save it as UTF-8";
    }
    return text.contains("-----END")
        ? "the file's -----BEGIN line is missing or damaged"
        : "the file is neither PEM, DER nor base64 of them";
  }
}
