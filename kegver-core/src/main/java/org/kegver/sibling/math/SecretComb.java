package org.kegver.sibling.math;

import static java.math.BigInteger.ONE;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.kegver.sibling.math.Arithmetic.Ring;

/**
 * Lim and Lee's comb for secret powers of fixed bases. An exponent is cut into blocks of 5 rows of
 * 48 bits, and each block has a table of 32 entries. A power takes one product for 5 bits, and 48
 * squarings that it shares with the other bases. This class is thread-safe.
 *
 * <p>The steps depend only on the number of blocks of each exponent. Every look-up reads its whole
 * table, and a digit of 0 is multiplied in like any other. Each exponent is read with an offset
 * that makes it positive, and each entry holds a random factor. One last product cancels both.
 */
final class SecretComb<T> implements Arithmetic.SecretProducts {
  private static final int ROWS = 5;
  private static final int COLUMNS = 48;
  private static final int BLOCK_BITS = ROWS * COLUMNS;

  /**
   * Entry i is the random factor times the rows whose bits are set in i. The surplus is what the
   * comb gives for an exponent of 0 that ends with this block, and next is the next block's base.
   */
  private record Block<T>(List<long[]> entries, T surplus, T next) {}

  private final Arithmetic arithmetic;
  private final Ring<T> ring;
  private final BigInteger modulus;
  private final List<Tables> bases;
  private final long[] factor;

  /** What the random factor amounts to over all columns of one block. */
  private final T factorOfBlock;

  private final Map<List<Integer>, long[]> corrections = new ConcurrentHashMap<>();

  /** The ring is that of {@link SecretDigits#fillingWords} of the modulus. */
  SecretComb(Arithmetic arithmetic, Ring<T> ring, List<BigInteger> values, BigInteger modulus) {
    this.arithmetic = arithmetic;
    this.ring = ring;
    this.modulus = modulus;
    this.bases = values.stream().map(Tables::new).toList();
    T unit = ring.enter(TimingNoise.unit(modulus));
    this.factor = ring.words(unit);
    this.factorOfBlock = ring.enter(ONE);
    for (int column = 0; column < COLUMNS; column++) {
      ring.multiplyInto(factorOfBlock, factorOfBlock);
      ring.multiplyInto(factorOfBlock, unit);
    }
  }

  @Override
  public BigInteger product(List<BigInteger> exponents, List<Integer> sizes) {
    if (exponents.size() != bases.size() || sizes.size() != bases.size()) {
      throw new IllegalArgumentException("each base needs one exponent and one size");
    }
    List<Integer> counts = new ArrayList<>();
    for (int i = 0; i < bases.size(); i++) {
      int size = Math.max(sizes.get(i), exponents.get(i).bitLength());
      counts.add(size == 0 && exponents.get(i).signum() == 0 ? 0 : size / BLOCK_BITS + 1);
    }
    long[] correction = correction(counts);

    List<List<long[]>> tables = new ArrayList<>();
    List<int[]> digits = new ArrayList<>();
    for (int i = 0; i < bases.size(); i++) {
      int count = counts.get(i);
      if (count > 0) {
        SecretDigits bits = new SecretDigits(exponents.get(i), count * BLOCK_BITS);
        for (int block = 0; block < count; block++) {
          tables.add(bases.get(i).block(block).entries());
          digits.add(columns(bits, block));
        }
      }
    }

    T result = ring.enter(ONE);
    T entry = ring.enter(ONE);
    long[] words = new long[factor.length];
    for (int column = COLUMNS - 1; column >= 0; column--) {
      ring.multiplyInto(result, result);
      for (int i = 0; i < tables.size(); i++) {
        SecretDigits.select(tables.get(i), digits.get(i)[column], words);
        ring.load(entry, words);
        ring.multiplyInto(result, entry);
      }
    }
    // This also overwrites the last secret entry.
    ring.load(entry, correction);
    ring.multiplyInto(result, entry);
    return ring.leave(result).mod(modulus);
  }

  private static int[] columns(SecretDigits bits, int block) {
    int[] digits = new int[COLUMNS];
    for (int column = 0; column < COLUMNS; column++) {
      digits[column] = bits.digit(block * BLOCK_BITS + column, ROWS, COLUMNS);
    }
    return digits;
  }

  /** The inverse of all surpluses. The first call for these counts makes any missing tables. */
  private long[] correction(List<Integer> counts) {
    long[] known = corrections.get(counts);
    if (known != null) {
      return known;
    }
    T surplus = ring.enter(ONE);
    IntStream.range(0, bases.size())
        .parallel()
        .filter(i -> counts.get(i) > 0)
        .mapToObj(i -> bases.get(i).block(counts.get(i) - 1).surplus())
        .toList()
        .forEach(own -> ring.multiplyInto(surplus, own));
    long[] correction = ring.words(ring.enter(arithmetic.inverse(ring.leave(surplus), modulus)));
    corrections.put(counts, correction);
    return correction;
  }

  /** The blocks of one base, each made when an exponent first reaches it. */
  private final class Tables {
    private final BigInteger base;
    private final List<Block<T>> blocks = new ArrayList<>();

    Tables(BigInteger base) {
      this.base = base;
    }

    synchronized Block<T> block(int index) {
      while (blocks.size() <= index) {
        blocks.add(nextBlock());
      }
      return blocks.get(index);
    }

    private Block<T> nextBlock() {
      T scratch = ring.enter(ONE);
      T row =
          blocks.isEmpty()
              ? ring.enter(base)
              : ring.product(scratch, blocks.get(blocks.size() - 1).next());
      long[][] entries = new long[1 << ROWS][];
      entries[0] = factor;
      for (int i = 0; i < ROWS; i++) {
        for (int j = 0; j < 1 << i; j++) {
          ring.load(scratch, entries[j]);
          ring.multiplyInto(scratch, row);
          entries[(1 << i) + j] = ring.words(scratch);
        }
        // The last row stops at the block's top bit, which is the offset.
        for (int column = i == ROWS - 1 ? 1 : 0; column < COLUMNS; column++) {
          ring.multiplyInto(row, row);
        }
      }
      T next = ring.product(row, row);
      for (int block = 0; block <= blocks.size(); block++) {
        ring.multiplyInto(row, factorOfBlock);
      }
      return new Block<>(List.of(entries), row, next);
    }
  }
}
