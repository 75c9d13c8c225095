package org.kegver.protocols.internal.offload;

import java.math.BigInteger;
import java.util.function.BiPredicate;
import org.kegver.sibling.math.Arithmetic;
import org.kegver.sibling.math.Arithmetic.Ring;
import org.kegver.sibling.math.Integers;

/** The public half of an RSA key. It checks results, and names a key that a server holds. */
public record RsaPublicKey(BigInteger n, BigInteger e) {
  private static final int MIN_BITS = 2048;
  private static final int MAX_BITS = 16_384;

  /**
   * The limit of FIPS 186-5. With a longer exponent, checking a root would cost as much as
   * computing it.
   */
  private static final int MAX_EXPONENT_BITS = 256;

  public RsaPublicKey {
    CallLimits.requireModulus(n);
    CallLimits.require(
        n.bitLength() >= MIN_BITS && n.bitLength() <= MAX_BITS,
        "an RSA key must have " + MIN_BITS + " to " + MAX_BITS + " bits");
    CallLimits.require(
        e.testBit(0) && e.compareTo(BigInteger.ONE) > 0 && e.bitLength() <= MAX_EXPONENT_BITS,
        "an RSA key's public exponent must be odd, above 1, and of at most 256 bits");
  }

  public BigInteger power(BigInteger value) {
    return Arithmetic.current().publicPower(value, e, n);
  }

  /** A value has one e-th root below n, so this accepts the right result and no other. */
  public boolean isRoot(BigInteger root, BigInteger value) {
    return root.signum() >= 0 && root.compareTo(n) < 0 && power(root).equals(value);
  }

  /** {@link #isRoot} for many values, which share the work of preparing the modulus. */
  public BiPredicate<BigInteger, BigInteger> rootCheck() {
    Ring<?> ring = Arithmetic.current().ring(n);
    return (root, value) -> Integers.isBelow(root, n) && power(ring, root).equals(value);
  }

  private <T> BigInteger power(Ring<T> ring, BigInteger value) {
    T base = ring.enter(value);
    T result = ring.product(base, base);
    for (int bit = e.bitLength() - 2; bit > 0; bit--) {
      if (e.testBit(bit)) {
        ring.multiplyInto(result, base);
      }
      ring.multiplyInto(result, result);
    }
    ring.multiplyInto(result, base);
    return ring.leave(result);
  }

  @Override
  public String toString() {
    return "an RSA key of " + n.bitLength() + " bits";
  }
}
