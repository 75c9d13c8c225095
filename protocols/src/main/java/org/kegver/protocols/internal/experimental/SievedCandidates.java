package org.kegver.protocols.internal.experimental;

import static java.math.BigInteger.ONE;

import java.math.BigInteger;
import java.security.spec.RSAKeyGenParameterSpec;
import java.util.Arrays;
import org.kegver.protocols.internal.sharedkey.keygen.TrialDivision;
import org.kegver.protocols.internal.sharedkey.run.Coins;
import org.kegver.sibling.math.Sieve;

/**
 * Random numbers with no small factor, each drawn afresh.
 *
 * <p>The usual sieve steps from one candidate to its neighbour, and must not be used here. A server
 * can find factors of the composites that it is sent, and each would tell it the final prime modulo
 * that factor.
 */
final class SievedCandidates {
  /** Near this bound, one more trial division costs the client as much time as it saves. */
  private static final int BOUND = 1 << 14;

  private static final TrialDivision DIVISION = new TrialDivision(BOUND);

  private static final double SURVIVORS = survivors(BOUND);

  private SievedCandidates() {}

  /** A candidate that is 3 modulo 4, and suits the public exponent if it is prime. */
  static BigInteger draw(int bits, Coins coins) {
    while (true) {
      BigInteger candidate = odd(bits, coins).setBit(1);
      if (!DIVISION.findsFactor(candidate)
          && !candidate.mod(RSAKeyGenParameterSpec.F4).equals(ONE)) {
        return candidate;
      }
    }
  }

  /** Its top two bits are set, so the lengths of two such numbers add up in their product. */
  static BigInteger odd(int bits, Coins coins) {
    return coins.ofSize(bits).setBit(bits - 1).setBit(bits - 2).setBit(0);
  }

  /** The expected number of candidates per prime, by the prime number theorem. */
  static double perPrime(int bits) {
    return bits * Math.log(2) / 2 * SURVIVORS;
  }

  /** The share of odd numbers that have no factor below the bound. */
  static double survivors(int bound) {
    return Arrays.stream(new Sieve(bound).primes())
        .mapToDouble(prime -> 1 - 1.0 / prime)
        .reduce(1, (a, b) -> a * b);
  }
}
