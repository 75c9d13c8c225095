package org.kegver.protocols.internal.experimental;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.kegver.InputException;
import org.kegver.Seeded;
import org.kegver.protocols.internal.offload.Power;
import org.kegver.protocols.internal.sharedkey.run.Coins;
import org.kegver.protocols.sibling.failure.CheatingException;
import org.kegver.protocols.sibling.failure.PeerException;

class AidedSearchTest {
  private static final String METHODS =
      "org.kegver.protocols.internal.experimental.Scripted#methods";
  private static final BlindingMethod TWO_SERVERS = Scripted.methods().get(0);

  private final Coins coins = new Coins(Seeded.random("8"));

  @ParameterizedTest
  @MethodSource(METHODS)
  void honestServersPassEveryPrimeAndNoComposite(BlindingMethod method) {
    AttemptBatches batches =
        new AttemptBatches(Scripted.honest(method), method, () -> method.draw(coins));
    int passed = 0;
    while (passed < 8) {
      for (Attempt.Answered answered : batches.next()) {
        Attempt attempt = answered.attempt();
        assertThat(answered.passes()).isEqualTo(allPrime(attempt));
        assertThat(attempt.modulus().bitLength()).isEqualTo(method.modulusBits());
        batches.audit(answered);
        passed += answered.passes() ? 1 : 0;
      }
    }
  }

  @Test
  void theExpectedNumberOfAttemptsIsTheRealOne() {
    long primes =
        Stream.generate(() -> SievedCandidates.draw(256, coins))
            .limit(5000)
            .filter(candidate -> candidate.isProbablePrime(2))
            .count();
    assertThat(5000.0 / primes).isCloseTo(SievedCandidates.perPrime(256), within(1.0));
  }

  @ParameterizedTest
  @MethodSource(METHODS)
  void serversThatCallEveryCandidatePrimeAreNamed(BlindingMethod method) {
    List<Scripted> liars = Scripted.all(method, power -> ZERO);
    assertThatThrownBy(() -> run(method, liars))
        .isInstanceOfSatisfying(
            CheatingException.class, e -> assertThat(e.culprits()).hasSize(method.servers()));
  }

  @ParameterizedTest
  @MethodSource(METHODS)
  void aServerThatSpoilsEveryAnswerIsNamedAtTheFirstAudit(BlindingMethod method) {
    for (int liar = 0; liar < method.servers(); liar++) {
      List<Scripted> servers = new ArrayList<>(Scripted.honest(method));
      servers.set(liar, Scripted.answering("liar", AidedSearchTest::wrong));
      AtomicInteger tried = new AtomicInteger();
      assertThatThrownBy(() -> new AidedSearch(method, servers, coins).run(tried::set))
          .hasMessage("liar gave a wrong power")
          .isInstanceOfSatisfying(
              CheatingException.class, e -> assertThat(e.culprits()).containsExactly("liar"));
      assertThat((double) tried.get()).isLessThan(2.2 * method.expectedAttempts());
    }
  }

  @ParameterizedTest
  @MethodSource(METHODS)
  void aServerThatSometimesLiesGetsNoCompositeAccepted(BlindingMethod method) {
    List<Scripted> servers = new ArrayList<>(Scripted.honest(method));
    servers.set(
        0,
        Scripted.answering(
            "liar", power -> power.modulus().testBit(9) ? wrong(power) : power.compute()));
    int keys = 0;
    int caught = 0;
    while (keys < 5 || caught < 2) {
      try {
        assertThat(allPrime(run(method, servers))).isTrue();
        keys++;
      } catch (CheatingException e) {
        assertThat(e.culprits()).containsExactly("liar");
        caught++;
      }
    }
  }

  /** 2^383 − 1 is composite, and passes the servers' test as every Mersenne number does. */
  @Test
  void aPseudoprimeIsPassedOverAndNobodyIsBlamed() {
    Attempt pseudoprime = TWO_SERVERS.blind(List.of(ONE.shiftLeft(383).subtract(ONE)), coins);
    List<Scripted> servers = Scripted.honest(TWO_SERVERS);
    assertThat(new AttemptBatches(servers, TWO_SERVERS, () -> pseudoprime).next().get(0).passes())
        .isTrue();
    Iterator<Attempt> attempts =
        Stream.concat(Stream.of(pseudoprime), Stream.generate(() -> TWO_SERVERS.draw(coins)))
            .iterator();
    Attempt found = new AidedSearch(TWO_SERVERS, servers, coins, attempts::next).run(tried -> {});
    assertThat(allPrime(found)).isTrue();
  }

  /** To the client, this is a liar that hides every prime and escapes every audit. */
  @ParameterizedTest
  @MethodSource(METHODS)
  void aSearchWithoutPrimesEnds(BlindingMethod method) {
    Attempt composite =
        Stream.generate(() -> method.draw(coins))
            .filter(attempt -> !allPrime(attempt))
            .findFirst()
            .orElseThrow();
    AtomicInteger tried = new AtomicInteger();
    AidedSearch search = new AidedSearch(method, Scripted.honest(method), coins, () -> composite);
    assertThatThrownBy(() -> search.run(tried::set))
        .isInstanceOf(CheatingException.class)
        .hasMessageStartingWith(method.servers() == 1 ? "s0 must" : "s0 or s1 must be hiding");
    assertThat(tried.get() / method.expectedAttempts()).isBetween(28.0, 28.2);
  }

  @Test
  void whenOneServerDiesTheOthersWorkIsCancelledAndNotHandedOver() {
    CompletableFuture<List<BigInteger>> stalled = new CompletableFuture<>();
    Scripted dead =
        new Scripted("dead", powers -> CompletableFuture.failedFuture(new PeerException("gone")));
    Scripted slow = new Scripted("slow", powers -> stalled);
    assertThatThrownBy(() -> run(TWO_SERVERS, List.of(dead, slow)))
        .isInstanceOf(PeerException.class)
        .hasMessage("gone");
    assertThat(stalled).isCancelled();
    assertThat(slow.received).hasSameSizeAs(dead.received).noneMatch(dead.received::contains);
  }

  @Test
  void oneServerCannotPlayBothParts() {
    Scripted server = Scripted.answering("twice", Power::compute);
    assertThatThrownBy(() -> run(TWO_SERVERS, List.of(server, server)))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("twice is given twice");
    assertThat(server.received).isEmpty();
  }

  @Test
  void aServerForShorterModuliIsNamedBeforeAnyWork() {
    List<Scripted> servers = Scripted.honest(TWO_SERVERS);
    servers.get(1).largestModulus = 767;
    assertThatThrownBy(() -> run(TWO_SERVERS, servers))
        .isInstanceOf(PeerException.class)
        .hasMessage("s1 takes moduli of at most 767 bits, and this key needs 768");
    assertThat(servers.get(0).received).isEmpty();
  }

  @ParameterizedTest
  @MethodSource(METHODS)
  void everyPowerOfAnAnswerIsAudited(BlindingMethod method) {
    AttemptBatches batches =
        new AttemptBatches(Scripted.honest(method), method, () -> method.draw(coins));
    Attempt.Answered answered = batches.next().get(0);
    List<BigInteger> right = answered.powers().get(0);
    IntStream.range(0, right.size())
        .forEach(
            i -> {
              List<BigInteger> spoilt = new ArrayList<>(right);
              spoilt.set(i, right.get(i).add(ONE));
              assertThat(answered.attempt().isRight(0, spoilt)).isFalse();
            });
  }

  private Attempt run(BlindingMethod method, List<Scripted> servers) {
    return new AidedSearch(method, servers, coins).run(tried -> {});
  }

  private static BigInteger wrong(Power power) {
    return power.compute().add(ONE).mod(power.modulus());
  }

  private static boolean allPrime(Attempt attempt) {
    return attempt.candidates().stream().allMatch(candidate -> candidate.isProbablePrime(20));
  }
}
