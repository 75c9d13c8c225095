package org.kegver.protocols.internal.sharedkey.keygen;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.kegver.sibling.math.Integers;
import org.kegver.sibling.math.Sieve;

/**
 * Looks for small factors. Several primes are packed into each word, so that one pass over the
 * number tries them all (Malkin, Wu and Boneh, section 4.3). It stops early only at a factor.
 */
public final class TrialDivision {
  private static final int WORDS_AT_ONCE = 32;

  private final int[] primes;

  /** Where each word's primes begin, and one more entry for where the last word's end. */
  private final int[] starts;

  private final long[] words;

  /** The inverse of each word, modulo 2^64. */
  private final long[] inverses;

  /** Takes the primes from the sieve's end to the bound, at indices first, first + every, ... */
  public TrialDivision(PrimeLayout layout, int bound, int first, int every) {
    this(bound, layout.sieve().size() + first, every);
  }

  /** Takes all odd primes below the bound. */
  public TrialDivision(int bound) {
    this(bound, 0, 1);
  }

  private TrialDivision(int bound, int first, int every) {
    int[] all = new Sieve(bound).primes();
    this.primes =
        IntStream.iterate(first, i -> i < all.length, i -> i + every).map(i -> all[i]).toArray();
    int perWord = (Long.SIZE - 1) / (Integer.SIZE - Integer.numberOfLeadingZeros(bound - 1));
    this.words = new long[(primes.length + perWord - 1) / perWord];
    this.starts =
        IntStream.rangeClosed(0, words.length)
            .map(i -> Math.min(i * perWord, primes.length))
            .toArray();
    Arrays.setAll(
        words,
        i ->
            Arrays.stream(primes, starts[i], starts[i + 1])
                .asLongStream()
                .reduce(1, (a, b) -> a * b));
    this.inverses = Arrays.stream(words).map(TrialDivision::inverse).toArray();
  }

  public boolean findsFactor(BigInteger n) {
    long[] limbs = new long[(n.bitLength() + Long.SIZE - 1) / Long.SIZE];
    ByteBuffer.wrap(Integers.toUnsigned(n, limbs.length * Long.BYTES).toArray())
        .asLongBuffer()
        .get(limbs);
    long[] carries = new long[WORDS_AT_ONCE];
    for (int from = 0; from < words.length; from += WORDS_AT_ONCE) {
      int count = Math.min(WORDS_AT_ONCE, words.length - from);
      reduce(limbs, from, count, carries);
      for (int i = 0; i < count; i++) {
        for (int j = starts[from + i]; j < starts[from + i + 1]; j++) {
          if (carries[i] % primes[j] == 0) {
            return true;
          }
        }
      }
    }
    return false;
  }

  /**
   * Montgomery's reduction, which needs no division. Each carry ends as the number times a unit,
   * modulo its word, so the same primes divide both.
   */
  private void reduce(long[] limbs, int from, int count, long[] carries) {
    Arrays.fill(carries, 0);
    for (int j = limbs.length - 1; j >= 0; j--) {
      long limb = limbs[j];
      for (int i = 0; i < count; i++) {
        long difference = limb - carries[i];
        // A carry is below 2^63, so only a limb below 2^63 can need to borrow.
        long borrow = (~limb & difference) >>> (Long.SIZE - 1);
        long quotient = difference * inverses[from + i];
        long word = words[from + i];
        carries[i] =
            Math.multiplyHigh(quotient, word) + (quotient >> (Long.SIZE - 1) & word) + borrow;
      }
    }
  }

  /** Newton's method: an odd number is its own inverse modulo 8, and each step doubles the bits. */
  private static long inverse(long odd) {
    long inverse = odd;
    for (int bits = 3; bits < Long.SIZE; bits *= 2) {
      inverse *= 2 - odd * inverse;
    }
    return inverse;
  }
}
