package org.kegver.sibling.math;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import org.kegver.sibling.math.Arithmetic.Ring;

/**
 * Products of public powers of the same few bases. A base gets a {@link Comb} only after enough
 * uses to repay the cost of its tables. So a server gets tables, and a single verification does not
 * wait for them. This class is thread-safe.
 */
final class FixedBases<T> {
  private static final int USES_BEFORE_TABLES = 8;

  private final Arithmetic arithmetic;
  private final Ring<T> ring;
  private final BigInteger modulus;
  private final List<Comb<T>> bases;

  FixedBases(Arithmetic arithmetic, Ring<T> ring, List<BigInteger> values, BigInteger modulus) {
    this.arithmetic = arithmetic;
    this.ring = ring;
    this.modulus = modulus;
    this.bases = values.stream().map(value -> new Comb<>(ring, value)).toList();
  }

  BigInteger productOfPublicPowers(List<BigInteger> exponents) {
    List<Integer> tabled = new ArrayList<>();
    List<BigInteger> otherBases = new ArrayList<>();
    List<BigInteger> otherExponents = new ArrayList<>();
    for (int i = 0; i < bases.size(); i++) {
      BigInteger exponent = exponents.get(i);
      if (exponent.bitLength() > 1 && bases.get(i).uses.incrementAndGet() > USES_BEFORE_TABLES) {
        tabled.add(i);
      } else if (exponent.signum() != 0) {
        otherBases.add(bases.get(i).base);
        otherExponents.add(exponent);
      }
    }
    BigInteger others =
        otherBases.isEmpty()
            ? BigInteger.ONE
            : arithmetic.productOfPublicPowers(otherBases, otherExponents, modulus);
    return tabled.isEmpty()
        ? others
        : arithmetic.multiply(others, fromTables(tabled, exponents), modulus);
  }

  private BigInteger fromTables(List<Integer> tabled, List<BigInteger> exponents) {
    T result = ring.enter(BigInteger.ONE);
    for (int column = Comb.COLUMNS - 1; column >= 0; column--) {
      ring.multiplyInto(result, result);
      for (int i : tabled) {
        bases.get(i).multiplyColumn(result, exponents.get(i), column);
      }
    }
    for (int i : tabled) {
      if (exponents.get(i).signum() < 0) {
        ring.multiplyInto(result, bases.get(i).correction(exponents.get(i), arithmetic, modulus));
      }
    }
    return ring.leave(result);
  }
}
