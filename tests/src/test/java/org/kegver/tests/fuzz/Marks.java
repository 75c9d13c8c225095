package org.kegver.tests.fuzz;

import java.io.ByteArrayOutputStream;
import java.util.List;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.format.Der;
import org.kegver.sibling.format.DerWriter;
import org.kegver.sibling.format.Tag;

/**
 * DER with brackets in place of lengths, so that a mutation can add or drop bytes deep inside and
 * leave every length right. Bytes outside this notation pass as they are, so wrong lengths occur
 * too.
 */
final class Marks {
  /** Followed by a tag. */
  private static final int OPEN = 0xfd;

  private static final int CLOSE = 0xfe;
  private static final int ESCAPE = 0xfc;

  /** Above the limit on nesting, so that the limit is reached. */
  private static final int MAX_DEPTH = 40;

  private final Bytes marked;
  private int at;

  private Marks(Bytes marked) {
    this.marked = marked;
  }

  static Bytes toDer(Bytes marked) {
    return new Marks(marked).contents(0);
  }

  static Bytes fromDer(Bytes der) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    write(der, out);
    return Bytes.of(out.toByteArray());
  }

  private Bytes contents(int depth) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    while (at < marked.length()) {
      int next = marked.at(at++);
      boolean more = at < marked.length();
      if (next == CLOSE && depth > 0) {
        break;
      } else if (next == OPEN && more && depth < MAX_DEPTH) {
        int tag = marked.at(at++);
        out.writeBytes(DerWriter.element(tag, contents(depth + 1)).toArray());
      } else {
        out.write(next == ESCAPE && more ? marked.at(at++) : next);
      }
    }
    return Bytes.of(out.toByteArray());
  }

  /** Also looks into strings, since extensions, keys and signatures hold DER. */
  private static void write(Bytes bytes, ByteArrayOutputStream out) {
    try {
      Der element = Der.strict(bytes);
      int tag = element.tag();
      List<Bytes> parts = List.of(element.content(tag));
      if ((tag & 0x20) != 0) {
        parts = element.items(tag).stream().map(Der::encoded).toList();
      } else if (tag == Tag.BIT_STRING) {
        parts = List.of(Bytes.fromHex("00"), element.wholeBytes());
      }
      out.write(OPEN);
      out.write(tag);
      parts.forEach(part -> write(part, out));
      out.write(CLOSE);
    } catch (FormatException notDer) {
      for (int i = 0; i < bytes.length(); i++) {
        if (bytes.at(i) >= ESCAPE) {
          out.write(ESCAPE);
        }
        out.write(bytes.at(i));
      }
    }
  }
}
