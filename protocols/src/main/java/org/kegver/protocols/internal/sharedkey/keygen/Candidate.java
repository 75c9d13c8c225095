package org.kegver.protocols.internal.sharedkey.keygen;

import java.math.BigInteger;

/**
 * A public modulus, and this server's secret shares of its factors.
 *
 * @param number its place in the search, from 1
 */
public record Candidate(int number, BigInteger n, BigInteger x, BigInteger y) {
  /** This server's share of (p + q)/4, less a constant. */
  public BigInteger s() {
    return x.add(y);
  }

  @Override
  public String toString() {
    return "candidate " + number;
  }
}
