package org.kegver.protocols.internal.sharedkey.keygen;

import java.math.BigInteger;
import java.util.List;

/**
 * Multiplies numbers that the servers share additively. Each gives its shares of f and g, and gets
 * its share of f·g. The results show nothing but their sum, even if all are revealed.
 */
public interface Multiplier {
  /** One product for each place of the arrays, modulo the small prime in that place. */
  int[] multiply(int[] f, int[] g, int[] primes);

  /** One product for each place of the lists. The modulus has no small factor. */
  List<BigInteger> multiply(List<BigInteger> f, List<BigInteger> g, BigInteger modulus);
}
