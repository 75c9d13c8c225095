package org.kegver.internal.primes;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.TWO;

import java.math.BigInteger;
import java.security.SecureRandom;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import org.kegver.sibling.math.Arithmetic;
import org.kegver.sibling.math.Sieve;

/** Finds two safe primes on all cores, sieving p and (p − 1)/2 together. */
public final class SafePrimes {
  private static final int SIEVE_BOUND = 1 << 22;
  private static final int STRETCH = 1 << 19;

  private final int bits;
  private final SecureRandom random;
  private final ObjIntConsumer<Long> listener;
  private final Sieve sieve = new Sieve(SIEVE_BOUND);
  private final List<BigInteger> found = new CopyOnWriteArrayList<>();
  private long tested;

  private SafePrimes(int bits, SecureRandom random, ObjIntConsumer<Long> listener) {
    this.bits = bits;
    this.random = random;
    this.listener = listener;
  }

  /**
   * Two safe primes of that many bits, whose product has exactly twice as many. The listener gets
   * the counts of candidates and of primes after each candidate, from one thread at a time.
   */
  public static List<BigInteger> findPair(
      int bits, SecureRandom random, ObjIntConsumer<Long> listener) {
    SafePrimes search = new SafePrimes(bits, random, listener);
    IntStream.range(0, Runtime.getRuntime().availableProcessors())
        .parallel()
        .forEach(worker -> search.work());
    return List.copyOf(search.found.subList(0, 2));
  }

  private void work() {
    while (found.size() < 2) {
      searchOneStretch();
    }
  }

  /** Takes at most one prime from a range, as Fermat's method factors two that are so close. */
  private void searchOneStretch() {
    BigInteger first =
        new BigInteger(bits, random).setBit(bits - 1).setBit(bits - 2).setBit(1).setBit(0);
    BitSet struck = sieve.strike(first, STRETCH, 0, 1);
    for (int i = struck.nextClearBit(0);
        i < STRETCH && found.size() < 2;
        i = struck.nextClearBit(i + 1)) {
      BigInteger candidate = first.add(BigInteger.valueOf(4L * i));
      boolean safe = candidate.bitLength() == bits && isSafePrime(candidate);
      count(candidate, safe);
      if (safe) {
        return;
      }
    }
  }

  private synchronized void count(BigInteger candidate, boolean safe) {
    if (safe) {
      if (found.contains(candidate)) {
        throw new IllegalStateException("the random generator repeats itself");
      }
      found.add(candidate);
    }
    tested++;
    listener.accept(tested, Math.min(2, found.size()));
  }

  /** If (p − 1)/2 is prime and 3 does not divide p, Fermat's test proves p prime (Pocklington). */
  private static boolean isSafePrime(BigInteger candidate) {
    Arithmetic arithmetic = Arithmetic.current();
    return arithmetic.secretPower(TWO, candidate.subtract(ONE), candidate).equals(ONE)
        && arithmetic.isProbablePrime(candidate.shiftRight(1));
  }
}
