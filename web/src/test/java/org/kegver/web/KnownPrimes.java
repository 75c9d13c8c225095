package org.kegver.web;

import java.math.BigInteger;
import java.security.SecureRandom;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.bouncycastle.crypto.agreement.DHStandardGroups;
import org.bouncycastle.crypto.agreement.srp.SRP6StandardGroups;
import org.bouncycastle.util.BigIntegers;

/**
 * Makes parameters of 2048 bits cheap: the search for safe primes begins at two published ones. All
 * else stays random, so each set has its own fingerprint. An instance serves one search.
 */
final class KnownPrimes extends SecureRandom {
  private static final long serialVersionUID = 1L;
  private static final int PRIME_BYTES = 128;
  private static final List<BigInteger> PRIMES =
      List.of(DHStandardGroups.rfc2409_1024.getP(), SRP6StandardGroups.rfc5054_1024.getN());

  private final AtomicInteger given = new AtomicInteger();
  private final transient Runnable meanwhile;

  /** The action runs once, during the search. */
  KnownPrimes(Runnable meanwhile) {
    this.meanwhile = meanwhile;
  }

  KnownPrimes() {
    this(() -> {});
  }

  @Override
  public void nextBytes(byte[] bytes) {
    super.nextBytes(bytes);
    int index = bytes.length == PRIME_BYTES ? given.getAndIncrement() : PRIMES.size();
    if (index == PRIMES.size() - 1) {
      meanwhile.run();
    }
    if (index < PRIMES.size()) {
      BigIntegers.asUnsignedByteArray(PRIMES.get(index), bytes, 0, PRIME_BYTES);
    }
  }
}
