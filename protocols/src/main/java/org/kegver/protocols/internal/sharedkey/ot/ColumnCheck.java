package org.kegver.protocols.internal.sharedkey.ot;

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

  private static final int DEGREE = 128;

  /** x^128 = x^7 + x^2 + x + 1. */
  private static final long REDUCTION = 0x87;

  private ColumnCheck() {}

  /**
   * L of several columns at once. Each block, and the result, has all their low words and then all
   * their high ones. Its steps depend only on χ, which is public.
   */
  static long[] hash(long[][] blocks, Bytes seed) {
    int last = blocks.length - 1;
    byte[] stream = new byte[2 * Long.BYTES * last];
    new Keystream(seed).fill(stream);
    long[] chi = Tiles.toWords(Bytes.of(stream));

    // Java has no carry-less product, so first sum the blocks whose χ has each power of x.
    long[][] byPower = new long[DEGREE][blocks[last].length];
    for (int i = 0; i < 2 * last; i++) {
      addWhereSet(chi[i], i % 2 * Long.SIZE, blocks[i / 2], byPower);
    }
    long[] sum = new long[blocks[last].length];
    for (int power = DEGREE - 1; power >= 0; power--) {
      timesX(sum);
      Tiles.xor(sum, byPower[power]);
    }
    Tiles.xor(sum, blocks[last]);
    return sum;
  }

  private static void addWhereSet(long bits, int firstPower, long[] block, long[][] byPower) {
    for (long left = bits; left != 0; left &= left - 1) {
      Tiles.xor(byPower[firstPower + Long.numberOfTrailingZeros(left)], block);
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
