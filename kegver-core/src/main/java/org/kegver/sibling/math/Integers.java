package org.kegver.sibling.math;

import static java.math.BigInteger.ONE;

import java.math.BigInteger;
import java.util.Optional;
import org.bouncycastle.util.BigIntegers;
import org.kegver.sibling.base.Bytes;

/** Number theory over the integers. All of it takes time that depends on its input. */
public final class Integers {
  private Integers() {}

  public static BigInteger powerOfTwo(int exponent) {
    return ONE.shiftLeft(exponent);
  }

  public static boolean isBelow(BigInteger value, BigInteger bound) {
    return value.signum() >= 0 && value.compareTo(bound) < 0;
  }

  public static BigInteger unsigned(Bytes bigEndian) {
    return new BigInteger(1, bigEndian.toArray());
  }

  /** The value as exactly that many big-endian bytes. */
  public static Bytes toUnsigned(BigInteger value, int length) {
    return Bytes.of(BigIntegers.asUnsignedByteArray(length, value));
  }

  /**
   * The square root, rounded down. Each Newton step doubles the precision, where {@link
   * BigInteger#sqrt} runs every step at full length.
   */
  public static BigInteger isqrt(BigInteger value) {
    if (value.bitLength() < Long.SIZE) {
      return value.sqrt();
    }
    // The root of the top half is good to a quarter of the bits, so one step errs by at most 1.
    int shift = (value.bitLength() - 1) / 4 - 1;
    BigInteger estimate = isqrt(value.shiftRight(2 * shift)).add(ONE).shiftLeft(shift);
    BigInteger root = estimate.add(value.divide(estimate)).shiftRight(1);
    return root.multiply(root).compareTo(value) > 0 ? root.subtract(ONE) : root;
  }

  /** The root of a perfect square; empty for any other value that is not negative. */
  public static Optional<BigInteger> exactRoot(BigInteger value) {
    BigInteger root = isqrt(value);
    return root.multiply(root).equals(value) ? Optional.of(root) : Optional.empty();
  }

  /** The Jacobi symbol of a value over an odd positive modulus. */
  public static int jacobi(BigInteger value, BigInteger modulus) {
    return Jacobi.symbol(value.mod(modulus), modulus);
  }
}
