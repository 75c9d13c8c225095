package org.kegver.client.sibling;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.kegver.InputException;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.pkix.HostAndPort;

/**
 * Turns {@code --ca}, as people type it, into the one form that Java's HTTPS client can call. No
 * error quotes the whole address, which may hold a password.
 */
final class ServiceUrl {
  private static final Pattern PARTS =
      Pattern.compile("(?s)(?:(?<scheme>[A-Za-z]++)://)?(?<authority>[^/]*+)(?<path>.*)");
  private static final String EXAMPLE = "; write it as https://ca.example.org:8443";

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
      return new URI(url).toString();
    } catch (URISyntaxException e) {
      throw new InputException(
          "--ca is not a URL: " + e.getReason().toLowerCase(Locale.ROOT) + EXAMPLE);
    }
  }

  /** Drops a host's trailing dot, on which Java 17's TLS fails, and a colon with no port. */
  private static String authority(String text) {
    try {
      HostAndPort address = HostAndPort.parse(text.replaceFirst("(?<!:):$", ""));
      String host = address.host().toLowerCase(Locale.ROOT).replaceFirst("\\.$", "");
      return address.port().isPresent() ? host + ":" + address.port().getAsInt() : host;
    } catch (FormatException e) {
      throw new InputException("--ca has no valid host and port: " + e.getMessage());
    }
  }

  private static void require(boolean condition, String clause) {
    if (!condition) {
      throw new InputException("--ca " + clause);
    }
  }
}
