package org.kegver.sibling.format;

import static org.kegver.sibling.base.FormatException.require;

import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;

/** The limits of section 3, which a reader applies before any arithmetic. */
public final class FormatLimits {

  public static final int DER_BYTES = 256 << 10;
  public static final int NESTING = 32;

  private FormatLimits() {}

  /** Refuses an encoding that is too long or too deep. */
  public static void check(Bytes der) throws FormatException {
    require(der.length() <= DER_BYTES, "it holds more than 256 KiB of DER");
    require(!isTooDeep(der), "it is nested more than " + NESTING + " levels deep");
  }

  /**
   * Measures the nesting in one pass. Malformed parts are skipped, because the later check that
   * reads such a part must be the one that gives the verdict on it.
   */
  private static boolean isTooDeep(Bytes der) {
    int[] ends = new int[NESTING + 1];
    boolean[] indefinite = new boolean[NESTING + 1];
    ends[0] = der.length();
    int depth = 0;
    int at = 0;
    while (at < der.length()) {
      if (at == ends[depth]) {
        depth--;
        continue;
      }
      DerHeader header;
      try {
        header = DerHeader.read(der, at, ends[depth]);
      } catch (FormatException broken) {
        at = ends[depth];
        continue;
      }
      boolean open = header.end() == DerHeader.INDEFINITE;
      if (header.isConstructed() || open) {
        if (depth == NESTING) {
          return true;
        }
        depth++;
        ends[depth] = open ? ends[depth - 1] : header.end();
        indefinite[depth] = open;
        at = header.contentStart();
      } else {
        at = header.end();
        if (header.tag() == 0 && indefinite[depth]) {
          depth--;
        }
      }
    }
    return false;
  }
}
