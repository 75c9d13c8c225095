package org.kegver.internal.primes;

import java.math.BigInteger;
import java.util.BitSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.kegver.sibling.math.Arithmetic;
import org.kegver.sibling.math.Cores;
import org.kegver.sibling.math.Sieve;

/** Finds the first prime of a window that suits an RSA exponent. Threads can share one search. */
public final class PrimeSearch {
  private static final Sieve SIEVE = new Sieve(1 << 16);

  private final BigInteger first;
  private final int window;
  private final BigInteger exponent;
  private @Nullable BitSet struck;
  private int taken = -1;

  /** The least step known to give a prime, or else one beyond the window. */
  private int least;

  private PrimeSearch(BigInteger first, int window, BigInteger exponent) {
    this.first = first;
    this.window = window;
    this.exponent = exponent;
    this.least = window + 1;
  }

  /**
   * The least step in [0, window] for which first + 4·step is prime and not 1 modulo the exponent.
   * The first candidate is odd and above 2^16.
   */
  public static OptionalInt leastStep(BigInteger first, int window, BigInteger exponent) {
    PrimeSearch search = new PrimeSearch(first, window, exponent);
    search.work();
    return search.result();
  }

  /** Searches several windows on all cores. A core that is done with one helps with the next. */
  public static List<OptionalInt> leastSteps(
      List<BigInteger> firsts, int window, BigInteger exponent) {
    List<PrimeSearch> searches =
        firsts.stream().map(first -> new PrimeSearch(first, window, exponent)).toList();
    IntStream.range(0, Cores.ALL.count())
        .parallel()
        .forEach(
            core -> {
              for (int i = 0; i < searches.size(); i++) {
                searches.get((core + i) % searches.size()).work();
              }
            });
    return searches.stream().map(PrimeSearch::result).toList();
  }

  private void work() {
    for (OptionalInt step = take(); step.isPresent(); step = take()) {
      BigInteger candidate = first.add(BigInteger.valueOf(4L * step.getAsInt()));
      if (!candidate.mod(exponent).equals(BigInteger.ONE)
          && Arithmetic.current().isProbablePrime(candidate)) {
        found(step.getAsInt());
      }
    }
  }

  /** Steps are taken in order, so all before a prime are tested once every thread is done. */
  private synchronized OptionalInt take() {
    if (struck == null) {
      struck = SIEVE.strike(first, window + 1, 0);
    }
    taken = struck.nextClearBit(taken + 1);
    return taken < least ? OptionalInt.of(taken) : OptionalInt.empty();
  }

  private synchronized void found(int step) {
    least = Math.min(least, step);
  }

  private synchronized OptionalInt result() {
    return least <= window ? OptionalInt.of(least) : OptionalInt.empty();
  }
}
