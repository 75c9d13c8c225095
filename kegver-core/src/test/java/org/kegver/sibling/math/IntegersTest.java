package org.kegver.sibling.math;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.TWO;
import static java.math.BigInteger.ZERO;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IntegersTest {
  @Test
  void isqrtIsExactAroundSquaresOfEverySize() {
    Random random = new Random(1);
    for (int bits = 1; bits < 2400; bits += 1 + bits / 100) {
      for (BigInteger root :
          List.of(
              TWO.pow(bits),
              TWO.pow(bits).subtract(ONE),
              new BigInteger(bits, random).setBit(bits))) {
        BigInteger square = root.multiply(root);

        assertThat(Integers.isqrt(square.subtract(ONE))).isEqualTo(root.subtract(ONE));
        assertThat(Integers.isqrt(square.add(root.shiftLeft(1)))).isEqualTo(root);
        assertThat(Integers.exactRoot(square)).contains(root);
        assertThat(Integers.exactRoot(square.add(ONE))).isEmpty();
      }
    }
  }

  @Test
  void barrettReducesValuesOfEverySignAndLength() {
    Random random = new Random(3);
    for (int bits = 1; bits < 200; bits += 3) {
      BigInteger least = TWO.pow(bits - 1);
      for (BigInteger modulus :
          List.of(least, TWO.pow(bits).subtract(ONE), new BigInteger(bits, random).or(least))) {
        Barrett barrett = new Barrett(modulus);
        for (int length = 0; length < 2 * bits + 40; length++) {
          BigInteger value = new BigInteger(length, random);
          assertThat(List.of(value, value.negate(), value.subtract(value.mod(modulus))))
              .allMatch(x -> barrett.reduce(x).equals(x.mod(modulus)));
        }
      }
    }
  }

  @Test
  void jacobiIsTheProductOfEulersCriterionOverThePrimeFactors() {
    for (int n = 1; n < 150; n += 2) {
      for (int a = -n; a <= 2 * n; a++) {
        int expected = 1;
        int rest = n;
        for (int p = 3; rest > 1; p += 2) {
          while (rest % p == 0) {
            expected *= euler(BigInteger.valueOf(a), BigInteger.valueOf(p));
            rest /= p;
          }
        }
        assertThat(Integers.jacobi(BigInteger.valueOf(a), BigInteger.valueOf(n)))
            .isEqualTo(expected);
      }
    }
  }

  @Test
  void jacobiOfLargeNumbers() {
    Random random = new Random(2);
    BigInteger p = BigInteger.probablePrime(300, random);
    BigInteger q = BigInteger.probablePrime(200, random);
    for (int i = 0; i < 100; i++) {
      BigInteger a = new BigInteger(600, random);

      assertThat(Integers.jacobi(a, p.multiply(q))).isEqualTo(euler(a, p) * euler(a, q));
    }
  }

  /** The cofactors of Euclid's algorithm are the best approximations, so a search finds them. */
  @ParameterizedTest
  @ValueSource(ints = {21, 437, 1021, 4757})
  void shortCofactorIsTheLeastMultiplierThatGivesAShortResidue(int n) {
    int limit = (int) Math.sqrt(n);
    for (int s = 0; s < n - limit; s++) {
      int a = 1;
      while (Math.min(a * s % n, n - a * s % n) > limit) {
        a++;
      }
      assertThat(
              Euclid.shortCofactor(
                  BigInteger.valueOf(n), BigInteger.valueOf(s), BigInteger.valueOf(limit)))
          .isEqualTo(a)
          .isLessThanOrEqualTo(BigInteger.valueOf(limit));
    }
  }

  @Test
  void productOfPowersTakesNegativeExponents() {
    List<BigInteger> bases = List.of(TWO, BigInteger.TEN, BigInteger.valueOf(7));
    List<BigInteger> exponents = List.of(BigInteger.TEN, ONE.negate(), ZERO);
    BigInteger modulus = BigInteger.valueOf(101);

    // 62·10 and 2^10 are both 14 mod 101.
    assertThat(Arithmetic.current().productOfSecretPowers(bases, exponents, modulus)).isEqualTo(62);
  }

  private static int euler(BigInteger a, BigInteger p) {
    BigInteger power = a.modPow(p.shiftRight(1), p);
    return power.compareTo(ONE) <= 0 ? power.intValue() : -1;
  }
}
