package org.kegver.internal.math;

import java.math.BigInteger;
import java.util.List;

/**
 * All modular arithmetic that costs time. Calls on public and on secret exponents are separate, so
 * that a back end can be fast on the first kind and careful on the second.
 */
public interface Arithmetic {
  /** The back end in use. */
  static Arithmetic current() {
    return JavaArithmetic.INSTANCE;
  }

  /** The product of basesᵢ^exponentsᵢ. Its time depends on the exponents, which may be negative. */
  BigInteger productOfPublicPowers(
      List<BigInteger> bases, List<BigInteger> exponents, BigInteger modulus);

  /** The product of basesᵢ^exponentsᵢ for secret exponents, which may be negative. */
  BigInteger productOfSecretPowers(
      List<BigInteger> bases, List<BigInteger> exponents, BigInteger modulus);

  /** One power, where the exponent or the modulus is secret. */
  default BigInteger secretPower(BigInteger base, BigInteger exponent, BigInteger modulus) {
    return productOfSecretPowers(List.of(base), List.of(exponent), modulus);
  }

  BigInteger multiply(BigInteger a, BigInteger b, BigInteger modulus);

  /** The inverse of a value that is coprime to the modulus. */
  BigInteger inverse(BigInteger value, BigInteger modulus);

  BigInteger gcd(BigInteger a, BigInteger b);

  /** Whether a randomly chosen candidate is prime. */
  boolean isProbablePrime(BigInteger candidate);

  /** Whether the product of the values is coprime to the modulus. */
  default boolean allCoprime(List<BigInteger> values, BigInteger modulus) {
    BigInteger product = BigInteger.ONE;
    for (BigInteger value : values) {
      product = multiply(product, value, modulus);
    }
    return gcd(product, modulus).equals(BigInteger.ONE);
  }
}
