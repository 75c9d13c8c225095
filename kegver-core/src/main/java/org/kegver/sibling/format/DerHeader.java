package org.kegver.sibling.format;

import static org.kegver.sibling.base.FormatException.require;

import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;

/**
 * The tag and length of an element.
 *
 * @param end where the contents end, or {@link #INDEFINITE}
 * @param minimal whether the length is written as DER demands
 */
record DerHeader(int tag, int contentStart, int end, boolean minimal) {
  static final int INDEFINITE = -1;

  private static final String CUT_SHORT = "it is cut short";

  /** Reads the header of an element that must end by the limit. */
  static DerHeader read(Bytes data, int start, int limit) throws FormatException {
    require(start < limit, CUT_SHORT);
    int tag = data.at(start);
    int at = start + 1;
    if ((tag & 0x1f) == 0x1f) {
      // Only other vendors' types use multi-byte tags, so the tag number is skipped.
      while (at < limit && data.at(at) >= 0x80) {
        at++;
      }
      at++;
    }
    require(at < limit, CUT_SHORT);
    int first = data.at(at++);
    if (first == 0x80) {
      return new DerHeader(tag, at, INDEFINITE, false);
    }
    long length = first;
    boolean minimal = true;
    if (first > 0x80) {
      int count = first & 0x7f;
      require(count <= limit - at, CUT_SHORT);
      boolean leadingZero = data.at(at) == 0;
      length = 0;
      for (int i = 0; i < count; i++) {
        length = (length << 8) | data.at(at++);
        require(length <= limit, CUT_SHORT);
      }
      minimal = !leadingZero && length >= 0x80;
    }
    require(length <= limit - at, CUT_SHORT);
    return new DerHeader(tag, at, at + (int) length, minimal);
  }

  boolean isConstructed() {
    return (tag & 0x20) != 0;
  }
}
