package org.kegver.web.internal.issuer;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.kegver.InputException;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;

/**
 * Who issues, and how the built-in CA does.
 *
 * @param crlUrl what the present CA's certificates name as their CRL; empty for the service's own
 * @param publicUrl where clients reach the plain HTTP port; empty to derive that
 * @param httpPort the plain HTTP port; null to choose one, and −1 for none
 * @param sharedKey the folder of a shared key's client, to sign with that key; empty for none
 * @param sharedTimeout how long to wait for that key's servers
 * @param outsideCas files with the CAs that must have signed what is handed back; empty for any
 */
@ConfigurationProperties(prefix = "kegver.ca", ignoreUnknownFields = false)
public record CaSettings(
    @DefaultValue("built-in") Kind issuer,
    @DefaultValue("90") @DurationUnit(ChronoUnit.DAYS) Duration lifetime,
    @DefaultValue("") String crlUrl,
    @DefaultValue("") String publicUrl,
    @Nullable Integer httpPort,
    @DefaultValue("") String sharedKey,
    @DefaultValue("10") @DurationUnit(ChronoUnit.SECONDS) Duration sharedTimeout,
    @DefaultValue Map<String, ProfileSettings> profiles,
    @DefaultValue List<String> outsideCas) {
  /** The values of {@code kegver.ca.issuer}. */
  public enum Kind {
    BUILT_IN,
    EJBCA,
    VAULT,
    NONE
  }

  public CaSettings {
    if (lifetime.isNegative() || lifetime.isZero()) {
      throw new InputException("kegver.ca.lifetime must be positive");
    }
    if (sharedTimeout.toSeconds() < 1 || sharedTimeout.toSeconds() > 3600) {
      throw new InputException("kegver.ca.shared-timeout must be from a second to an hour");
    }
    // Bouncy Castle would silently write only the low byte of a non-ASCII character.
    if (!crlUrl.matches("|[A-Za-z][A-Za-z0-9+.-]*://[!-~]+")) {
      throw new InputException(
          "kegver.ca.crl-url must be a URL in ASCII with no space, like http://ca.example.org/ca.crl");
    }
    // Clients do not fetch a CRL over TLS, which could need the same CRL in turn.
    if (!publicUrl.matches("|http://[!-~&&[^/?#@]]+(/[!-~&&[^?#]]*)?")) {
      throw new InputException(
          "kegver.ca.public-url must be a plain HTTP URL in ASCII, like http://ca.example.org");
    }
    if (httpPort != null && (httpPort < (publicUrl.isEmpty() ? 0 : -1) || httpPort > 65_535)) {
      throw new InputException(
          "kegver.ca.http-port must be from 0 to 65535, or -1 for none along with kegver.ca.public-url");
    }
    if (!sharedKey.isEmpty() && issuer != Kind.BUILT_IN) {
      throw new InputException("kegver.ca.shared-key is for the built-in issuer only");
    }
  }
}
