package org.kegver.web.internal.issuer;

import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import org.kegver.InputException;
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

  /** The settings may be incomplete for as long as another issuer is chosen. */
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
      if ("https".equalsIgnoreCase(parsed.getScheme())
          && parsed.getHost() != null
          && parsed.getPort() <= 0xffff
          && parsed.getRawUserInfo() == null
          && parsed.getRawQuery() == null
          && parsed.getRawFragment() == null) {
        String path =
            StringUtils.trimTrailingCharacter(parsed.getRawPath(), '/')
                .replaceFirst("/ejbca-rest-api(/v1)?$", "");
        return "https://"
            + parsed.getRawAuthority()
            + (path.isEmpty() ? "/ejbca" : path)
            + "/ejbca-rest-api";
      }
    } catch (URISyntaxException reportedBelow) {
      // The value is not quoted, in case it holds a password.
    }
    throw new InputException("kegver.ejbca.url must be like https://ca.example.org:8443/ejbca");
  }

  private static void require(String name, String value) {
    if (value.isBlank()) {
      throw new InputException("kegver.ca.issuer is ejbca, so kegver.ejbca." + name + " is needed");
    }
  }
}
