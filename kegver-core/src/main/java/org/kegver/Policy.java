package org.kegver;

import java.time.Duration;
import java.util.Collections;
import java.util.EnumSet;
import java.util.OptionalInt;
import java.util.Set;

/**
 * What a verifier asks for beyond a sound transcript. Start from {@link #DEFAULT}.
 *
 * @param requireTicket whether to refuse offline transcripts, which prove less
 * @param maxTicketAge how long before verification a ticket may have been issued
 * @param keyTypes the types allowed
 * @param maxAttempt the highest attempt that a ticket may show; if set, a counted ticket is needed
 */
public record Policy(
    boolean requireTicket, Duration maxTicketAge, Set<KeyType> keyTypes, OptionalInt maxAttempt) {
  /** Any key type, offline or online, with a ticket of at most 30 days and any attempt. */
  public static final Policy DEFAULT =
      new Policy(false, Duration.ofDays(30), EnumSet.allOf(KeyType.class), OptionalInt.empty());

  /** Refuses a policy that no request could meet, with an {@link InputException}. */
  public Policy {
    Inputs.require(!maxTicketAge.isNegative(), "the highest age of a ticket is negative");
    Inputs.require(!keyTypes.isEmpty(), "no key type is allowed");
    Inputs.require(maxAttempt.orElse(1) >= 1, "the highest attempt must be at least 1");
    keyTypes = Collections.unmodifiableSet(EnumSet.copyOf(keyTypes));
  }

  public Policy withRequireTicket(boolean required) {
    return new Policy(required, maxTicketAge, keyTypes, maxAttempt);
  }

  public Policy withMaxTicketAge(Duration age) {
    return new Policy(requireTicket, age, keyTypes, maxAttempt);
  }

  public Policy withKeyTypes(Set<KeyType> allowed) {
    return new Policy(requireTicket, maxTicketAge, allowed, maxAttempt);
  }

  public Policy withMaxAttempt(int attempt) {
    return new Policy(requireTicket, maxTicketAge, keyTypes, OptionalInt.of(attempt));
  }
}
