package org.kegver.internal;

import java.math.BigInteger;
import java.util.Locale;

/** Keeps other people's text from acting on a terminal or a log. */
public final class Text {
  private static final int QUOTE_LIMIT = 120;
  private static final int ZERO_WIDTH_NON_JOINER = 0x200c;
  private static final int ZERO_WIDTH_JOINER = 0x200d;

  private Text() {}

  /** Whether a character moves the cursor, reorders text or hides. Scripts need the two joiners. */
  public static boolean isControl(int codePoint) {
    return switch (Character.getType(codePoint)) {
      case Character.CONTROL,
          Character.LINE_SEPARATOR,
          Character.PARAGRAPH_SEPARATOR,
          Character.SURROGATE ->
          true;
      case Character.FORMAT -> codePoint != ZERO_WIDTH_NON_JOINER && codePoint != ZERO_WIDTH_JOINER;
      default -> false;
    };
  }

  /** The text on one line, with control characters written as escapes that JSON also reads. */
  public static String printable(String text) {
    StringBuilder out = new StringBuilder(text.length());
    text.codePoints()
        .forEach(
            codePoint -> {
              if (isControl(codePoint)) {
                for (char unit : Character.toChars(codePoint)) {
                  out.append('\\').append('u').append(Integer.toHexString(0x10000 | unit), 1, 5);
                }
              } else {
                out.appendCodePoint(codePoint);
              }
            });
    return out.toString();
  }

  /** The text in quotes, printable, and cut to a length that suits a message. */
  public static String quote(String text) {
    String shown = text.length() > QUOTE_LIMIT ? text.substring(0, QUOTE_LIMIT) + "..." : text;
    return '"' + printable(shown) + '"';
  }

  /** A number for a message. Printing a huge one in decimal would take quadratic time. */
  public static String number(BigInteger value) {
    return value.bitLength() < Long.SIZE
        ? value.toString()
        : "a number of " + value.bitLength() + " bits";
  }

  /** A count and its noun, such as "1 file" or "1,200 files". */
  public static String count(long count, String noun) {
    return String.format(Locale.ROOT, "%,d %s%s", count, noun, count == 1 ? "" : "s");
  }

  /** A clause as a sentence, with a capital and a full stop. */
  public static String sentence(String clause) {
    return Character.toUpperCase(clause.charAt(0)) + clause.substring(1) + ".";
  }

  /** A word as a POSIX shell needs it, for a command that the user may paste. */
  public static String shellWord(String word) {
    return word.matches("[\\w@%+=:,./-]+")
        ? word
        : "'" + Text.printable(word).replace("'", "'\\''") + "'";
  }
}
