package org.kegver.sibling.math;

import java.math.BigInteger;

/**
 * The Jacobi symbol from the quotients of Euclid's algorithm, by Schönhage's rules. They need only
 * the pair's two lowest bits, so Lehmer's steps on leading words can drive them.
 */
final class Jacobi {
  private long larger;
  private long smaller;

  /** Whether {@code larger} is the denominator of the Jacobi symbol, which is always odd. */
  private boolean largerIsBelow = true;

  private long flips;

  private Jacobi(long larger, long smaller) {
    this.larger = larger;
    this.smaller = smaller;
  }

  /** For a value in [0, modulus) and an odd modulus. */
  static int symbol(BigInteger value, BigInteger modulus) {
    Jacobi state = new Jacobi(modulus.longValue(), value.longValue());
    if (!Euclid.gcd(modulus, value, state::reduce).equals(BigInteger.ONE)) {
      return 0;
    }
    return (state.flips & 1) == 0 ? 1 : -1;
  }

  /** Tracks one Euclidean step: larger becomes larger − quotient·smaller, then the two swap. */
  private void reduce(long quotient) {
    if (largerIsBelow && (smaller & 1) == 1) {
      // Quadratic reciprocity.
      flips += (larger & smaller) >> 1;
      largerIsBelow = false;
    } else if (largerIsBelow && (smaller & 3) == 2) {
      // For a numerator that is 2 mod 4, the symbol's period is four times the numerator.
      flips += quotient * (larger >> 1) + (quotient >> 1);
    }
    long rest = larger - quotient * smaller;
    larger = smaller;
    smaller = rest;
    largerIsBelow = !largerIsBelow;
  }
}
