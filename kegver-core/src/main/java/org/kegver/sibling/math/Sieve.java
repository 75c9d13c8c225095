package org.kegver.sibling.math;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.BitSet;

/** Strikes multiples of small odd primes out of an arithmetic progression. */
public final class Sieve {
  private final int[] primes;

  /** A sieve of the odd primes below the bound. */
  public Sieve(int bound) {
    // Entry i stands for 2i + 1.
    boolean[] composite = new boolean[bound / 2];
    int[] found = new int[composite.length];
    int count = 0;
    for (int i = 1; i < composite.length; i++) {
      if (!composite[i]) {
        int p = 2 * i + 1;
        found[count++] = p;
        for (long multiple = (long) p * p / 2; multiple < composite.length; multiple += p) {
          composite[(int) multiple] = true;
        }
      }
    }
    primes = Arrays.copyOf(found, count);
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
    int next = 0;
    while (next < primes.length) {
      // One long division serves as many primes as have a product within a word of BigInteger.
      int from = next;
      long product = primes[next++];
      while (next < primes.length && product * primes[next] < 1L << Integer.SIZE) {
        product *= primes[next++];
      }
      long remainder = first.mod(BigInteger.valueOf(product)).longValue();
      for (int i = from; i < next; i++) {
        strike(struck, count, primes[i], remainder % primes[i], residues);
      }
    }
    return struck;
  }

  private static void strike(BitSet struck, int count, int prime, long remainder, int[] residues) {
    long half = (prime + 1L) / 2;
    long quarter = half * half % prime;
    for (int residue : residues) {
      for (long i = (residue + prime - remainder) * quarter % prime; i < count; i += prime) {
        struck.set((int) i);
      }
    }
  }
}
