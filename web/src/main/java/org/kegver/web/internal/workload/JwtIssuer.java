package org.kegver.web.internal.workload;

import com.nimbusds.jose.KeySourceException;
import com.nimbusds.jose.jwk.source.JWKSource;
import com.nimbusds.jose.proc.SecurityContext;
import com.nimbusds.jwt.JWTClaimsSet;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.kegver.InputException;
import org.kegver.evidence.sibling.ledger.LedgerAction;
import org.kegver.evidence.sibling.ledger.NameTemplate;
import org.kegver.evidence.sibling.ledger.WorkloadIdentity;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Text;
import org.kegver.web.internal.Refusal;
import org.springframework.http.HttpStatus;
import org.springframework.security.oauth2.core.DelegatingOAuth2TokenValidator;
import org.springframework.security.oauth2.core.OAuth2Error;
import org.springframework.security.oauth2.jwt.BadJwtException;
import org.springframework.security.oauth2.jwt.Jwt;
import org.springframework.security.oauth2.jwt.JwtAudienceValidator;
import org.springframework.security.oauth2.jwt.JwtException;
import org.springframework.security.oauth2.jwt.JwtIssuerValidator;
import org.springframework.security.oauth2.jwt.JwtTimestampValidator;
import org.springframework.security.oauth2.jwt.JwtValidationException;
import org.springframework.security.oauth2.jwt.NimbusJwtDecoder;

/** Checks the tokens of one issuer and audience. No refusal quotes any text of a token. */
final class JwtIssuer {
  private static final Duration CLOCK_SKEW = Duration.ofMinutes(1);
  private static final int MAX_IDENTIFIER = 512;

  private final String name;
  private final JwtSettings.Entry settings;
  private final Clock clock;
  private final List<NameTemplate> templates = new ArrayList<>();
  private final Map<String, List<String>> required = new TreeMap<>();
  private final NimbusJwtDecoder decoder;

  JwtIssuer(String name, JwtSettings.Entry settings, JWKSource<SecurityContext> keys, Clock clock) {
    this.name = name;
    this.settings = settings;
    this.clock = clock;
    for (String pair : settings.requiredClaims()) {
      String[] parts = pair.split("=", 2);
      if (parts.length < 2 || parts[0].isBlank() || parts[1].isBlank()) {
        throw new InputException("each of required-claims must be CLAIM=VALUE");
      }
      required.computeIfAbsent(parts[0].strip(), claim -> new ArrayList<>()).add(parts[1].strip());
    }
    for (String text : settings.names()) {
      NameTemplate template =
          FormatException.asInput(Text.quote(text) + ": ", () -> NameTemplate.parse(text));
      if (template.claims().isEmpty() && required.isEmpty()) {
        throw new InputException(
            "every token would get " + text + "; put a claim into it, or set required-claims");
      }
      templates.add(template);
    }
    JwtTimestampValidator times = new JwtTimestampValidator(CLOCK_SKEW);
    times.setClock(clock);
    times.setAllowEmptyExpiryClaim(false);
    decoder =
        NimbusJwtDecoder.withJwkSource(keys)
            .jwsAlgorithms(allowed -> allowed.addAll(settings.algorithms()))
            .build();
    decoder.setJwtValidator(
        new DelegatingOAuth2TokenValidator<>(
            new JwtIssuerValidator(settings.issuer()),
            new JwtAudienceValidator(settings.audience()),
            times));
  }

  static Refusal refusal(String clause) {
    return new Refusal(
        HttpStatus.UNAUTHORIZED, "bad-credentials", "The JWT is refused: " + clause + ".");
  }

  List<NameTemplate> templates() {
    return templates;
  }

  boolean isNamedBy(JWTClaimsSet unverified) {
    return settings.issuer().equals(unverified.getIssuer())
        && unverified.getAudience().contains(settings.audience());
  }

  /** Checks the token, and returns the row that records what it grants. */
  LedgerAction.AdmitWorkload admit(String token) {
    Jwt jwt = decode(token);
    Instant now = clock.instant();
    Instant start = Optional.ofNullable(jwt.getIssuedAt()).filter(now::isAfter).orElse(now);
    if (Objects.requireNonNull(jwt.getExpiresAt())
        .isAfter(start.plus(settings.maxLifetime()).plus(CLOCK_SKEW))) {
      throw refusal("it lasts longer than the issuer's max-lifetime");
    }
    required.forEach(
        (path, allowed) -> {
          Object value = claim(jwt, path).orElse(List.of());
          Collection<?> values = value instanceof Collection<?> many ? many : List.of(value);
          if (values.stream()
              .filter(Objects::nonNull)
              .map(Object::toString)
              .noneMatch(allowed::contains)) {
            throw refusal("the claim " + Text.quote(path) + " lacks the required value");
          }
        });
    Map<String, String> used = new TreeMap<>();
    for (NameTemplate template : templates) {
      template.claims().forEach(path -> text(jwt, path).ifPresent(value -> used.put(path, value)));
    }
    WorkloadIdentity identity =
        new WorkloadIdentity(
            settings.issuer(),
            settings.audience(),
            text(jwt, "sub").orElseThrow(() -> refusal("it has no sub")),
            text(jwt, settings.instanceClaim()));
    try {
      return LedgerAction.AdmitWorkload.of(
          name,
          identity,
          settings.names(),
          used,
          Optional.of(settings.profile()).filter(profile -> !profile.isEmpty()));
    } catch (FormatException e) {
      throw refusal(e.getMessage());
    }
  }

  private Jwt decode(String token) {
    try {
      return decoder.decode(token);
    } catch (JwtValidationException e) {
      // These are the validators' own sentences, such as "Jwt expired at" and a time.
      throw refusal(
          String.join("; ", e.getErrors().stream().map(OAuth2Error::getDescription).toList()));
    } catch (JwtException e) {
      if (e instanceof BadJwtException || !(e.getCause() instanceof KeySourceException)) {
        throw refusal(
            "it is malformed, or no key of its issuer signed it with an allowed algorithm");
      }
      throw Refusal.unavailable(
          "jwt-keys-unavailable",
          "The service lacks the key of this JWT, and cannot ask its issuer now. Try again shortly.",
          IssuerKeys.PAUSE);
    }
  }

  private static Optional<String> text(Jwt jwt, String path) {
    Optional<Object> value = claim(jwt, path);
    if (value.isPresent()
        && !(value.orElseThrow() instanceof String text
            && !text.isEmpty()
            && text.length() <= MAX_IDENTIFIER
            && text.codePoints().noneMatch(Text::isControl))) {
      throw refusal("the claim " + Text.quote(path) + " is not one short line of text");
    }
    return value.map(Object::toString);
  }

  /** A path is a JSON Pointer (RFC 6901) without its first slash, since names have dots. */
  private static Optional<Object> claim(Jwt jwt, String path) {
    Object value = jwt.getClaims();
    for (String part : path.split("/", -1)) {
      String key = part.replace("~1", "/").replace("~0", "~");
      value = value instanceof Map<?, ?> members ? members.get(key) : null;
    }
    return Optional.ofNullable(value);
  }
}
