package org.kegver.protocols.internal.sharedkey.keygen;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.kegver.sibling.math.Sieve;

/**
 * Looks for small factors (Malkin, Wu and Boneh, section 4.3). It stops early only at a factor.
 *
 * <p>It computes in doubles, which the JIT compiler turns into vector instructions that try several
 * primes at once. Every value is an integer below 2^53, so the remainders are exact.
 */
public final class TrialDivision {
  /** Three products of a digit and a residue, and two smaller terms, must stay below 2^53. */
  private static final int MAX_BOUND = 1 << 21;

  private static final int DIGIT_BITS = 29;
  private static final int DIGITS_AT_ONCE = 4;
  private static final int PRIMES_AT_ONCE = 256;

  /** Doubles of this size have no fraction, so adding it rounds to an integer. */
  private static final double ROUNDER = 0x1.8p52;

  private final List<Block> blocks = new ArrayList<>();

  /** Takes the primes from the sieve's end to the bound, at indices first, first + every, ... */
  public TrialDivision(PrimeLayout layout, int bound, int first, int every) {
    this(bound, layout.sieve().size() + first, every);
  }

  /** Takes all odd primes below the bound. */
  public TrialDivision(int bound) {
    this(bound, 0, 1);
  }

  private TrialDivision(int bound, int first, int every) {
    if (bound > MAX_BOUND) {
      throw new IllegalArgumentException("trial division is exact only up to " + MAX_BOUND);
    }
    int[] all = new Sieve(bound).primes();
    for (int from = first; from < all.length; from += every * PRIMES_AT_ONCE) {
      blocks.add(new Block(all, from, every));
    }
  }

  /** For a number that is not negative. */
  public boolean findsFactor(BigInteger n) {
    double[] digits = digits(n);
    double[] remainders = new double[PRIMES_AT_ONCE];
    for (Block block : blocks) {
      if (block.divides(digits, remainders)) {
        return true;
      }
    }
    return false;
  }

  /** The lowest first, and filled up with zeros to whole steps. */
  private static double[] digits(BigInteger n) {
    byte[] bytes = n.toByteArray();
    int steps = bytes.length * Byte.SIZE / (DIGIT_BITS * DIGITS_AT_ONCE) + 1;
    double[] digits = new double[steps * DIGITS_AT_ONCE];
    long waiting = 0;
    int bits = 0;
    for (int i = 0, next = bytes.length - 1; i < digits.length; i++) {
      for (; bits < DIGIT_BITS && next >= 0; bits += Byte.SIZE) {
        waiting |= (bytes[next--] & 0xffL) << bits;
      }
      digits[i] = (int) waiting & ((1 << DIGIT_BITS) - 1);
      waiting >>>= DIGIT_BITS;
      bits -= DIGIT_BITS;
    }
    return digits;
  }

  /** As many primes as keep their tables in the processor's first cache. */
  private static final class Block {
    private final double[] primes = new double[PRIMES_AT_ONCE];
    private final double[] reciprocals = new double[PRIMES_AT_ONCE];

    /** The place values of the digits 1 to 4, modulo each prime. */
    private final double[][] places = new double[DIGITS_AT_ONCE][PRIMES_AT_ONCE];

    /** The last block is filled up with its first prime. */
    Block(int[] all, int from, int every) {
      for (int i = 0; i < PRIMES_AT_ONCE; i++) {
        int prime = all[from + i * every < all.length ? from + i * every : from];
        primes[i] = prime;
        reciprocals[i] = 1.0 / prime;
        long place = 1;
        for (double[] row : places) {
          place = (place << DIGIT_BITS) % prime;
          row[i] = (double) place;
        }
      }
    }

    boolean divides(double[] digits, double[] remainders) {
      Arrays.fill(remainders, 0);
      for (int at = digits.length - DIGITS_AT_ONCE; at >= 0; at -= DIGITS_AT_ONCE) {
        step(remainders, digits[at], digits[at + 1], digits[at + 2], digits[at + 3]);
      }
      for (double remainder : remainders) {
        if (remainder == 0) {
          return true;
        }
      }
      return false;
    }

    /**
     * One step of Horner's rule. The quotient is below 2^32 and errs by less than 2^−20 before it
     * is rounded, so a multiple of the prime leaves exactly 0.
     */
    private void step(double[] remainders, double d0, double d1, double d2, double d3) {
      double[] first = places[0];
      double[] second = places[1];
      double[] third = places[2];
      double[] fourth = places[3];
      for (int i = 0; i < PRIMES_AT_ONCE; i++) {
        double sum =
            d0 + d1 * first[i] + d2 * second[i] + d3 * third[i] + remainders[i] * fourth[i];
        remainders[i] = sum - (sum * reciprocals[i] + ROUNDER - ROUNDER) * primes[i];
      }
    }
  }
}
