package org.kegver.sibling.math;

import java.math.BigInteger;

/**
 * Many reductions modulo one number, each by two products. {@link BigInteger} multiplies with the
 * processor's widest instructions, but divides in plain Java. The time depends on the values.
 */
public final class Barrett {
  /** Values may have this many bits more than a product of two residues. */
  private static final int SPARE_BITS = 32;

  private final BigInteger modulus;
  private final int bits;
  private final BigInteger reciprocal;

  public Barrett(BigInteger modulus) {
    this.modulus = modulus;
    this.bits = modulus.bitLength();
    this.reciprocal = Integers.powerOfTwo(2 * bits + SPARE_BITS).divide(modulus);
  }

  /** The same as {@link BigInteger#mod}. */
  public BigInteger reduce(BigInteger value) {
    if (value.bitLength() > 2 * bits + SPARE_BITS) {
      return value.mod(modulus);
    }
    // The quotient is off by at most 2.
    BigInteger quotient =
        value.shiftRight(bits - 1).multiply(reciprocal).shiftRight(bits + 1 + SPARE_BITS);
    BigInteger rest = value.subtract(quotient.multiply(modulus));
    while (rest.signum() < 0) {
      rest = rest.add(modulus);
    }
    while (rest.compareTo(modulus) >= 0) {
      rest = rest.subtract(modulus);
    }
    return rest;
  }

  public BigInteger multiply(BigInteger a, BigInteger b) {
    return reduce(a.multiply(b));
  }
}
