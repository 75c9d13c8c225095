package org.kegver.protocols.internal.sharedkey.keygen;

import static java.math.BigInteger.ONE;

import java.math.BigInteger;
import java.util.Random;
import org.kegver.protocols.internal.sharedkey.run.Run;

/** Shares of chosen factors, which no honest search would give. */
public final class Dealt {
  private Dealt() {}

  /** This server's shares of two numbers that are 3 mod 4. */
  public static Candidate candidate(
      Run run, PrimeLayout layout, BigInteger p, BigInteger q, BigInteger n) {
    return new Candidate(1, n, share(run, layout, p), share(run, layout, q));
  }

  /** A prime in the layout's range, low enough for one server's share to reach it. */
  public static BigInteger prime(PrimeLayout layout, int seed) {
    return first(layout, seed, true);
  }

  public static BigInteger composite(PrimeLayout layout, int seed) {
    return first(layout, seed, false);
  }

  private static BigInteger first(PrimeLayout layout, int seed, boolean prime) {
    BigInteger x = new BigInteger(layout.shareBound().bitLength() - 2, new Random(seed));
    while (layout.prime(x).isProbablePrime(20) != prime) {
      x = x.add(ONE);
    }
    return layout.prime(x);
  }

  /** Server i holds i, and server 0 the rest. */
  private static BigInteger share(Run run, PrimeLayout layout, BigInteger factor) {
    BigInteger others = BigInteger.valueOf(run.size() * (run.size() - 1L) / 2);
    return run.self() == 0
        ? factor.subtract(layout.prime(others)).shiftRight(2)
        : BigInteger.valueOf(run.self());
  }
}
