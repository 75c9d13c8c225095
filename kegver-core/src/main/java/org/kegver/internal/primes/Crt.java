package org.kegver.internal.primes;

import java.math.BigInteger;
import java.security.SecureRandom;
import org.kegver.sibling.math.Arithmetic;

/** The Chinese remainder theorem for two secret primes. */
public final class Crt {
  /** One bit less than two words, so that the sum in {@link #blind} fills the two words. */
  private static final int BLINDING_BITS = 127;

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

  /**
   * Like {@link #secretPower}, for an exponent that an attacker can influence. Without blinding,
   * the reduced exponent's length would show whether each prime is above or below a guess.
   */
  public BigInteger blindedPower(BigInteger base, BigInteger exponent, SecureRandom random) {
    Arithmetic arithmetic = Arithmetic.current();
    return combine(
        arithmetic.secretPower(base, blind(exponent, p, random), p),
        arithmetic.secretPower(base, blind(exponent, q, random), q));
  }

  /** Adds a random multiple of prime − 1 to the exponent, without ever dividing by prime − 1. */
  static BigInteger blind(BigInteger exponent, BigInteger prime, SecureRandom random) {
    BigInteger order = prime.subtract(BigInteger.ONE);
    BigInteger modulus =
        order.multiply(new BigInteger(BLINDING_BITS, random).setBit(BLINDING_BITS - 1));
    int cover = Math.max(exponent.bitLength() - order.bitLength(), 0) + 2 * BLINDING_BITS;
    return exponent.add(order.multiply(new BigInteger(cover, random))).mod(modulus).add(modulus);
  }

  /** Adds a multiple of the order that gives every reduced exponent the same number of words. */
  static BigInteger pad(BigInteger exponent, BigInteger prime) {
    BigInteger order = prime.subtract(BigInteger.ONE);
    int shift = (order.bitLength() + 1) % Long.SIZE == 0 ? 2 : 1;
    return exponent.mod(order).add(order.shiftLeft(shift));
  }

  private static BigInteger power(BigInteger base, BigInteger exponent, BigInteger prime) {
    return Arithmetic.current().secretPower(base, pad(exponent, prime), prime);
  }
}
