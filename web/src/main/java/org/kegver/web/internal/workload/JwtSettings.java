package org.kegver.web.internal.workload;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;
import org.springframework.security.oauth2.jose.jws.SignatureAlgorithm;

/** The issuers whose JWTs may enroll, by the names that the operator gave them. */
@ConfigurationProperties(prefix = "kegver.jwt", ignoreUnknownFields = false)
record JwtSettings(@DefaultValue Map<String, Entry> issuers) {
  /**
   * One issuer and audience, as docs/reference/workloads.md describes them.
   *
   * @param algorithms of a type that has neither {@code none} nor an HMAC
   * @param requiredClaims each as CLAIM=VALUE; a claim that stands twice may have either value
   */
  record Entry(
      @DefaultValue("") String issuer,
      @DefaultValue("") String audience,
      @DefaultValue List<String> names,
      @DefaultValue List<String> requiredClaims,
      @DefaultValue("") String profile,
      @DefaultValue("kubernetes.io/pod/uid") String instanceClaim,
      @DefaultValue({"RS256", "ES256"}) Set<SignatureAlgorithm> algorithms,
      @DefaultValue("24") @DurationUnit(ChronoUnit.HOURS) Duration maxLifetime,
      @DefaultValue("") String jwksUri,
      @DefaultValue("") String jwksFile,
      @DefaultValue("") String caFile,
      @DefaultValue("") String tokenFile) {}
}
