package org.kegver.internal.math;

import java.math.BigInteger;

/** The Chinese remainder theorem for two secret primes. */
public final class Crt {
  private final BigInteger p;
  private final BigInteger q;
  private final BigInteger inverseOfQ;

  public Crt(BigInteger p, BigInteger q) {
    this.p = p;
    this.q = q;
    this.inverseOfQ = Arithmetic.current().inverse(q, p);
  }

  /** The value in [0, p·q) with these two residues. */
  public BigInteger combine(BigInteger modP, BigInteger modQ) {
    return Arithmetic.current().multiply(modP.subtract(modQ), inverseOfQ, p).multiply(q).add(modQ);
  }

  /** A power of a unit modulo p·q, from two powers of half the size. */
  public BigInteger secretPower(BigInteger base, BigInteger exponent) {
    return combine(power(base, exponent, p), power(base, exponent, q));
  }

  private static BigInteger power(BigInteger base, BigInteger exponent, BigInteger prime) {
    return Arithmetic.current()
        .secretPower(base, exponent.mod(prime.subtract(BigInteger.ONE)), prime);
  }
}
