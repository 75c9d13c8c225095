package org.kegver.sibling.pkix;

import static org.kegver.sibling.base.FormatException.require;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.kegver.sibling.base.FormatException;

/**
 * A server's address as a person types it, in the form that Java's HTTP client and gRPC can dial.
 * Both take only what {@link URI} reads as a host, and neither says what is wrong with other text.
 *
 * @param host in ASCII; an IPv6 address keeps its brackets, and a name keeps its final dot
 */
public record HostAndPort(String host, OptionalInt port) {
  private static final int MAX_PORT = 65_535;
  private static final int MAX_LENGTH = 260;
  private static final Pattern PARTS = Pattern.compile("(\\[[^]]*+]|[^:]*+)(?::([^:]*+))?");

  /** Reads {@code host}, {@code host:port} or {@code [IPv6]:port}. */
  public static HostAndPort parse(String typed) throws FormatException {
    String text = AltNameParser.trim(typed);
    require(text.length() <= MAX_LENGTH, "it is longer than " + MAX_LENGTH + " characters");
    require(!text.contains("://"), "it is a URL; leave out the scheme");
    require(!text.contains("/"), "it has a path");
    require(!text.contains("@"), "it has a user name");
    require(!text.contains(","), "it has a comma; give each address on its own");
    Matcher parts = PARTS.matcher(text);
    require(parts.matches(), "it has several colons; put an IPv6 address in brackets");
    String port = parts.group(2);
    return new HostAndPort(
        host(parts.group(1)), port == null ? OptionalInt.empty() : OptionalInt.of(port(port)));
  }

  private static int port(String text) throws FormatException {
    int port = text.matches("\\d{1,5}") ? Integer.parseInt(text) : 0;
    require(port >= 1 && port <= MAX_PORT, "the port must be a number from 1 to " + MAX_PORT);
    return port;
  }

  private static String host(String text) throws FormatException {
    require(!text.isEmpty(), "the host is missing");
    if (isHostOfUri(text)) {
      // The zone of an IPv6 address names an interface, and there the case matters.
      return text.startsWith("[") ? text : text.toLowerCase(Locale.ROOT);
    }
    require(!text.matches("\\[.*|[0-9.]+"), "the host is not a valid IP address");
    String ascii = AltNameParser.domain(text);
    require(
        isHostOfUri(ascii),
        "Java cannot dial a host name that has an underscore, or whose last label begins with a"
            + " digit; use another name of the host, or its IP address");
    return ascii;
  }

  private static boolean isHostOfUri(String text) {
    try {
      return text.equals(new URI("//" + text).getHost());
    } catch (URISyntaxException notAHost) {
      return false;
    }
  }
}
