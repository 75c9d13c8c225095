package org.kegver.sibling.math;

import java.math.BigInteger;
import java.security.SecureRandom;

/**
 * Random numbers that cancel out. No result depends on them, so they need not come from the
 * caller's generator, and a seeded run still repeats itself.
 */
final class TimingNoise {
  private static final SecureRandom RANDOM = new SecureRandom();

  private TimingNoise() {}

  /** A number that is a word longer than the modulus, and so nearly uniform modulo it. */
  static BigInteger beyond(BigInteger modulus) {
    return new BigInteger(modulus.bitLength() + Long.SIZE, RANDOM);
  }

  /** Such a number that is coprime to the modulus. */
  static BigInteger unit(BigInteger modulus) {
    BigInteger unit;
    do {
      unit = beyond(modulus);
    } while (!Arithmetic.java().gcd(unit, modulus).equals(BigInteger.ONE));
    return unit;
  }
}
