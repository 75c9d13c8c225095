package org.kegver.sibling.math;

import java.math.BigInteger;
import java.util.List;

/** Arithmetic on {@link BigInteger} for single public powers, and on {@link Limbs} for the rest. */
final class JavaArithmetic implements Arithmetic {
  static final JavaArithmetic INSTANCE = new JavaArithmetic();

  private static final int WINDOW = 4;

  private JavaArithmetic() {}

  @Override
  public String name() {
    return "pure Java";
  }

  @Override
  public Ring<?> ring(BigInteger modulus) {
    return new Limbs(modulus);
  }

  @Override
  public BigInteger publicPower(BigInteger base, BigInteger exponent, BigInteger modulus) {
    return base.modPow(exponent, modulus);
  }

  /**
   * Uses fixed windows and multiplies even for a digit of 0, so that the time does not depend on
   * the digits. All bases share the squarings.
   */
  @Override
  public BigInteger productOfSecretMagnitudes(
      List<BigInteger> bases, List<BigInteger> exponents, BigInteger modulus) {
    Limbs ring = new Limbs(modulus);
    List<long[][]> tables = bases.stream().map(base -> powers(ring, base)).toList();
    List<byte[]> digits = exponents.stream().map(JavaArithmetic::digits).toList();
    long[] result = ring.enter(BigInteger.ONE);
    long[] entry = new long[result.length];
    for (int place = digits.stream().mapToInt(own -> own.length).max().orElse(0) - 1;
        place >= 0;
        place--) {
      for (int i = 0; i < WINDOW; i++) {
        result = ring.product(result, result);
      }
      for (int i = 0; i < tables.size(); i++) {
        if (place < digits.get(i).length) {
          SecretDigits.select(tables.get(i), digits.get(i)[place], entry);
          result = ring.product(result, entry);
        }
      }
    }
    return ring.leave(result);
  }

  private static long[][] powers(Limbs ring, BigInteger base) {
    long[][] powers = new long[1 << WINDOW][];
    powers[0] = ring.enter(BigInteger.ONE);
    powers[1] = ring.enter(base);
    for (int i = 2; i < powers.length; i++) {
      powers[i] = ring.product(powers[i - 1], powers[1]);
    }
    return powers;
  }

  /** The exponent's 4-bit digits, lowest first, padded to one or more whole 64-bit words. */
  private static byte[] digits(BigInteger exponent) {
    int words = Math.max(1, (exponent.bitLength() + Long.SIZE - 1) / Long.SIZE);
    var bytes = Integers.toUnsigned(exponent, words * Long.BYTES);
    byte[] digits = new byte[2 * bytes.length()];
    for (int i = 0; i < digits.length; i++) {
      digits[i] = (byte) ((bytes.at(bytes.length() - 1 - i / 2) >> (WINDOW * (i % 2))) & 0xf);
    }
    return digits;
  }
}
