package org.kegver.protocols.internal.offload;

import java.math.BigInteger;
import org.kegver.InputException;
import org.kegver.sibling.math.Integers;

/** The limits on every call. A server may set lower limits of its own. */
public final class CallLimits {
  /** The most bits that a modulus or an exponent may have. */
  public static final int MAX_BITS = 32_768;

  /** With this many of the largest operands, a call still fits gRPC's limit of 4 MiB. */
  public static final int MAX_LENGTH = 256;

  /** The work of one private operation of RSA-2048: two powers of 1024 bits. */
  public static final long UNIT = 2 * work(1024, 1024);

  /** A power cannot be interrupted once begun, so none may take more than a second or two. */
  private static final long MAX_WORK = work(16_384, 16_384);

  /** Below this, a power's time is mostly that of setting it up. */
  private static final int LEAST_COUNTED_BITS = 512;

  private CallLimits() {}

  /** A measure of one power's time. */
  static long work(int exponentBits, int modulusBits) {
    long modulus = Math.max(modulusBits, LEAST_COUNTED_BITS);
    return Math.max(exponentBits, LEAST_COUNTED_BITS) * modulus * modulus;
  }

  static void requireLength(int length) {
    require(length >= 1 && length <= MAX_LENGTH, "a call takes 1 to " + MAX_LENGTH + " values");
  }

  static void requireModulus(BigInteger modulus) {
    // The constant-time exponentiation routines need an odd modulus.
    require(
        modulus.testBit(0) && modulus.compareTo(BigInteger.ONE) > 0,
        "a modulus must be odd and above 1");
    require(modulus.bitLength() <= MAX_BITS, "a modulus has at most " + MAX_BITS + " bits");
  }

  static void requireExponent(BigInteger exponent, BigInteger modulus) {
    require(exponent.signum() >= 0, "an exponent cannot be negative");
    require(exponent.bitLength() <= MAX_BITS, "an exponent has at most " + MAX_BITS + " bits");
    require(
        work(exponent.bitLength(), modulus.bitLength()) <= MAX_WORK,
        "a power may take no more work than one with 16384 bits in both exponent and modulus");
  }

  static void requireBase(BigInteger base, BigInteger modulus) {
    require(Integers.isBelow(base, modulus), "a base must be below its modulus, and not negative");
  }

  /** Throws an {@link InputException} with the rule unless it holds. */
  public static void require(boolean holds, String rule) {
    if (!holds) {
      throw new InputException(rule);
    }
  }
}
