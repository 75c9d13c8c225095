package org.kegver.sibling.math;

import java.math.BigInteger;
import org.kegver.sibling.math.Arithmetic.Ring;

/**
 * Montgomery multiplication on limbs of 56 bits. It has no branch or index that depends on a value.
 *
 * <p>A limb is stored shifted left by 4. The high word of the product of two is then that product's
 * upper limb, and the low word, shifted right by 8, its lower one. The 8 spare bits let sums wait
 * for their carries. R exceeds 4N, so residues stay below 2N with no final subtraction.
 */
final class Limbs implements Ring<long[]> {
  private static final int BITS = 56;
  private static final int BYTES = 7;
  private static final int SHIFT = 4;
  private static final long MASK = (1L << BITS) - 1;

  /** Each row adds four limbs to each sum, and a sum of 256 limbs would overflow. */
  private static final int ROWS_PER_CARRY = 60;

  private final BigInteger modulus;
  private final int size;
  private final long[] modulusLimbs;
  private final long negatedInverse;

  Limbs(BigInteger modulus) {
    if (modulus.signum() <= 0 || !modulus.testBit(0)) {
      throw new IllegalArgumentException("the modulus must be odd and positive");
    }
    this.modulus = modulus;
    this.size = (modulus.bitLength() + 2 + BITS - 1) / BITS;
    this.modulusLimbs = split(modulus);
    // An odd number is its own inverse modulo 8, and each Newton step doubles the bits.
    long low = modulus.longValue();
    long inverse = low;
    for (int bits = 3; bits < Long.SIZE; bits *= 2) {
      inverse *= 2 - low * inverse;
    }
    this.negatedInverse = -inverse;
  }

  @Override
  public long[] enter(BigInteger value) {
    return split(value.shiftLeft(BITS * size).mod(modulus));
  }

  @Override
  public BigInteger leave(long[] residue) {
    long[] limbs = product(residue, split(BigInteger.ONE));
    byte[] bytes = new byte[BYTES * size];
    for (int i = 0; i < bytes.length; i++) {
      bytes[bytes.length - 1 - i] = (byte) (limbs[i / BYTES] >>> (SHIFT + 8 * (i % BYTES)));
    }
    return new BigInteger(1, bytes).mod(modulus);
  }

  @Override
  public long[] product(long[] a, long[] b) {
    long[] sums = new long[size];
    for (int i = 0; i < size; i++) {
      addRow(sums, a[i], b);
      if (i % ROWS_PER_CARRY == ROWS_PER_CARRY - 1) {
        carry(sums, 0);
      }
    }
    carry(sums, SHIFT);
    return sums;
  }

  @Override
  public void multiplyInto(long[] target, long[] factor) {
    System.arraycopy(product(target, factor), 0, target, 0, size);
  }

  @Override
  public long[] words(long[] residue) {
    return residue.clone();
  }

  @Override
  public void load(long[] target, long[] words) {
    System.arraycopy(words, 0, target, 0, size);
  }

  /** sums = (sums + x·b + q·N) / 2^56, for the q that makes it exact. */
  private void addRow(long[] sums, long x, long[] b) {
    long[] n = modulusLimbs;
    long low = sums[0] + ((x * b[0]) >>> 8);
    long q = ((low * negatedInverse) & MASK) << SHIFT;
    long high =
        ((low + ((q * n[0]) >>> 8)) >>> BITS)
            + Math.multiplyHigh(x, b[0])
            + Math.multiplyHigh(q, n[0]);
    for (int j = 1; j < n.length; j++) {
      long y = b[j];
      long m = n[j];
      sums[j - 1] = sums[j] + high + ((x * y) >>> 8) + ((q * m) >>> 8);
      high = Math.multiplyHigh(x, y) + Math.multiplyHigh(q, m);
    }
    sums[n.length - 1] = high;
  }

  /** Propagates the carries. The value is below 4N, so no carry leaves the top limb. */
  private static void carry(long[] sums, int shift) {
    long carry = 0;
    for (int j = 0; j < sums.length; j++) {
      carry += sums[j];
      sums[j] = (carry & MASK) << shift;
      carry >>>= BITS;
    }
  }

  private long[] split(BigInteger value) {
    byte[] bytes = value.toByteArray();
    long[] limbs = new long[size];
    for (int i = 0; i < bytes.length; i++) {
      limbs[i / BYTES] |= (bytes[bytes.length - 1 - i] & 0xffL) << (SHIFT + 8 * (i % BYTES));
    }
    return limbs;
  }
}
