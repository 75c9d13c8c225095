package org.kegver;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.kegver.sibling.format.DerWriter.element;
import static org.kegver.sibling.format.DerWriter.sequence;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.format.Der;
import org.kegver.sibling.format.UserFile;

/** Changes DER at a path such as "3.0", the first field of the fourth, and mends the lengths. */
public final class Edits {
  private Edits() {}

  /** The DER in a file that holds one thing. */
  public static Bytes der(byte[] file) {
    return FormatException.asInput(
        () -> {
          UserFile read = UserFile.read(file);
          return read.one(read.kinds().get(0));
        });
  }

  public static Bytes der(String pem) {
    return der(pem.getBytes(UTF_8));
  }

  public static Bytes at(Bytes der, String path) {
    Bytes found = der;
    for (String index : path.split("\\.")) {
      found = fields(found).get(Integer.parseInt(index));
    }
    return found;
  }

  public static BigInteger integerAt(Bytes der, String path) {
    return new BigInteger(content(at(der, path)).toArray());
  }

  public static Bytes change(Bytes der, String path, UnaryOperator<Bytes> change) {
    if (path.isEmpty()) {
      return change.apply(der);
    }
    String[] headAndRest = path.split("\\.", 2);
    int index = Integer.parseInt(headAndRest[0]);
    List<Bytes> fields = new ArrayList<>(fields(der));
    fields.set(
        index, change(fields.get(index), headAndRest.length > 1 ? headAndRest[1] : "", change));
    return element(der.at(0), Bytes.concat(fields));
  }

  public static Bytes replace(Bytes der, String path, Bytes value) {
    return change(der, path, old -> value);
  }

  public static Bytes remove(Bytes der, String path) {
    return replace(der, path, Bytes.EMPTY);
  }

  /** Adds to the end of an element's contents. */
  public static Bytes append(Bytes der, String path, Bytes more) {
    return change(der, path, old -> element(old.at(0), Bytes.concat(List.of(content(old), more))));
  }

  public static Bytes dropLastByte(Bytes element) {
    Bytes content = content(element);
    return element(element.at(0), content.slice(0, content.length() - 1));
  }

  public static Bytes flipLastBit(Bytes bytes) {
    return xor(bytes, bytes.length() - 1, 1);
  }

  public static Bytes xor(Bytes bytes, int index, int mask) {
    byte[] changed = bytes.toArray();
    changed[index] ^= (byte) mask;
    return Bytes.of(changed);
  }

  /** That many SEQUENCEs, one inside the other. */
  public static Bytes nested(int depth) {
    return depth == 0 ? Bytes.EMPTY : sequence(nested(depth - 1));
  }

  /** The path of every element with this tag, the whole included. */
  public static List<String> paths(Bytes der, int tag) {
    List<String> paths = new ArrayList<>(der.at(0) == tag ? List.of("") : List.of());
    List<Bytes> fields = (der.at(0) & 0x20) == 0 ? List.of() : fields(der);
    for (int i = 0; i < fields.size(); i++) {
      for (String below : paths(fields.get(i), tag)) {
        paths.add(i + (below.isEmpty() ? "" : "." + below));
      }
    }
    return paths;
  }

  public static Bytes content(Bytes element) {
    return FormatException.asInput(() -> Der.lenient(element).content(element.at(0)));
  }

  private static List<Bytes> fields(Bytes der) {
    return FormatException.asInput(() -> Der.lenient(der).items(der.at(0))).stream()
        .map(Der::encoded)
        .toList();
  }
}
