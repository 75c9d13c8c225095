package org.kegver;

import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.format.Der;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.format.UserFile;

/** Turns the internal error for bad input into the public one. */
final class Inputs {
  interface Reading<T> {
    T get() throws FormatException;
  }

  interface Decoder<T> {
    T decode(Der der) throws FormatException;
  }

  private Inputs() {}

  static <T> T read(Reading<T> reading) {
    return read("", reading);
  }

  static <T> T read(String prefix, Reading<T> reading) {
    try {
      return reading.get();
    } catch (FormatException e) {
      throw new InputException(prefix + e.getMessage());
    }
  }

  /** Reads one of our own types from a file in any form. */
  static <T> T readFile(byte[] file, FileKind kind, Decoder<T> decoder) {
    var der = read(() -> UserFile.read(file).one(kind));
    return read(
        "not readable as " + kind.description() + ": ", () -> decoder.decode(Der.strict(der)));
  }

  static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new InputException(otherwise);
    }
  }
}
