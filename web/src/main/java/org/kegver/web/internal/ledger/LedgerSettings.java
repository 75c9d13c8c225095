package org.kegver.web.internal.ledger;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import org.kegver.InputException;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;

/**
 * When checkpoints are signed, and where they are copied.
 *
 * @param checkpointFile a relative path starts at the data folder
 * @param compareInterval how long after one comparison of the tables with the chain the next begins
 * @param acceptRestore the value that a refused start prints; it accepts only that one loss
 */
@ConfigurationProperties(prefix = "kegver.ledger", ignoreUnknownFields = false)
public record LedgerSettings(
    @DefaultValue("60") @DurationUnit(ChronoUnit.SECONDS) Duration checkpointInterval,
    @DefaultValue("checkpoints.jsonl") String checkpointFile,
    @DefaultValue("24") @DurationUnit(ChronoUnit.HOURS) Duration compareInterval,
    @DefaultValue("") String acceptRestore) {
  public LedgerSettings {
    if (checkpointInterval.isNegative()
        || compareInterval.toSeconds() < 1
        || checkpointFile.isBlank()) {
      throw new InputException(
          "kegver.ledger: checkpoint-interval must not be negative, compare-interval not under a second, nor checkpoint-file empty");
    }
  }
}
