package org.kegver.web.internal.pages;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.kegver.InputException;
import org.kegver.web.internal.security.Role;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;

/**
 * How a provider's users get their roles. The provider itself is set as Spring Boot does it.
 *
 * @param rolesClaim a claim's name, or a path with dots; without it, nobody gets in
 * @param localAccounts whether passwords still work beside the provider
 * @param timeout for each call to the provider during a sign-in
 */
@ConfigurationProperties(prefix = "kegver.oidc", ignoreUnknownFields = false)
record OidcSettings(
    @DefaultValue("") String rolesClaim,
    @DefaultValue("kegver-admin") String admin,
    @DefaultValue("kegver-officer") String officer,
    @DefaultValue("false") boolean localAccounts,
    @DefaultValue("10") @DurationUnit(ChronoUnit.SECONDS) Duration timeout) {
  OidcSettings {
    if (timeout.compareTo(Duration.ofMillis(1)) < 0 || timeout.compareTo(Duration.ofHours(1)) > 0) {
      throw new InputException("kegver.oidc.timeout must be positive, and an hour at most");
    }
  }

  /** The values of the roles claim; empty if these claims lack it. */
  Optional<Collection<?>> roles(Map<String, Object> claims) {
    // A claim may be named by a URL, whose dots are no path.
    Object value = claims.get(rolesClaim);
    if (value == null) {
      value = claims;
      for (String part : rolesClaim.split("\\.", -1)) {
        value = value instanceof Map<?, ?> map ? map.get(part) : null;
      }
    }
    return Optional.ofNullable(value)
        .map(found -> found instanceof Collection<?> many ? many : List.of(found));
  }

  Optional<Role> role(Map<String, Object> claims) {
    Collection<?> values = roles(claims).orElse(List.of());
    if (!admin.isEmpty() && values.contains(admin)) {
      return Optional.of(Role.ADMIN);
    }
    return !officer.isEmpty() && values.contains(officer)
        ? Optional.of(Role.OFFICER)
        : Optional.empty();
  }
}
