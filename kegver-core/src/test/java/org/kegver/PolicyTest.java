package org.kegver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.kegver.Expect.assertRefused;
import static org.kegver.Expect.assertVerdict;
import static org.kegver.sibling.format.DerWriter.integer;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.EnumSet;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PolicyTest {
  private static final byte[] OFFLINE = Forger.EC.request().toArray();
  private static final byte[] ONLINE = Forger.EC_ONLINE.request().toArray();

  @ParameterizedTest
  @CsvSource({
    "2025-12-31T23:59:59.999Z, PARAMETERS_NOT_VALID",
    "2026-01-01T00:00:00Z, OK",
    "2125-12-08T00:00:00.999Z, OK",
    "2125-12-08T00:00:01Z, PARAMETERS_NOT_VALID"
  })
  void parametersAreValidToTheSecond(Instant time, Verdict verdict) {
    Prover prover = TestCa.prover(KeyType.EC_P256).withClock(Clock.fixed(time, ZoneOffset.UTC));

    assertVerdict(TestCa.verifier().at(time).verify(OFFLINE), verdict);
    if (verdict == Verdict.OK) {
      assertVerdict(prover.proveOffline().report(), Verdict.OK);
    } else {
      assertRefused(prover::proveOffline, "the parameters");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "-PT5M1S, TICKET_NOT_CURRENT",
    "-PT5M, OK",
    "P30D, OK",
    "P30DT0.999S, OK",
    "P30DT1S, TICKET_NOT_CURRENT"
  })
  void ticketIsCurrentToTheSecond(Duration age, Verdict verdict) {
    assertVerdict(TestCa.verifier().at(Vectors.TIME.plus(age)).verify(ONLINE), verdict);
  }

  @Test
  void policySetsTheHighestAgeOfATicket() {
    Verifier verifier = with(Policy.DEFAULT.withMaxTicketAge(Duration.ofSeconds(10)));

    assertVerdict(verifier.at(Vectors.TIME.plusSeconds(10)).verify(ONLINE), Verdict.OK);
    assertVerdict(
        verifier.at(Vectors.TIME.plusSeconds(11)).verify(ONLINE), Verdict.TICKET_NOT_CURRENT);
  }

  @Test
  void keyOfATypeThatThePolicyLeavesOut() {
    Set<KeyType> others = EnumSet.complementOf(EnumSet.of(KeyType.EC_P256));

    assertVerdict(
        with(Policy.DEFAULT.withKeyTypes(others)).verify(OFFLINE),
        Verdict.KEY_NOT_ALLOWED,
        "ec-p256");
  }

  @ParameterizedTest
  @CsvSource({
    "0, TOO_MANY_ATTEMPTS",
    "1, OK",
    "3, OK",
    "4, TOO_MANY_ATTEMPTS",
    "2147483647, TOO_MANY_ATTEMPTS"
  })
  void attemptMustBeCountedAndWithinTheLimit(int attempt, Verdict verdict) {
    byte[] request = TestCa.online(KeyType.EC_P256, Vectors.TIME, attempt).request();

    assertVerdict(with(Policy.DEFAULT.withMaxAttempt(3)).verify(request), verdict);
    assertVerdict(TestCa.verifier().verify(request), Verdict.OK);
  }

  @Test
  void goingOfflineDoesNotDodgeALimitOnAttempts() {
    assertVerdict(
        with(Policy.DEFAULT.withMaxAttempt(3)).verify(OFFLINE), Verdict.TOO_MANY_ATTEMPTS);
  }

  @Test
  void attemptLoweredByTheUser() {
    assertVerdict(
        Forger.EC_ONLINE.verifyWith("3.0.0.3", integer(1)), Verdict.BAD_TICKET, "did not sign");
  }

  @Test
  void policyThatNoRequestCouldMeetIsRefused() {
    assertRefused(() -> Policy.DEFAULT.withKeyTypes(Set.of()), "no key type");
    assertRefused(() -> Policy.DEFAULT.withMaxAttempt(0), "at least 1");
    assertRefused(() -> Policy.DEFAULT.withMaxTicketAge(Duration.ofSeconds(-1)), "negative");
  }

  private static Verifier with(Policy policy) {
    return TestCa.verifier().withPolicy(policy);
  }

  /** The command tells by this whether an option asked for a check. */
  @Test
  void everyRuleCountsForEquality() {
    Policy usual = Policy.DEFAULT;

    assertThat(usual.withRequireTicket(false)).isEqualTo(usual).hasSameHashCodeAs(usual);
    assertThat(usual)
        .isNotIn(
            usual.withRequireTicket(true),
            usual.withMaxTicketAge(Duration.ZERO),
            usual.withKeyTypes(Set.of(KeyType.EC_P256)),
            usual.withMaxAttempt(1));
  }
}
