package org.kegver.protocols.internal.sharedkey.ot;

import java.util.Arrays;
import org.kegver.protocols.internal.sharedkey.run.Keystream;
import org.kegver.sibling.base.Bytes;

/**
 * The hash of the consistency check: for a column cut into blocks of 128 bits, L = the last block +
 * Σχᵢ·blockᵢ in GF(2^128). It is linear, so it carries the relation between the parties' columns;
 * the last block is random and never used otherwise, so it hides the choices.
 *
 * <p>This is the check by columns of the revised paper of Keller, Orsini and Scholl (ePrint
 * 2015/546), after Roy's SoftSpokenOT. Their first one, by rows, rests on a false lemma.
 */
final class ColumnCheck {
  static final String SEED_STEP = "challenge to the transfers";
  static final String ANSWER_STEP = "check of the transfers";

  private static final int CHI_BYTES = 16;

  /** x^128 = x^7 + x^2 + x + 1. */
  private static final long REDUCTION = 0x87;

  private ColumnCheck() {}

  /**
   * L of several columns at once. Each block, and the result, has all their low words and then all
   * their high ones. Its steps depend only on χ, which is public.
   */
  static long[] hash(long[][] blocks, Bytes seed) {
    int last = blocks.length - 1;
    byte[] chi = new byte[CHI_BYTES * last];
    new Keystream(seed).fill(chi);
    long[] sum = new long[blocks[last].length];
    // Java has no carry-less product. So this is Horner's rule over the bytes of χ, and the blocks
    // that have the same byte are summed first, as in Pippenger's method.
    long[][] byValue = new long[1 << Byte.SIZE][sum.length];
    for (int place = CHI_BYTES - 1; place >= 0; place--) {
      for (int i = 0; i < last; i++) {
        Tiles.xor(byValue[chi[CHI_BYTES * i + place] & 0xff], blocks[i]);
      }
      shiftIn(sum, byValue);
    }
    Tiles.xor(sum, blocks[last]);
    return sum;
  }

  /**
   * Sets the sum to sum·x^8 + Σv·byValue[v], and clears every entry but that for 0, which is never
   * read.
   */
  private static void shiftIn(long[] sum, long[][] byValue) {
    for (int bit = byValue.length / 2; bit > 0; bit /= 2) {
      timesX(sum);
      for (int rest = 0; rest < bit; rest++) {
        Tiles.xor(sum, byValue[bit + rest]);
        Tiles.xor(byValue[rest], byValue[bit + rest]);
        Arrays.fill(byValue[bit + rest], 0);
      }
    }
  }

  private static void timesX(long[] elements) {
    int width = elements.length / 2;
    for (int j = 0; j < width; j++) {
      long overflow = elements[width + j] >> (Long.SIZE - 1);
      elements[width + j] = elements[width + j] << 1 | elements[j] >>> (Long.SIZE - 1);
      elements[j] = elements[j] << 1 ^ (overflow & REDUCTION);
    }
  }
}
