package org.kegver.sibling.math;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.kegver.sibling.math.Arithmetic.Ring;

/** Several public powers in one pass of squarings, each with a sliding window (Straus, Möller). */
final class Interleaving {
  private Interleaving() {}

  /** The exponents are not negative. */
  static <T> BigInteger product(Ring<T> ring, List<BigInteger> bases, List<BigInteger> exponents) {
    int length = exponents.stream().mapToInt(BigInteger::bitLength).max().orElse(0);
    // For each bit, the odd powers whose windows end there.
    List<List<T>> factors = Stream.<List<T>>generate(ArrayList::new).limit(length).toList();
    for (int i = 0; i < bases.size(); i++) {
      if (exponents.get(i).signum() > 0) {
        cutIntoWindows(ring, bases.get(i), exponents.get(i), factors);
      }
    }
    T result = ring.enter(BigInteger.ONE);
    for (int bit = length - 1; bit >= 0; bit--) {
      ring.multiplyInto(result, result);
      for (T factor : factors.get(bit)) {
        ring.multiplyInto(result, factor);
      }
    }
    return ring.leave(result);
  }

  private static <T> void cutIntoWindows(
      Ring<T> ring, BigInteger base, BigInteger exponent, List<List<T>> factors) {
    int width = width(exponent.bitLength());
    List<T> oddPowers = new ArrayList<>(List.of(ring.enter(base)));
    T square = ring.product(oddPowers.get(0), oddPowers.get(0));
    while (oddPowers.size() < 1 << (width - 1)) {
      oddPowers.add(ring.product(oddPowers.get(oddPowers.size() - 1), square));
    }
    int bit = 0;
    while (bit < exponent.bitLength()) {
      if (exponent.testBit(bit)) {
        int half = 0;
        for (int i = width - 1; i > 0; i--) {
          half = 2 * half + (exponent.testBit(bit + i) ? 1 : 0);
        }
        factors.get(bit).add(oddPowers.get(half));
        bit += width;
      } else {
        bit++;
      }
    }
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
