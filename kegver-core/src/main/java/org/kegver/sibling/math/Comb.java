package org.kegver.sibling.math;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.kegver.sibling.math.Arithmetic.Ring;

/**
 * Lim and Lee's tables for the public powers of one base. An exponent is cut into blocks of 9 rows
 * of 32 bits, and each block has a table of the 511 products of its rows' bases. A power then takes
 * one product for 9 bits, and 32 squarings that it shares with other bases. Tables are made when an
 * exponent first reaches them.
 */
final class Comb<T> {
  static final int COLUMNS = 32;

  private static final int ROWS = 9;
  private static final int BLOCK_BITS = ROWS * COLUMNS;

  /**
   * Entry i − 1 is the product of the rows whose bits are set in i; next is the next block's base.
   */
  private record Block<T>(List<T> entries, T next) {}

  final BigInteger base;
  final AtomicLong uses = new AtomicLong();
  private final Ring<T> ring;
  private final Map<Integer, T> corrections = new ConcurrentHashMap<>();
  private volatile List<Block<T>> blocks = List.of();

  Comb(Ring<T> ring, BigInteger base) {
    this.ring = ring;
    this.base = base;
  }

  /** How many bits of an exponent's two's complement the columns cover. */
  private static int span(BigInteger exponent) {
    return (exponent.bitLength() + BLOCK_BITS - 1) / BLOCK_BITS * BLOCK_BITS;
  }

  /** The comb reads a negative exponent as 2^span too large, and this factor cancels that. */
  T correction(BigInteger exponent, Arithmetic arithmetic, BigInteger modulus) {
    return corrections.computeIfAbsent(
        span(exponent) / BLOCK_BITS,
        count -> {
          BigInteger beyond = ring.leave(blocks(count).get(count - 1).next());
          return ring.enter(arithmetic.inverse(beyond, modulus));
        });
  }

  /** Multiplies in this column's share of the power. The caller squares between columns. */
  void multiplyColumn(T result, BigInteger exponent, int column) {
    int count = span(exponent) / BLOCK_BITS;
    List<Block<T>> tables = blocks(count);
    for (int block = 0; block < count; block++) {
      int index = 0;
      for (int row = ROWS - 1; row >= 0; row--) {
        index = 2 * index + (exponent.testBit(block * BLOCK_BITS + row * COLUMNS + column) ? 1 : 0);
      }
      if (index != 0) {
        ring.multiplyInto(result, tables.get(block).entries().get(index - 1));
      }
    }
  }

  private List<Block<T>> blocks(int count) {
    List<Block<T>> made = blocks;
    return made.size() >= count ? made : grow(count);
  }

  private synchronized List<Block<T>> grow(int count) {
    List<Block<T>> made = new ArrayList<>(blocks);
    while (made.size() < count) {
      made.add(block(made.isEmpty() ? ring.enter(base) : made.get(made.size() - 1).next()));
    }
    blocks = List.copyOf(made);
    return made;
  }

  private Block<T> block(T firstRow) {
    List<T> entries = new ArrayList<>();
    T row = firstRow;
    for (int i = 0; i < ROWS; i++) {
      int earlier = entries.size();
      entries.add(row);
      for (int j = 0; j < earlier; j++) {
        entries.add(ring.product(entries.get(j), row));
      }
      row = ring.product(row, row);
      for (int column = 1; column < COLUMNS; column++) {
        ring.multiplyInto(row, row);
      }
    }
    return new Block<>(List.copyOf(entries), row);
  }
}
