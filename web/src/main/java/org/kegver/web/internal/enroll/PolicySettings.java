package org.kegver.web.internal.enroll;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Set;
import org.kegver.InputException;
import org.kegver.KeyType;
import org.kegver.Policy;
import org.kegver.ca.sibling.Ruling.Mode;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;

/**
 * What the service asks of a key.
 *
 * @param maxAttempt how many tickets a requester gets between two new keys that are certified
 * @param maxNewKeys how many new keys one line of renewals may enroll in 7 days
 * @param maxKeyAge how long after its first verification a key may be certified again
 * @param offlineRoutes where a transcript without a ticket is accepted
 * @param mode for step-ca, and for each requester whose profile sets none
 */
@ConfigurationProperties(prefix = "kegver.policy", ignoreUnknownFields = false)
public record PolicySettings(
    @DefaultValue({"rsa-2048", "rsa-3072", "rsa-4096", "ec-p256", "ec-p384"}) Set<KeyType> keyTypes,
    @DefaultValue("30") @DurationUnit(ChronoUnit.DAYS) Duration maxTicketAge,
    @DefaultValue("10") int maxAttempt,
    @DefaultValue("10") int maxNewKeys,
    @DefaultValue("730") @DurationUnit(ChronoUnit.DAYS) Duration maxKeyAge,
    @DefaultValue Set<Route> offlineRoutes,
    @DefaultValue List<String> blocklists,
    @DefaultValue("enforce") Mode mode) {

  public PolicySettings {
    if (maxAttempt < 1 || maxNewKeys < 1 || maxKeyAge.isNegative()) {
      throw new InputException(
          "kegver.policy: max-attempt and max-new-keys must be at least 1, and max-key-age at least 0");
    }
  }

  /** The attempt limit is enforced when tickets are issued, so an offline route omits it. */
  Policy forRoute(Route route) {
    Policy policy = Policy.DEFAULT.withKeyTypes(keyTypes).withMaxTicketAge(maxTicketAge);
    return offlineRoutes.contains(route)
        ? policy
        : policy.withRequireTicket(true).withMaxAttempt(maxAttempt);
  }
}
