package org.kegver.sibling.base;

import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.math.BigInteger;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Optional;

/** Decodes and formats text, and escapes untrusted text so that it is safe to print or log. */
public final class Text {
  private static final char BYTE_ORDER_MARK = 0xfeff;
  private static final int QUOTE_LIMIT = 120;
  private static final int ZERO_WIDTH_NON_JOINER = 0x200c;
  private static final int ZERO_WIDTH_JOINER = 0x200d;

  private Text() {}

  /**
   * Whether a character moves the cursor, reorders text or is invisible. The two zero-width joiners
   * are allowed, because some writing systems need them.
   */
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
    if (isPrintableAscii(text)) {
      return text;
    }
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

  /** The common case, which for a whole request in base64 is worth a plain loop. */
  private static boolean isPrintableAscii(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) < ' ' || text.charAt(i) > '~') {
        return false;
      }
    }
    return true;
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

  /** A constant as users, records and the database spell it: {@code if-present} for IF_PRESENT. */
  public static String code(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** The constant with this {@link #code}. */
  public static <E extends Enum<E>> Optional<E> constant(E[] constants, String code) {
    return Arrays.stream(constants).filter(constant -> code(constant).equals(code)).findFirst();
  }

  /** A file's text: in the encoding that its byte order mark names, and otherwise in UTF-8. */
  public static String decode(byte[] file) {
    String text = new String(file, markedCharset(file));
    return text.isEmpty() || text.charAt(0) != BYTE_ORDER_MARK ? text : text.substring(1);
  }

  /** Like {@link #decode}, but streams a file that is too long to hold in memory. */
  public static BufferedReader reader(InputStream source) throws IOException {
    InputStream in = new BufferedInputStream(source);
    in.mark(4);
    Charset charset = markedCharset(in.readNBytes(4));
    in.reset();
    BufferedReader reader = new BufferedReader(new InputStreamReader(in, charset));
    reader.mark(1);
    if (reader.read() != BYTE_ORDER_MARK) {
      reader.reset();
    }
    return reader;
  }

  /** Reads a byte order mark by hand: the JDK cannot, and a hosting CA adds no other library. */
  private static Charset markedCharset(byte[] head) {
    String mark = HexFormat.of().formatHex(head, 0, Math.min(head.length, 4));
    if (mark.equals("0000feff") || mark.equals("fffe0000")) {
      return Charset.forName("UTF-32");
    }
    return mark.startsWith("feff") || mark.startsWith("fffe")
        ? StandardCharsets.UTF_16
        : StandardCharsets.UTF_8;
  }

  /** A word as a POSIX shell needs it, for a command that the user may paste. */
  public static String shellWord(String word) {
    return word.matches("[\\w@%+=:,./-]+")
        ? word
        : "'" + Text.printable(word).replace("'", "'\\''") + "'";
  }
}
