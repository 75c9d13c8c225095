package org.kegver.sibling.math;

import java.math.BigInteger;
import java.util.function.LongConsumer;

/** The extended Euclidean algorithm, with Lehmer's steps on leading words. */
public final class Euclid {
  private static final int WORD = 62;

  private final LongConsumer quotients;
  private BigInteger previous;
  private BigInteger remainder;
  private BigInteger previousCofactor = BigInteger.ZERO;
  private BigInteger cofactor = BigInteger.ONE;

  private Euclid(BigInteger modulus, BigInteger value, LongConsumer quotients) {
    this.quotients = quotients;
    this.previous = modulus;
    this.remainder = value;
  }

  /**
   * Runs on (modulus, value) up to the first remainder that is at most the limit, and returns the
   * positive cofactor a: that remainder is ±a·value.
   */
  public static BigInteger shortCofactor(BigInteger modulus, BigInteger value, BigInteger limit) {
    Euclid run = new Euclid(modulus, value, quotient -> {});
    run.downTo(limit);
    return run.cofactor.abs();
  }

  /** The gcd of a modulus and a smaller value. Each quotient's low word goes to the consumer. */
  public static BigInteger gcd(BigInteger modulus, BigInteger value, LongConsumer quotients) {
    Euclid run = new Euclid(modulus, value, quotients);
    // The gcd needs no cofactors. Starting them at zero keeps them zero, which costs nothing.
    run.cofactor = BigInteger.ZERO;
    run.downTo(BigInteger.ZERO);
    return run.previous;
  }

  /** Like {@link BigInteger#modInverse}, which takes a step for each bit and not for each word. */
  static BigInteger inverse(BigInteger value, BigInteger modulus) {
    Euclid run = new Euclid(modulus, value.mod(modulus), quotient -> {});
    run.downTo(BigInteger.ZERO);
    if (!run.previous.equals(BigInteger.ONE)) {
      throw new ArithmeticException("the value has no inverse");
    }
    return run.previousCofactor.mod(modulus);
  }

  private void downTo(BigInteger limit) {
    while (remainder.compareTo(limit) > 0) {
      if (!leap(limit)) {
        step();
      }
    }
  }

  private void step() {
    BigInteger[] division = previous.divideAndRemainder(remainder);
    quotients.accept(division[0].longValue());
    BigInteger next = previousCofactor.subtract(division[0].multiply(cofactor));
    previous = remainder;
    remainder = division[1];
    previousCofactor = cofactor;
    cofactor = next;
  }

  /**
   * Takes all steps down to the limit that the leading words determine (Knuth, 4.5.2 L); false if
   * none.
   */
  private boolean leap(BigInteger limit) {
    int shift = previous.bitLength() - WORD;
    long x = previous.shiftRight(shift).longValue();
    long y = remainder.shiftRight(shift).longValue();
    long least = limit.shiftRight(shift).longValue();
    long a = 1;
    long b = 0;
    long c = 0;
    long d = 1;
    // The remainder's leading word lies between y + c and y + d.
    while (y + c > least && y + d > least) {
      long quotient = (x + a) / (y + c);
      if (quotient != (x + b) / (y + d)) {
        break;
      }
      quotients.accept(quotient);
      long nextC = a - quotient * c;
      long nextD = b - quotient * d;
      long nextY = x - quotient * y;
      a = c;
      b = d;
      x = y;
      c = nextC;
      d = nextD;
      y = nextY;
    }
    if (b == 0) {
      return false;
    }
    BigInteger newPrevious = combine(a, previous, b, remainder);
    BigInteger newPreviousCofactor = combine(a, previousCofactor, b, cofactor);
    remainder = combine(c, previous, d, remainder);
    cofactor = combine(c, previousCofactor, d, cofactor);
    previous = newPrevious;
    previousCofactor = newPreviousCofactor;
    return true;
  }

  private static BigInteger combine(long a, BigInteger x, long b, BigInteger y) {
    return x.multiply(BigInteger.valueOf(a)).add(y.multiply(BigInteger.valueOf(b)));
  }
}
