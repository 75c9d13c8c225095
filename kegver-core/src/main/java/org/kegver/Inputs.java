package org.kegver;

import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.format.Der;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.format.UserFile;

/** Reads and checks what a caller of the public API passes in. */
final class Inputs {
  interface Decoder<T> {
    T decode(Der der) throws FormatException;
  }

  private Inputs() {}

  /** Reads one of our own types from a file in any form. */
  static <T> T readFile(byte[] file, FileKind kind, Decoder<T> decoder) {
    var der = FormatException.asInput(() -> UserFile.read(file).one(kind));
    return FormatException.asInput(
        "not readable as " + kind.description() + ": ", () -> decoder.decode(Der.strict(der)));
  }

  static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new InputException(otherwise);
    }
  }
}
