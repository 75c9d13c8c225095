package org.kegver.web.internal;

import java.util.Locale;
import org.kegver.sibling.pkix.Certificate;

/** Hexadecimal numbers as people paste them from OpenSSL, a browser or Windows. */
public final class HexInput {
  private HexInput() {}

  /** The serial number as the ledger spells it. */
  public static String serial(String text) {
    return Certificate.parseSerial(text)
        .map(Certificate::serialHex)
        .orElseThrow(
            () -> Refusal.badInput("A serial number is hexadecimal, with or without colons."));
  }

  /** A SHA-256 in lower case. The second argument names it in the refusal. */
  public static String hash(String text, String what) {
    // Windows' certificate dialog puts an invisible mark before what is copied from it.
    String digits =
        text.toLowerCase(Locale.ROOT).replaceAll("[\\s\\h:\\p{Cf}]", "").replaceFirst("^0x", "");
    if (!digits.matches("[0-9a-f]{64}")) {
      throw Refusal.badInput(what + " has 64 hexadecimal digits.");
    }
    return digits;
  }
}
