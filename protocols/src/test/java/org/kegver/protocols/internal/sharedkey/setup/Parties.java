package org.kegver.protocols.internal.sharedkey.setup;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.TWO;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.kegver.protocols.internal.sharedkey.cluster.Cluster;
import org.kegver.protocols.internal.sharedkey.cluster.Clusters;
import org.kegver.protocols.internal.transport.tls.PartyIdentity;

/** Alpha, which is the CA, and bravo, its witness; and moduli that take no search. */
final class Parties {
  static final List<PartyIdentity> BOTH =
      List.of(Clusters.server("alpha"), Clusters.server("bravo"));
  static final Cluster CLUSTER = Clusters.of(BOTH.get(0), BOTH.get(1));
  static final SetupTerms TERMS =
      new SetupTerms(CLUSTER, "alpha", "Example CA", Optional.empty(), 730, 57, 2048);

  private static final int FACTOR_BITS = 256;
  private static final List<BigInteger> FACTORS = largestPrimes(4096 / FACTOR_BITS);

  private Parties() {}

  /** The steps after the search do not depend on how many factors the modulus has. */
  static BigInteger modulus(int bits) {
    return factors(bits).stream().reduce(ONE, BigInteger::multiply);
  }

  /** A multiple of the order of every square. */
  static BigInteger order(int bits) {
    return factors(bits).stream().map(p -> p.shiftRight(1)).reduce(ONE, BigInteger::multiply);
  }

  static List<BigInteger> factors(int bits) {
    return FACTORS.subList(0, bits / FACTOR_BITS);
  }

  private static List<BigInteger> largestPrimes(int count) {
    List<BigInteger> primes = new ArrayList<>();
    BigInteger candidate = ONE.shiftLeft(FACTOR_BITS).subtract(ONE);
    for (; primes.size() < count; candidate = candidate.subtract(TWO)) {
      if (candidate.isProbablePrime(20)) {
        primes.add(candidate);
      }
    }
    return primes;
  }
}
