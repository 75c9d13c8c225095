package org.kegver.sibling.proof;

import java.math.BigInteger;
import java.util.List;
import org.kegver.sibling.math.Integers;

/**
 * Section 7.2, Boudot's exact range proof as one equation. Statement: y is in [0, max], because
 * 2^516·y·(max − y) = root² + rest with a small rest.
 *
 * <p>The equation alone proves nothing: it needs the integer proof's bound on the size of rest.
 */
public record RangeEquation(BigInteger max) {
  private static final int SCALE_BITS = 516;

  /** The size in bits of root and of rest. */
  public int witnessSize() {
    return max.bitLength() + SCALE_BITS / 2;
  }

  /** Root and rest, for a y that is in range. */
  public List<BigInteger> witness(BigInteger y) {
    BigInteger scaled = scaled(BigInteger.ONE, y);
    BigInteger root = Integers.isqrt(scaled);
    return List.of(root, scaled.subtract(root.multiply(root)));
  }

  /** Left side minus right side, with every term of degree 2. */
  public BigInteger form(BigInteger one, BigInteger y, BigInteger root, BigInteger rest) {
    return scaled(one, y).subtract(root.multiply(root)).subtract(rest.multiply(one));
  }

  private BigInteger scaled(BigInteger one, BigInteger y) {
    return y.multiply(max.multiply(one).subtract(y)).shiftLeft(SCALE_BITS);
  }
}
