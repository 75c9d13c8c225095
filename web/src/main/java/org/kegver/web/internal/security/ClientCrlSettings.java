package org.kegver.web.internal.security;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.kegver.InputException;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;

/**
 * How the client certificates of {@code kegver.tls.client-cas} are checked for revocation.
 *
 * @param files of CRLs that the operator keeps current
 * @param exemptCas files of CAs that publish no CRL, whose certificates pass if they name none
 * @param refresh how long a fetched CRL is used before it is fetched again
 * @param timeout for one whole fetch
 */
@ConfigurationProperties(prefix = "kegver.client-crls", ignoreUnknownFields = false)
record ClientCrlSettings(
    @DefaultValue List<String> files,
    @DefaultValue List<String> exemptCas,
    @DefaultValue("300") @DurationUnit(ChronoUnit.SECONDS) Duration refresh,
    @DefaultValue("5") @DurationUnit(ChronoUnit.SECONDS) Duration timeout) {
  ClientCrlSettings {
    if (refresh.toSeconds() < 1 || timeout.toMillis() < 1 || timeout.toSeconds() > 60) {
      throw new InputException(
          "kegver.client-crls: refresh must be a second or more, and timeout positive and a minute at most");
    }
  }
}
