package org.kegver.internal.primes;

import java.math.BigInteger;
import java.util.BitSet;
import java.util.OptionalInt;
import org.kegver.sibling.math.Arithmetic;
import org.kegver.sibling.math.Sieve;

/** Finds the first prime of a window that suits an RSA exponent. */
public final class PrimeSearch {
  private static final Sieve SIEVE = new Sieve(1 << 16);

  private PrimeSearch() {}

  /**
   * The least step in [0, window] for which first + 4·step is prime and not 1 modulo the exponent.
   * The first candidate is odd and above 2^16.
   */
  public static OptionalInt leastStep(BigInteger first, int window, BigInteger exponent) {
    BitSet struck = SIEVE.strike(first, window + 1, 0);
    for (int step = struck.nextClearBit(0); step <= window; step = struck.nextClearBit(step + 1)) {
      BigInteger candidate = first.add(BigInteger.valueOf(4L * step));
      if (!candidate.mod(exponent).equals(BigInteger.ONE)
          && Arithmetic.current().isProbablePrime(candidate)) {
        return OptionalInt.of(step);
      }
    }
    return OptionalInt.empty();
  }
}
