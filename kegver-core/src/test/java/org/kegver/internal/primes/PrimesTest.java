package org.kegver.internal.primes;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.TWO;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.util.BitSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.kegver.Seeded;
import org.kegver.sibling.math.Sieve;

class PrimesTest {
  private static final BigInteger EXPONENT = BigInteger.valueOf(65537);

  /** The bounds lie around 11², where a sieve is most likely to be off by one. */
  @ParameterizedTest
  @ValueSource(ints = {4, 120, 121, 122})
  void sieveStrikesWhatTrialDivisionDoes(int bound) {
    long first = (1L << 50) + 3;
    int[] primes =
        IntStream.range(3, bound).filter(p -> BigInteger.valueOf(p).isProbablePrime(32)).toArray();
    BitSet composite = new Sieve(bound).strike(BigInteger.valueOf(first), 2000, 0);
    BitSet unsafe = new Sieve(bound).strike(BigInteger.valueOf(first), 2000, 0, 1);

    for (int i = 0; i < 2000; i++) {
      long candidate = first + 4L * i;
      assertThat(composite.get(i))
          .isEqualTo(IntStream.of(primes).anyMatch(p -> candidate % p == 0));
      assertThat(unsafe.get(i))
          .isEqualTo(
              composite.get(i) || IntStream.of(primes).anyMatch(p -> candidate / 2 % p == 0));
    }
  }

  @Test
  void windowHoldsItsFirstAndItsLastStepAndNoMore() {
    BigInteger prime = TWO.pow(127).subtract(ONE);
    BigInteger earlier = prime.subtract(BigInteger.valueOf(4 * 5));

    assertThat(PrimeSearch.leastStep(prime, 0, EXPONENT)).hasValue(0);
    assertThat(PrimeSearch.leastStep(earlier, 5, EXPONENT)).hasValue(5);
    assertThat(PrimeSearch.leastStep(earlier, 4, EXPONENT)).isEmpty();
    assertThat(PrimeSearch.leastSteps(List.of(earlier, prime), 5000, EXPONENT))
        .containsExactly(OptionalInt.of(5), OptionalInt.of(0));
  }

  @Test
  void primeThatIsOneModuloTheExponentIsPassedOver() {
    BigInteger prime = BigInteger.valueOf(14 * 65537 + 1);

    assertThat(prime.isProbablePrime(64)).isTrue();
    assertThat(PrimeSearch.leastStep(prime, 0, EXPONENT)).isEmpty();
  }

  @Test
  void safePrimesAreSafeFarApartAndOfFullSize() {
    List<BigInteger> pair =
        SafePrimes.findPair(256, Seeded.random("safe primes"), (tested, found) -> {});

    assertThat(pair)
        .hasSize(2)
        .allMatch(
            p ->
                p.bitLength() == 256
                    && p.isProbablePrime(64)
                    && p.shiftRight(1).isProbablePrime(64));
    assertThat(pair.get(0).multiply(pair.get(1)).bitLength()).isEqualTo(512);
    assertThat(pair.get(0).subtract(pair.get(1)).bitLength()).isGreaterThan(156);
  }
}
