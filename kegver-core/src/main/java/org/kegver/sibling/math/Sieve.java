package org.kegver.sibling.math;

import java.math.BigInteger;
import java.util.BitSet;
import java.util.stream.IntStream;

/** Strikes multiples of small odd primes out of an arithmetic progression. */
public final class Sieve {
  private final int[] primes;

  /** A sieve of the odd primes below the bound. */
  public Sieve(int bound) {
    BitSet composite = new BitSet(bound);
    for (int p = 3; p <= bound / p; p += 2) {
      if (!composite.get(p)) {
        for (int multiple = p * p; multiple < bound; multiple += 2 * p) {
          composite.set(multiple);
        }
      }
    }
    primes =
        IntStream.iterate(3, p -> p < bound, p -> p + 2).filter(p -> !composite.get(p)).toArray();
  }

  /** The sieve's primes, in ascending order. */
  public int[] primes() {
    return primes.clone();
  }

  /**
   * Marks each i below the count for which first + 4i is one of the residues modulo a prime of the
   * sieve. Residue 0 finds composites; residue 1 finds those p whose (p − 1)/2 is composite.
   */
  public BitSet strike(BigInteger first, int count, int... residues) {
    BitSet struck = new BitSet(count);
    for (int prime : primes) {
      long remainder = first.mod(BigInteger.valueOf(prime)).longValue();
      long half = (prime + 1L) / 2;
      long quarter = half * half % prime;
      for (int residue : residues) {
        for (long i = (residue + prime - remainder) * quarter % prime; i < count; i += prime) {
          struck.set((int) i);
        }
      }
    }
    return struck;
  }
}
