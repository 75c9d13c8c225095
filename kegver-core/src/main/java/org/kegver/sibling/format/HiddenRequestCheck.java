package org.kegver.sibling.format;

import static org.kegver.sibling.base.FormatException.require;

import java.nio.charset.StandardCharsets;
import java.util.regex.Pattern;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;

/**
 * Refuses a file in which another program could find a different request than we did. A CA may
 * verify a file with KEGVER and sign it with OpenSSL, which takes the first PEM block in the raw
 * bytes, even from inside DER or beside UTF-16.
 */
public final class HiddenRequestCheck {
  private static final Pattern REQUEST_BEGINS =
      Pattern.compile("-----BEGIN[^-\\r\\n]{0,80}(?<!TICKET )REQUEST");

  private HiddenRequestCheck() {}

  /** Checks that neither the file nor the request read from it shows any other request. */
  public static void check(byte[] file, Bytes request) throws FormatException {
    String raw = new String(file, StandardCharsets.ISO_8859_1);
    long seen = REQUEST_BEGINS.matcher(raw).results().count();
    boolean onlyOurs = seen == 0 || (seen == 1 && firstBlockIs(raw, request));
    String inside = new String(request.toArray(), StandardCharsets.ISO_8859_1);
    require(
        onlyOurs && !REQUEST_BEGINS.matcher(inside).find(),
        "the file hides a second request, which another program might take for this one");
  }

  private static boolean firstBlockIs(String raw, Bytes request) {
    int start = REQUEST_BEGINS.matcher(raw).results().findFirst().orElseThrow().start();
    // Filler such as a no-break space has to be decoded before it can be skipped.
    byte[] rest = raw.substring(start).getBytes(StandardCharsets.ISO_8859_1);
    String text = new String(rest, StandardCharsets.UTF_8);
    return Armor.blockAtStart(text)
        .flatMap(Armor.Block::body)
        .flatMap(Armor::base64)
        .filter(request::equals)
        .isPresent();
  }
}
