package org.kegver.protocols.internal.offload.client;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.UnaryOperator;
import org.kegver.InputException;
import org.kegver.protocols.internal.offload.CrtKey;
import org.kegver.protocols.internal.offload.RsaPublicKey;
import org.kegver.sibling.math.Arithmetic;

/**
 * Chaum's blinding: the server sees x·r^e, which is uniform for every unit x.
 *
 * <p>Each r is fresh. The usual shortcut of squaring the previous r is unsafe here: a server that
 * has the key can recover r from any one published signature, and from it every later r.
 */
final class Blinding {
  /** An inverse costs as much as the offloaded root, so this many masks share one inversion. */
  private static final int BATCH = 32;

  private record Mask(BigInteger power, BigInteger inverse) {}

  private final RsaPublicKey key;
  private final Queue<Mask> unused = new ConcurrentLinkedQueue<>();

  Blinding(RsaPublicKey key) {
    this.key = key;
  }

  /** The root of x. The operator computes checked roots, and sees only a blinded value. */
  BigInteger root(BigInteger x, UnaryOperator<BigInteger> checkedRoot) {
    Mask mask = unused.poll();
    while (mask == null) {
      refill();
      mask = unused.poll();
    }
    return times(checkedRoot.apply(times(x, mask.power())), mask.inverse());
  }

  /** Makes a batch of masks. Montgomery's trick derives all inverses from that of the product. */
  private void refill() {
    List<BigInteger> factors = new ArrayList<>();
    List<BigInteger> productsBefore = new ArrayList<>();
    BigInteger product = BigInteger.ONE;
    for (int i = 0; i < BATCH; i++) {
      factors.add(CrtKey.randomBelow(key.n()));
      productsBefore.add(product);
      product = times(product, factors.get(i));
    }
    BigInteger inverse;
    try {
      inverse = Arithmetic.current().inverse(product, key.n());
    } catch (ArithmeticException e) {
      throw new InputException("the RSA key's modulus has a small factor");
    }
    for (int i = BATCH - 1; i >= 0; i--) {
      unused.add(new Mask(key.power(factors.get(i)), times(inverse, productsBefore.get(i))));
      inverse = times(inverse, factors.get(i));
    }
  }

  private BigInteger times(BigInteger a, BigInteger b) {
    return Arithmetic.current().multiply(a, b, key.n());
  }
}
