package org.kegver.web.internal.issuer;

import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.kegver.InputException;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.pkix.HostAndPort;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;
import org.springframework.util.StringUtils;

/**
 * Where EJBCA is, and what it is to issue under.
 *
 * @param timeout for all the calls of one try together
 * @param settle how long EJBCA may still be at work on a call that it did not answer
 */
@ConfigurationProperties(prefix = "kegver.ejbca", ignoreUnknownFields = false)
record EjbcaSettings(
    @DefaultValue("") String url,
    @DefaultValue("") String caName,
    @DefaultValue("") String certificateProfile,
    @DefaultValue("") String endEntityProfile,
    @DefaultValue("20") @DurationUnit(ChronoUnit.SECONDS) Duration timeout,
    @DefaultValue("300") @DurationUnit(ChronoUnit.SECONDS) Duration settle) {
  private static final Duration LONGEST = Duration.ofHours(1);

  /** Called only when EJBCA is the issuer, since the settings may otherwise be incomplete. */
  void requireComplete() {
    require("url", url);
    require("ca-name", caName);
    require("certificate-profile", certificateProfile);
    require("end-entity-profile", endEntityProfile);
    if (timeout.toMillis() <= 0 || timeout.compareTo(LONGEST) > 0) {
      throw new InputException("kegver.ejbca.timeout must be positive, and an hour at most");
    }
    if (settle.isNegative() || settle.compareTo(LONGEST) > 0) {
      throw new InputException("kegver.ejbca.settle must be from 0 to an hour");
    }
  }

  /** The root of the REST API. The setting may stop at the host, at /ejbca, or at the root. */
  String api() {
    try {
      URI parsed = new URI(url.strip());
      FormatException.require(
          "https".equalsIgnoreCase(parsed.getScheme()) && parsed.getRawAuthority() != null,
          "it does not begin with https:// and a host");
      FormatException.require(!url.contains("@"), "it has a user name");
      FormatException.require(
          parsed.getRawQuery() == null && parsed.getRawFragment() == null, "it has a ? or a #");
      HostAndPort server = HostAndPort.parse(Objects.requireNonNull(parsed.getRawAuthority()));
      String path =
          StringUtils.trimTrailingCharacter(parsed.getRawPath(), '/')
              .replaceFirst("/ejbca-rest-api(/v1)?$", "");
      // SNI has no trailing dot (RFC 6066, section 3), and Java refuses a name with one.
      return "https://"
          + StringUtils.trimTrailingCharacter(server.host(), '.')
          + (server.port().isPresent() ? ":" + server.port().orElseThrow() : "")
          + (path.isEmpty() ? "/ejbca" : path)
          + "/ejbca-rest-api";
    } catch (URISyntaxException e) {
      throw badUrl(e.getReason().toLowerCase(Locale.ROOT));
    } catch (FormatException e) {
      throw badUrl(e.getMessage());
    }
  }

  /** The value is not quoted, in case it holds a password. */
  private static InputException badUrl(@Nullable String cause) {
    return new InputException(
        "kegver.ejbca.url: " + cause + "; it must be like https://ca.example.org:8443/ejbca");
  }

  private static void require(String name, String value) {
    if (value.isBlank()) {
      throw new InputException("kegver.ca.issuer is ejbca, so kegver.ejbca." + name + " is needed");
    }
  }
}
