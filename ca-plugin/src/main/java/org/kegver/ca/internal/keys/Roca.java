package org.kegver.ca.internal.keys;

import java.math.BigInteger;
import java.util.List;
import java.util.stream.IntStream;
import org.kegver.sibling.math.Arithmetic;

/**
 * Detects the ROCA flaw, CVE-2017-15361: an affected modulus is a power of 65537 modulo the product
 * of the primes up to 167. A good modulus matches with probability 2^−155. Testing each prime
 * separately would wrongly refuse one good key in 240 million.
 */
final class Roca {
  private static final BigInteger GENERATOR = BigInteger.valueOf(65537);

  /** The order of 65537 modulo that product, in powers of distinct primes. */
  private static final List<Integer> ORDER_FACTORS =
      List.of(16, 81, 25, 7, 11, 13, 17, 23, 29, 37, 41, 53, 83);

  static final BigInteger PRIMORIAL =
      product(
          IntStream.rangeClosed(2, 167)
              .filter(p -> IntStream.range(2, p).allMatch(divisor -> p % divisor != 0)));

  static final BigInteger ORDER = product(ORDER_FACTORS.stream().mapToInt(Integer::intValue));

  private Roca() {}

  /** Pohlig-Hellman: a logarithm exists if it does in the subgroup of each factor of the order. */
  static boolean matches(BigInteger n) {
    BigInteger residue = n.mod(PRIMORIAL);
    return power(residue, ORDER).equals(BigInteger.ONE)
        && ORDER_FACTORS.stream().allMatch(factor -> hasLogarithm(residue, factor));
  }

  private static boolean hasLogarithm(BigInteger residue, int factor) {
    BigInteger cofactor = ORDER.divide(BigInteger.valueOf(factor));
    BigInteger generator = power(GENERATOR, cofactor);
    BigInteger target = power(residue, cofactor);
    return IntStream.range(0, factor)
        .anyMatch(exponent -> power(generator, BigInteger.valueOf(exponent)).equals(target));
  }

  private static BigInteger power(BigInteger base, BigInteger exponent) {
    return Arithmetic.current().publicPower(base, exponent, PRIMORIAL);
  }

  private static BigInteger product(IntStream factors) {
    return factors.mapToObj(BigInteger::valueOf).reduce(BigInteger.ONE, BigInteger::multiply);
  }
}
