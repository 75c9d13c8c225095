package org.kegver.protocols.internal.experimental;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.TWO;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.kegver.Seeded;
import org.kegver.protocols.internal.offload.Power;
import org.kegver.protocols.internal.sharedkey.run.Coins;

/** Records all that each server receives in a run, and tries the known ways to the key on it. */
class ServersViewTest {
  private static final String METHODS =
      "org.kegver.protocols.internal.experimental.Scripted#methods";
  private static final BigInteger E = BigInteger.valueOf(65537);

  @ParameterizedTest
  @MethodSource(METHODS)
  void noServerReceivesASecret(BlindingMethod method) {
    Coins coins = new Coins(Seeded.random("3"));
    List<Scripted> servers = Scripted.honest(method);
    Attempt key = new AidedSearch(method, servers, coins).run(tried -> {});
    for (Scripted server : servers) {
      assertThat(server.received).hasSizeGreaterThan(4).allMatch(power -> power.base().equals(TWO));
      assertThat(server.received).extracting(Power::modulus).contains(key.modulus());
      for (BigInteger p : key.candidates()) {
        for (Power power : server.received) {
          assertNoPartOf(p, power.exponent());
          assertNoPartOf(p, power.modulus());
          assertThat(power.exponent().mod(p)).isNotZero();
          assertThat(power.modulus().mod(p).signum() == 0)
              .as("only the public modulus is a multiple of the prime")
              .isEqualTo(power.modulus().equals(key.modulus()));
          assertThat(opens(power.exponent(), p)).isFalse();
        }
      }
    }
  }

  /** The control for the test above: the same attack does work for two servers together. */
  @ParameterizedTest
  @MethodSource(METHODS)
  void theSecretThatIsWithheldWouldOpenTheKey(BlindingMethod method) {
    List<Scripted> servers = Scripted.honest(method);
    Attempt key = new AidedSearch(method, servers, new Coins(Seeded.random("3"))).run(tried -> {});
    BigInteger p = key.candidates().get(0);
    BigInteger first = key.exponents().get(0).get(0);
    if (method.servers() == 2) {
      assertThat(opens(key.exponents().get(1).get(0).subtract(first), p)).isTrue();
      return;
    }
    BigInteger r = first.mod(p.shiftRight(1));
    assertThat(opens(first.subtract(r), p)).isTrue();
    assertThat(r.bitLength()).isBetween(240, 256);
    assertThat(first.divide(p.shiftRight(1)).bitLength()).isGreaterThan(p.bitLength() + 112);
  }

  @ParameterizedTest
  @MethodSource(METHODS)
  void attemptsShareNothing(BlindingMethod method) {
    Coins coins = new Coins(Seeded.random("4"));
    List<BigInteger> numbers = new ArrayList<>();
    for (Attempt attempt : Stream.generate(() -> method.draw(coins)).limit(200).toList()) {
      numbers.addAll(attempt.candidates());
      numbers.add(attempt.exponents().get(0).get(0));
      if (method instanceof BlindingMethod.Unbalanced) {
        numbers.add(attempt.modulus().divide(attempt.candidates().get(0)));
      }
    }
    // Neighbours in a sieve would share their high bits, and multiples of a stride their low ones.
    assertThat(numbers.stream().map(n -> n.shiftRight(n.bitLength() - 64))).doesNotHaveDuplicates();
    assertThat(numbers.stream().map(BigInteger::longValue)).doesNotHaveDuplicates();
  }

  @Test
  void aMaskIsLongerThanItsSecretAndDoesNotDependOnIt() {
    for (BlindingMethod method : List.of(Scripted.methods().get(0), Scripted.methods().get(3))) {
      Coins coins = new Coins(Seeded.random("5"));
      Attempt one = method.blind(method.draw(coins).candidates(), new Coins(Seeded.random("6")));
      Attempt other = method.blind(method.draw(coins).candidates(), new Coins(Seeded.random("6")));
      assertThat(one.exponents().get(0)).isEqualTo(other.exponents().get(0));
      BigInteger mask = one.exponents().get(0).get(0);
      BigInteger secret = one.exponents().get(1).get(0).subtract(mask);
      assertThat(mask.bitLength()).isGreaterThan(secret.bitLength() + 120);
      assertThat(one).hasToString("Attempt[secret]");
    }
  }

  /** Whether 2^(2x) − 1 has the prime as a factor, so that a gcd with the modulus shows it. */
  private static boolean opens(BigInteger x, BigInteger p) {
    return TWO.modPow(x.shiftLeft(1), p).equals(ONE);
  }

  /** No 64 bits of the prime or of its private exponent are in the number, at any offset. */
  private static void assertNoPartOf(BigInteger p, BigInteger number) {
    String bits = number.toString(2);
    for (BigInteger secret : List.of(p, E.modInverse(p.subtract(ONE)))) {
      String own = secret.toString(2);
      for (int at = 0; at + 64 <= own.length(); at += 32) {
        assertThat(bits).doesNotContain(own.substring(at, at + 64));
      }
    }
  }
}
