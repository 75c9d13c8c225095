package org.kegver.cli.internal.remote;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.kegver.InputException;
import org.kegver.internal.Bytes;
import org.kegver.internal.format.Der;
import org.kegver.internal.format.FormatException;
import org.kegver.internal.pkix.AltNameParser;

/**
 * Turns {@code --ca}, as people type it, into the one form that Java's HTTPS client can call. No
 * error quotes the whole address, which may hold a password.
 */
final class ServiceUrl {
  private static final Pattern PARTS =
      Pattern.compile("(?s)(?:(?<scheme>[A-Za-z]++)://)?(?<authority>[^/]*+)(?<path>.*)");
  private static final Pattern AUTHORITY =
      Pattern.compile("(?<host>\\[[^\\]]*+]|[^:\\[\\]]*+)(?::(?<port>[^:]*+))?");
  private static final String EXAMPLE = "; write it as https://ca.example.org:8443";
  private static final int MAX_PORT = 65_535;

  private ServiceUrl() {}

  /** The URL with https, a host in lower-case ASCII, and no slash at its end. */
  static String normalise(String typed) {
    String text = typed.replace('\u00a0', ' ').strip();
    require(!text.isEmpty(), "is empty");
    require(text.codePoints().noneMatch(Character::isWhitespace), "has a space in it" + EXAMPLE);
    require(
        !text.matches("(?is)https?(:/(?!/)|:?\\\\|;?//|:(?![/\\d])).*"),
        "must begin with https://, with a colon and two slashes");
    Matcher parts = PARTS.matcher(text);
    require(parts.matches(), "is not a URL" + EXAMPLE);
    String scheme = parts.group("scheme");
    require(
        scheme == null || scheme.equalsIgnoreCase("https"),
        "must begin with https://, since codes and tokens travel only over TLS");
    require(
        !parts.group("authority").contains("@") && !text.contains("?") && !text.contains("#"),
        "takes no user, password, query or fragment");
    String url =
        "https://"
            + authority(parts.group("authority"))
            + parts.group("path").replaceFirst("(?<!/)/++$", "").replaceFirst("/api/v1$", "");
    try {
      require(
          new URI(url).getHost() != null,
          "has a host name that Java cannot call; give another name of the host, or its address");
    } catch (URISyntaxException e) {
      throw new InputException(
          "--ca is not a URL: " + e.getReason().toLowerCase(Locale.ROOT) + EXAMPLE);
    }
    return url;
  }

  /** The 4 or 16 bytes of an IP address, with no look-up. */
  static Bytes address(String text) throws FormatException {
    return content(AltNameParser.parse("IP:" + text.replaceAll("^\\[|]$", "")));
  }

  private static String authority(String text) {
    Matcher parts = AUTHORITY.matcher(text);
    // Without brackets, the last group of ::1:8443 could be a port or a part of the address.
    require(
        parts.matches(),
        "has stray colons or brackets; an IPv6 address goes in brackets, as in"
            + " https://[2001:db8::1]:8443");
    String host = host(parts.group("host"));
    String port = parts.group("port");
    if (port == null || port.isEmpty()) {
      return host;
    }
    int number = port.matches("[0-9]{1,5}") ? Integer.parseInt(port) : 0;
    require(number >= 1 && number <= MAX_PORT, "has a port that is not a number from 1 to 65535");
    return host + ":" + number;
  }

  private static String host(String name) {
    require(!name.isEmpty(), "names no host" + EXAMPLE);
    require(
        !name.contains("_"),
        "has an underscore in its host name, which Java's TLS does not take; give another name of"
            + " the host, or its IP address");
    require(!name.contains("*"), "has a wildcard; give the name of one host");
    try {
      if (name.startsWith("[")) {
        // A link-local address may name its interface after a percent sign.
        address(name.replaceFirst("%.*", ""));
        return name.toLowerCase(Locale.ROOT);
      }
      if (name.matches("[0-9.]+")) {
        String dotted = name.replaceFirst("\\.$", "");
        address(dotted);
        return dotted;
      }
      return new String(content(AltNameParser.parse("DNS:" + name)).toArray(), US_ASCII);
    } catch (FormatException e) {
      throw new InputException("--ca has no valid host: " + e.getMessage());
    }
  }

  private static Bytes content(Bytes generalName) throws FormatException {
    Der name = Der.lenient(generalName);
    return name.content(name.tag());
  }

  private static void require(boolean condition, String clause) {
    if (!condition) {
      throw new InputException("--ca " + clause);
    }
  }
}
