package org.kegver.sibling.math;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;

/**
 * Reads a secret exponent, and looks up its digits, with no branch or index that depends on it.
 *
 * <p>OpenSSL multiplies by another path if an operand's top word is 0. {@link #fillingWords} and
 * {@link SecretComb}'s random factor make that as good as impossible, even if an attacker chose
 * modulus and bases.
 */
final class SecretDigits {
  private final byte[] bigEndian;

  /** The bits of exponent + 2^(span − 1), for an exponent of either sign that is shorter. */
  SecretDigits(BigInteger exponent, int span) {
    // A further bit above the span gives every sum the same length.
    this.bigEndian = BigInteger.valueOf(3).shiftLeft(span - 1).add(exponent).toByteArray();
  }

  /** Gathers that many bits, which lie a stride apart, lowest first. */
  int digit(int lowest, int count, int stride) {
    int digit = 0;
    for (int i = 0; i < count; i++) {
      int bit = lowest + i * stride;
      digit |= ((bigEndian[bigEndian.length - 1 - (bit >> 3)] >> (bit & 7)) & 1) << i;
    }
    return digit;
  }

  /**
   * Copies one entry by reading all, so that the cache does not reveal the index. The number of
   * entries is a multiple of 4.
   */
  static void select(List<long[]> table, int secretIndex, long[] chosen) {
    Arrays.fill(chosen, 0);
    for (int i = 0; i < table.size(); i += 4) {
      long[] a = table.get(i);
      long[] b = table.get(i + 1);
      long[] c = table.get(i + 2);
      long[] d = table.get(i + 3);
      long ifA = mask(i, secretIndex);
      long ifB = mask(i + 1, secretIndex);
      long ifC = mask(i + 2, secretIndex);
      long ifD = mask(i + 3, secretIndex);
      for (int j = 0; j < chosen.length; j++) {
        chosen[j] |= (a[j] & ifA) | (b[j] & ifB) | (c[j] & ifC) | (d[j] & ifD);
      }
    }
  }

  /** All ones if the two are equal, and otherwise 0. */
  private static long mask(int index, int secretIndex) {
    return ((long) (index ^ secretIndex) - 1) >> 63;
  }

  /** An odd multiple of the modulus that has as many words, and at least 63 bits in the top one. */
  static BigInteger fillingWords(BigInteger modulus) {
    int spare = -modulus.bitLength() & (Long.SIZE - 1);
    return spare < 2 ? modulus : modulus.shiftLeft(spare - 1).add(modulus);
  }
}
