package org.kegver.sibling.format;

import static org.kegver.sibling.base.FormatException.require;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;

/** Finds PEM blocks and base64 in text that has been through mail, YAML, JSON or a web form. */
public final class Armor {
  private static final String GAP = "[\\s\\u00a0]{1,40}+";
  private static final int DASHES = 5;

  /** The closing dashes are not consumed: they may also open the next boundary. */
  private static final Pattern BOUNDARY =
      Pattern.compile("-----(BEGIN|END)" + GAP + "([A-Za-z0-9#.\\s\\u00a0]{1,80}+)(?=-----)");

  /** White space of all kinds, quoting in mail, string quotes, and JSON's escaped white space. */
  private static final Pattern FILLER =
      Pattern.compile("[\\s\\p{Z}\\u0085\\u200b\\ufeff>\"']|\\\\{1,4}[nrt]");

  /** Matches the escapes that JSON writers use for base64's three punctuation marks. */
  private static final Pattern ESCAPE = Pattern.compile("\\\\(?:/|u00(2[bBfF]|3[dD]))");

  private static final Pattern REQUEST_BEGINS =
      Pattern.compile("-----BEGIN[^-\\r\\n]{0,80}(?<!TICKET )REQUEST");

  /** A labelled block. Its body is absent if the END line is. */
  public record Block(String label, Optional<String> body) {
    public Bytes decode() throws FormatException {
      require(body.isPresent(), "it is cut short: the line -----END " + label + "----- is missing");
      return base64(body.orElseThrow())
          .orElseThrow(
              () -> new FormatException("the text between its BEGIN and END lines is not base64"));
    }

    public FileKind kind() {
      return FileKind.ofLabel(label);
    }

    @Override
    public String toString() {
      return label;
    }
  }

  private Armor() {}

  public static List<Block> blocks(String text) {
    List<Block> blocks = new ArrayList<>();
    Matcher boundary = BOUNDARY.matcher(text);
    boolean found = findFrom(boundary, text, 0);
    while (found) {
      boolean begins = boundary.group(1).equals("BEGIN");
      String label = boundary.group(2).replaceAll(GAP, " ").strip();
      int bodyStart = boundary.end() + DASHES;
      found = findFrom(boundary, text, boundary.end());
      if (begins) {
        boolean ends = found && boundary.group(1).equals("END") && boundary.start() >= bodyStart;
        blocks.add(
            new Block(
                label,
                ends
                    ? Optional.of(text.substring(bodyStart, boundary.start()))
                    : Optional.empty()));
      }
    }
    return blocks;
  }

  /**
   * Refuses a file in which another program could find a different request than we did. A CA may
   * verify a file with KEGVER and sign it with OpenSSL, which takes the first PEM block in the raw
   * bytes, even from inside DER or beside UTF-16.
   */
  public static void refuseHiddenRequest(byte[] file, Bytes request) throws FormatException {
    String raw = new String(file, StandardCharsets.ISO_8859_1);
    Matcher begins = REQUEST_BEGINS.matcher(raw);
    boolean onlyOurs =
        !findFrom(begins, raw, 0)
            || (firstBlockIs(raw.substring(begins.start()), request)
                && !findFrom(begins, raw, begins.end()));
    String inside = new String(request.toArray(), StandardCharsets.ISO_8859_1);
    require(
        onlyOurs && !findFrom(REQUEST_BEGINS.matcher(inside), inside, 0),
        "the file hides a second request, which another program might take for this one");
  }

  /** Finds a pattern that begins with dashes. It skips to them far sooner than a matcher would. */
  private static boolean findFrom(Matcher matcher, String text, int from) {
    int dashes = text.indexOf("-----", from);
    return dashes >= 0 && matcher.find(dashes);
  }

  private static boolean firstBlockIs(String raw, Bytes request) {
    // Filler such as a no-break space has to be decoded before it can be skipped.
    byte[] rest = raw.getBytes(StandardCharsets.ISO_8859_1);
    String text = new String(rest, StandardCharsets.UTF_8);
    return BOUNDARY.matcher(text).lookingAt()
        && blocks(text).stream()
            .findFirst()
            .flatMap(Block::body)
            .flatMap(Armor::base64)
            .filter(request::equals)
            .isPresent();
  }

  /** The bytes, if the text is filler and either base64 or base64url, as ACME sends. */
  public static Optional<Bytes> base64(String text) {
    String plain = text.replace("\n", "").replace("\r", "");
    // Try plain base64 first. Most files have no filler but line ends, and the patterns would cost
    // more than all the hashing of a verification.
    return decode(plain).or(() -> decode(withoutFiller(plain)));
  }

  private static String withoutFiller(String text) {
    return ESCAPE
        .matcher(FILLER.matcher(text).replaceAll(""))
        .replaceAll(
            escape ->
                escape.group(1) == null
                    ? "/"
                    : Character.toString(Integer.parseInt(escape.group(1), 16)));
  }

  private static Optional<Bytes> decode(String plain) {
    boolean url = plain.indexOf('-') >= 0 || plain.indexOf('_') >= 0;
    Base64.Decoder decoder = url ? Base64.getUrlDecoder() : Base64.getDecoder();
    try {
      return Optional.of(Bytes.of(decoder.decode(plain)));
    } catch (IllegalArgumentException notBase64) {
      return Optional.empty();
    }
  }
}
