package org.kegver.web.internal;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import org.kegver.InputException;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;
import org.springframework.util.unit.DataSize;

/**
 * The limits of one instance. All instances count refusals together.
 *
 * @param requestsPerMinute for each requester
 * @param failedLoginsPerMinute for each network address
 * @param queue how many verifications may wait for a core
 * @param anonymousDeadline for a caller without credentials to send a call and take its answer
 * @param refusalsPerDay how many of a requester's refused requests the ledger keeps
 * @param refusedBytesPerDay how much those may take in the ledger and its indexes
 */
@ConfigurationProperties(prefix = "kegver.limits", ignoreUnknownFields = false)
public record LimitSettings(
    @DefaultValue("60") int requestsPerMinute,
    @DefaultValue("20") int failedLoginsPerMinute,
    @DefaultValue("64") int queue,
    @DefaultValue("30") @DurationUnit(ChronoUnit.SECONDS) Duration anonymousDeadline,
    @DefaultValue("100") int refusalsPerDay,
    @DefaultValue("1MB") DataSize refusedBytesPerDay) {
  public LimitSettings {
    if (requestsPerMinute < 1 || failedLoginsPerMinute < 1 || refusalsPerDay < 1 || queue < 0) {
      throw new InputException(
          "kegver.limits: a rate must be at least 1, and the queue at least 0");
    }
    if (anonymousDeadline.toSeconds() < 1 || anonymousDeadline.toHours() > 0) {
      throw new InputException(
          "kegver.limits.anonymous-deadline must be at least 1s, and less than 1h");
    }
    if (refusedBytesPerDay.toMegabytes() < 1) {
      throw new InputException(
          "kegver.limits.refused-bytes-per-day must be at least 1MB, or ordinary refusals would lose their evidence");
    }
  }
}
