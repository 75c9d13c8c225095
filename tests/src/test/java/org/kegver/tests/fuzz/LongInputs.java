package org.kegver.tests.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayOutputStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.kegver.sibling.base.Bytes;

/**
 * Repeats one piece of a text until it is long. That finds the recursion and the quadratic time
 * which no short input shows. An input is the piece's offset and length, and then the text.
 */
final class LongInputs {
  private static final int LENGTH = 1 << 17;
  private static final int HEAD = 3;

  private LongInputs() {}

  static Parser of(Parser parser) {
    return new Parser(
        parser.name(),
        parser.refusals(),
        input -> {
          if (input.length() > HEAD) {
            parser.reading().read(stretch(input));
          }
        },
        parser.seeds().stream().flatMap(seed -> seeds(seed).stream()).toList());
  }

  private static Bytes stretch(Bytes input) {
    Bytes text = input.slice(HEAD, input.length());
    int from = (input.at(0) << 8 | input.at(1)) % text.length();
    int to = Math.min(text.length(), from + 1 + input.at(2));
    byte[] piece = text.slice(from, to).toArray();
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.writeBytes(text.slice(0, from).toArray());
    while (out.size() < LENGTH) {
      out.writeBytes(piece);
    }
    out.writeBytes(text.slice(to, text.length()).toArray());
    return Bytes.of(out.toByteArray());
  }

  /** Each sign alone and with what follows it, and each line alone and with the next. */
  private static List<Bytes> seeds(Bytes seed) {
    String text = new String(seed.toArray(), ISO_8859_1);
    Map<String, Bytes> byShape = new LinkedHashMap<>();
    for (String pattern : List.of("[^\\w\0]", "[^\\w\0]\\w", "^.{0,99}\\R", "^(.{0,99}\\R){2}")) {
      Matcher piece = Pattern.compile(pattern, Pattern.MULTILINE).matcher(text);
      while (piece.find()) {
        byte[] head = {
          (byte) (piece.start() >> 8), (byte) piece.start(), (byte) (piece.group().length() - 1)
        };
        byShape.putIfAbsent(
            piece.group().replaceAll("[\\w+/]{2,}|[\\w\\P{ASCII}]", "a"),
            Bytes.concat(List.of(Bytes.of(head), seed)));
      }
    }
    return List.copyOf(byShape.values());
  }
}
