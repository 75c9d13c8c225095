package org.kegver.internal.math;

import java.math.BigInteger;
import java.util.List;

/**
 * Arithmetic on the JDK's {@link BigInteger}. None of it runs in constant time, not even on secret
 * exponents; docs/security.md says what that exposes.
 */
final class JavaArithmetic implements Arithmetic {
  static final JavaArithmetic INSTANCE = new JavaArithmetic();

  /** At our sizes the JDK then runs Miller-Rabin rounds and a Lucas test. */
  private static final int CERTAINTY = 128;

  private JavaArithmetic() {}

  @Override
  public BigInteger productOfPublicPowers(
      List<BigInteger> bases, List<BigInteger> exponents, BigInteger modulus) {
    if (bases.size() != exponents.size()) {
      throw new IllegalArgumentException("each base needs one exponent");
    }
    // Negative powers are collected apart, so that they share one inversion.
    BigInteger above = BigInteger.ONE;
    BigInteger below = BigInteger.ONE;
    for (int i = 0; i < bases.size(); i++) {
      BigInteger exponent = exponents.get(i);
      BigInteger power = bases.get(i).modPow(exponent.abs(), modulus);
      if (exponent.signum() < 0) {
        below = multiply(below, power, modulus);
      } else {
        above = multiply(above, power, modulus);
      }
    }
    return below.equals(BigInteger.ONE) ? above : multiply(above, inverse(below, modulus), modulus);
  }

  @Override
  public BigInteger productOfSecretPowers(
      List<BigInteger> bases, List<BigInteger> exponents, BigInteger modulus) {
    return productOfPublicPowers(bases, exponents, modulus);
  }

  @Override
  public BigInteger multiply(BigInteger a, BigInteger b, BigInteger modulus) {
    return a.multiply(b).mod(modulus);
  }

  @Override
  public BigInteger inverse(BigInteger value, BigInteger modulus) {
    return value.modInverse(modulus);
  }

  @Override
  public BigInteger gcd(BigInteger a, BigInteger b) {
    return a.gcd(b);
  }

  @Override
  public boolean isProbablePrime(BigInteger candidate) {
    return candidate.isProbablePrime(CERTAINTY);
  }
}
