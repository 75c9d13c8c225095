package org.kegver.protocols.internal.sharedkey.ot;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** One pad for each transfer of a batch, as a random residue. Read the pads in one way only. */
public final class Pads {
  private static final int SPARE_BITS = 128;
  private static final long LIMB = 0xffffffffL;

  private final RowHash hash;
  private final long[][] rows;
  private final long[] offset;
  private final long firstNumber;
  private final int count;

  Pads(RowHash hash, long[][] rows, long[] offset, long firstNumber, int count) {
    this.hash = hash;
    this.rows = rows;
    this.offset = offset;
    this.firstNumber = firstNumber;
    this.count = count;
  }

  /** Each pad below a modulus of its own, which has at most 16 bits. */
  public int[] below(int[] moduli) {
    int[] pads = new int[count];
    long[] first = new long[Tiles.WORDS];
    long[] second = new long[Tiles.WORDS];
    for (int start = 0; start < count; start += Tiles.SIDE) {
      hash.load(rows[start / Tiles.SIDE], offset);
      hash.block(firstNumber + start, 0, first);
      hash.block(firstNumber + start, 1, second);
      scale(first, second, moduli, pads, start);
    }
    return pads;
  }

  /** ⌊r·m/2^160⌋ for a 160-bit r. This is as uniform as r mod m, and needs no division. */
  private static void scale(long[] first, long[] second, int[] moduli, int[] pads, int start) {
    int length = Math.min(Tiles.SIDE, pads.length - start);
    for (int row = 0; row < length; row++) {
      long m = moduli[start + row];
      long carry = carry(first[2 * row + 1], m, carry(first[2 * row], m, 0));
      pads[start + row] = (int) (((second[2 * row] & LIMB) * m + carry) >>> Integer.SIZE);
    }
  }

  private static long carry(long word, long m, long carry) {
    long middle = ((word & LIMB) * m + carry) >>> Integer.SIZE;
    return ((word >>> Integer.SIZE) * m + middle) >>> Integer.SIZE;
  }

  /** Every pad below one modulus of any size. */
  public List<BigInteger> below(BigInteger modulus) {
    long[][] blocks = new long[Tiles.count(modulus.bitLength() + SPARE_BITS)][Tiles.WORDS];
    List<BigInteger> pads = new ArrayList<>();
    for (int start = 0; start < count; start += Tiles.SIDE) {
      hash.load(rows[start / Tiles.SIDE], offset);
      for (int block = 0; block < blocks.length; block++) {
        hash.block(firstNumber + start, block, blocks[block]);
      }
      for (int row = 0; row < Math.min(Tiles.SIDE, count - start); row++) {
        ByteBuffer pad = ByteBuffer.allocate(blocks.length * 2 * Long.BYTES);
        for (long[] block : blocks) {
          pad.putLong(block[2 * row]).putLong(block[2 * row + 1]);
        }
        pads.add(new BigInteger(1, pad.array()).mod(modulus));
      }
    }
    return pads;
  }
}
