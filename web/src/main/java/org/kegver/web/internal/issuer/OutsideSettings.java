package org.kegver.web.internal.issuer;

import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.Locale;
import java.util.Objects;
import org.kegver.InputException;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.pkix.HostAndPort;
import org.springframework.util.StringUtils;

/** The settings that every outside CA has. They are checked only if that CA is the issuer. */
interface OutsideSettings {
  /** The value of {@code kegver.ca.issuer}, which also begins the names of settings and files. */
  String issuerName();

  /** The CA's name in a message. */
  String title();

  String url();

  /** The time for all the calls of one try together. */
  Duration timeout();

  /** How long the CA may still be at work on a call that it did not answer. */
  Duration settle();

  default String setting(String name) {
    return "kegver." + issuerName() + "." + name;
  }

  default void requireSet(String name, String value) {
    if (value.isBlank()) {
      throw new InputException(
          "kegver.ca.issuer is " + issuerName() + ", so " + setting(name) + " is needed");
    }
  }

  default void requireUrlAndTimes() {
    requireSet("url", url());
    Duration longest = Duration.ofHours(1);
    if (timeout().toMillis() <= 0 || timeout().compareTo(longest) > 0) {
      throw new InputException(setting("timeout") + " must be positive, and an hour at most");
    }
    if (settle().isNegative() || settle().compareTo(longest) > 0) {
      throw new InputException(setting("settle") + " must be from 0 to an hour");
    }
  }

  /** The checked URL, with no slash at its end. No error quotes it, in case it has a password. */
  default URI address(String example) {
    String cause;
    try {
      URI parsed = new URI(url().strip());
      FormatException.require(
          "https".equalsIgnoreCase(parsed.getScheme()) && parsed.getRawAuthority() != null,
          "it does not begin with https:// and a host");
      FormatException.require(!url().contains("@"), "it has a user name");
      FormatException.require(
          parsed.getRawQuery() == null && parsed.getRawFragment() == null, "it has a ? or a #");
      HostAndPort server = HostAndPort.parse(Objects.requireNonNull(parsed.getRawAuthority()));
      // SNI has no trailing dot (RFC 6066, section 3), and Java refuses a name with one.
      return new URI(
          "https://"
              + StringUtils.trimTrailingCharacter(server.host(), '.')
              + (server.port().isPresent() ? ":" + server.port().orElseThrow() : "")
              + StringUtils.trimTrailingCharacter(parsed.getRawPath(), '/'));
    } catch (URISyntaxException e) {
      cause = e.getReason().toLowerCase(Locale.ROOT);
    } catch (FormatException e) {
      cause = e.getMessage();
    }
    throw new InputException(setting("url") + ": " + cause + "; it must be like " + example);
  }
}
