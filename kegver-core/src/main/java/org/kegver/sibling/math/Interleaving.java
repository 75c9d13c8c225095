package org.kegver.sibling.math;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import org.kegver.sibling.math.Arithmetic.Ring;

/** Several public powers in one pass of squarings, each with a sliding window (Straus, Möller). */
final class Interleaving<T> {
  private final Ring<T> ring;

  /** For each number of squarings, the factors that are to be squared that often. */
  private final List<List<T>> factors = new ArrayList<>();

  Interleaving(Ring<T> ring) {
    this.ring = ring;
  }

  /** The odd powers of a residue, for the windows of this width. */
  static <T> List<T> oddPowers(Ring<T> ring, T base, int width) {
    List<T> powers = new ArrayList<>(List.of(base));
    T square = width > 1 ? ring.product(base, base) : base;
    while (powers.size() < 1 << (width - 1)) {
      powers.add(ring.product(powers.get(powers.size() - 1), square));
    }
    return powers;
  }

  /** Adds a power whose exponent is not negative, and makes its one table. */
  void addPower(BigInteger base, BigInteger exponent) {
    if (exponent.signum() > 0) {
      int width = width(exponent.bitLength());
      List<T> table = oddPowers(ring, ring.enter(base), width);
      addPower(List.of(table), exponent.bitLength(), width, exponent);
    }
  }

  /** Adds a power from tables, of which number i has the odd powers of base^(2^(i·stride)). */
  void addPower(List<List<T>> tables, int stride, int width, BigInteger exponent) {
    int length = exponent.bitLength();
    int bit = 0;
    while (bit < length) {
      if (exponent.testBit(bit)) {
        int half = 0;
        for (int i = width - 1; i > 0; i--) {
          half = 2 * half + (exponent.testBit(bit + i) ? 1 : 0);
        }
        addFactor(tables.get(bit / stride).get(half), bit % stride);
        bit += width;
      } else {
        bit++;
      }
    }
  }

  void addFactor(T factor, int squarings) {
    while (factors.size() <= squarings) {
      factors.add(new ArrayList<>());
    }
    factors.get(squarings).add(factor);
  }

  BigInteger value() {
    T result = ring.enter(BigInteger.ONE);
    for (int bit = factors.size() - 1; bit >= 0; bit--) {
      ring.multiplyInto(result, result);
      for (T factor : factors.get(bit)) {
        ring.multiplyInto(result, factor);
      }
    }
    return ring.leave(result);
  }

  /** The width w with the fewest products: 2^(w−1) for the table, and bits/(w + 1) after it. */
  private static int width(int bits) {
    int width = 1;
    while ((1 << (width - 1)) * (width + 1) * (width + 2) < bits) {
      width++;
    }
    return width;
  }
}
