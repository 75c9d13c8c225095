package org.kegver.sibling.math;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.kegver.sibling.math.Arithmetic.Ring;

/**
 * Products of public powers of the same few bases. A base has a table of odd powers for every 128
 * bits of an exponent, so that a product takes only 128 squarings (Möller's window splitting).
 *
 * <p>A base gets tables, and later wider ones, only after enough uses to repay their cost. So a
 * server gets them, and a single verification does not wait for them. This class is thread-safe.
 */
final class FixedBases<T> implements Arithmetic.PublicProducts {
  /** The length of a challenge, whose power then shares all its squarings. */
  private static final int STRIDE = 128;

  private static final int USES_BEFORE_NARROW = 8;
  private static final int USES_BEFORE_WIDE = 128;

  /** A table of width w has 2^(w − 1) entries, and a power takes one product for w + 1 bits. */
  private static final int NARROW = 7;

  private static final int WIDE = 10;

  private final Arithmetic arithmetic;
  private final Ring<T> ring;
  private final BigInteger modulus;
  private final List<Base> bases;

  FixedBases(Arithmetic arithmetic, Ring<T> ring, List<BigInteger> values, BigInteger modulus) {
    this.arithmetic = arithmetic;
    this.ring = ring;
    this.modulus = modulus;
    this.bases = values.stream().map(Base::new).toList();
  }

  @Override
  public BigInteger timesPower(List<BigInteger> exponents, BigInteger base, BigInteger exponent) {
    Interleaving<T> product = new Interleaving<>(ring);
    product.addPower(base.mod(modulus), exponent);
    for (int i = 0; i < bases.size(); i++) {
      bases.get(i).addTo(product, exponents.get(i));
    }
    return product.value();
  }

  private final class Base {
    private final BigInteger value;
    private final AtomicLong uses = new AtomicLong();

    /** Number i is value^(2^(i·STRIDE)). */
    private final List<T> strides = new ArrayList<>();

    private final Map<Integer, T> inverses = new HashMap<>();
    private final List<List<T>> tables = new ArrayList<>();

    Base(BigInteger value) {
      this.value = value;
    }

    void addTo(Interleaving<T> product, BigInteger exponent) {
      long use = exponent.bitLength() > 1 ? uses.incrementAndGet() : 0;
      boolean negative = exponent.signum() < 0;
      if (use <= USES_BEFORE_NARROW) {
        product.addPower(negative ? arithmetic.inverse(value, modulus) : value, exponent.abs());
        return;
      }
      int width = use <= USES_BEFORE_WIDE ? NARROW : WIDE;
      int count = (exponent.bitLength() + STRIDE - 1) / STRIDE;
      BigInteger positive = exponent;
      if (negative) {
        positive = exponent.add(Integers.powerOfTwo(count * STRIDE));
        product.addFactor(inverseOfStride(count), 0);
      }
      product.addPower(tables(count, width), STRIDE, width, positive);
    }

    /** The first tables, each of at least this width. A wide table starts like a narrow one. */
    private synchronized List<List<T>> tables(int count, int width) {
      for (int i = 0; i < count; i++) {
        if (i == tables.size()) {
          tables.add(List.of());
        }
        if (tables.get(i).size() < 1 << (width - 1)) {
          tables.set(i, Interleaving.oddPowers(ring, stride(i), width));
        }
      }
      return List.copyOf(tables.subList(0, count));
    }

    private synchronized T inverseOfStride(int index) {
      return inverses.computeIfAbsent(
          index, i -> ring.enter(arithmetic.inverse(ring.leave(stride(i)), modulus)));
    }

    private T stride(int index) {
      if (strides.isEmpty()) {
        strides.add(ring.enter(value));
      }
      while (strides.size() <= index) {
        T last = strides.get(strides.size() - 1);
        T next = ring.product(last, last);
        for (int i = 1; i < STRIDE; i++) {
          ring.multiplyInto(next, next);
        }
        strides.add(next);
      }
      return strides.get(index);
    }
  }
}
