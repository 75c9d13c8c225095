package org.kegver.sibling.math;

import static java.math.BigInteger.ONE;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;

/**
 * Secret powers of any bases, which share their squarings. It multiplies even for a digit of 0, so
 * that the steps depend only on each exponent's number of windows.
 */
final class FixedWindows {
  private static final int WIDTH = 5;

  /** The exponent is padded to one or more whole 64-bit words. */
  private record Term(List<long[]> powers, SecretDigits digits, int windows) {
    static Term of(List<long[]> powers, BigInteger exponent) {
      int words = Math.max(1, (exponent.bitLength() + Long.SIZE - 1) / Long.SIZE);
      int windows = (words * Long.SIZE + WIDTH - 1) / WIDTH;
      return new Term(powers, new SecretDigits(exponent, windows * WIDTH + 1), windows);
    }
  }

  private FixedWindows() {}

  /** For exponents that are not negative. */
  static BigInteger product(Limbs ring, List<BigInteger> bases, List<BigInteger> exponents) {
    List<Term> terms = new ArrayList<>();
    for (int i = 0; i < bases.size(); i++) {
      terms.add(Term.of(powers(ring, bases.get(i)), exponents.get(i)));
    }
    long[] result = ring.enter(ONE);
    long[] entry = new long[result.length];
    for (int place = terms.stream().mapToInt(Term::windows).max().orElse(0) - 1;
        place >= 0;
        place--) {
      for (int i = 0; i < WIDTH; i++) {
        result = ring.product(result, result);
      }
      for (Term term : terms) {
        if (place < term.windows()) {
          SecretDigits.select(term.powers(), term.digits().digit(place * WIDTH, WIDTH, 1), entry);
          result = ring.product(result, entry);
        }
      }
    }
    return ring.leave(result);
  }

  private static List<long[]> powers(Limbs ring, BigInteger base) {
    List<long[]> powers = new ArrayList<>(List.of(ring.enter(ONE), ring.enter(base)));
    while (powers.size() < 1 << WIDTH) {
      powers.add(ring.product(powers.get(powers.size() - 1), powers.get(1)));
    }
    return powers;
  }
}
