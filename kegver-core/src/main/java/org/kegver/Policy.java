package org.kegver;

import java.time.Duration;
import java.util.Collections;
import java.util.EnumSet;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a verifier asks for beyond a sound transcript. Immutable; start from {@link #DEFAULT}.
 *
 * <p>A rule that no request could meet is refused with an {@link InputException}.
 */
public final class Policy {
  /** Any key type, offline or online, with a ticket of at most 30 days and any attempt. */
  public static final Policy DEFAULT =
      new Policy(false, Duration.ofDays(30), EnumSet.allOf(KeyType.class), OptionalInt.empty());

  // This is not a record, because each new rule would break a record's constructor and patterns.
  private final boolean requireTicket;
  private final Duration maxTicketAge;
  private final Set<KeyType> keyTypes;
  private final OptionalInt maxAttempt;

  private Policy(
      boolean requireTicket, Duration maxTicketAge, Set<KeyType> keyTypes, OptionalInt maxAttempt) {
    Inputs.require(!maxTicketAge.isNegative(), "the highest age of a ticket is negative");
    Inputs.require(!keyTypes.isEmpty(), "no key type is allowed");
    Inputs.require(maxAttempt.orElse(1) >= 1, "the highest attempt must be at least 1");
    this.requireTicket = requireTicket;
    this.maxTicketAge = maxTicketAge;
    this.keyTypes = Collections.unmodifiableSet(EnumSet.copyOf(keyTypes));
    this.maxAttempt = maxAttempt;
  }

  /** Whether to refuse offline transcripts, which prove less. */
  public boolean requireTicket() {
    return requireTicket;
  }

  /** How long before verification a ticket may have been issued. */
  public Duration maxTicketAge() {
    return maxTicketAge;
  }

  public Set<KeyType> keyTypes() {
    return keyTypes;
  }

  /** The highest attempt that a ticket may show; if set, a counted ticket is needed. */
  public OptionalInt maxAttempt() {
    return maxAttempt;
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

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Policy that
        && requireTicket == that.requireTicket
        && maxTicketAge.equals(that.maxTicketAge)
        && keyTypes.equals(that.keyTypes)
        && maxAttempt.equals(that.maxAttempt);
  }

  @Override
  public int hashCode() {
    return Objects.hash(requireTicket, maxTicketAge, keyTypes, maxAttempt);
  }

  @Override
  public String toString() {
    return "Policy[requireTicket=%s, maxTicketAge=%s, keyTypes=%s, maxAttempt=%s]"
        .formatted(requireTicket, maxTicketAge, keyTypes, maxAttempt);
  }
}
