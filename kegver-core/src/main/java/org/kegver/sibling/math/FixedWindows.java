package org.kegver.sibling.math;

import static java.math.BigInteger.ONE;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import org.kegver.sibling.math.Arithmetic.Ring;

/**
 * Secret powers of any bases, which share their squarings. It multiplies even for a digit of 0, so
 * that the steps depend only on each exponent's number of windows.
 */
final class FixedWindows {
  private static final int WIDTH = 5;

  private record Term(BigInteger base, SecretDigits digits, int windows) {
    /** The windows hold the two's complement. The bit above them is 0 if it is negative. */
    static Term of(BigInteger base, BigInteger exponent, int size) {
      int windows = (size + WIDTH - 1) / WIDTH;
      return new Term(base, new SecretDigits(exponent, windows * WIDTH + 1), windows);
    }
  }

  private FixedWindows() {}

  /** For exponents that are not negative. Each is padded to one or more whole 64-bit words. */
  static <T> BigInteger product(Ring<T> ring, List<BigInteger> bases, List<BigInteger> exponents) {
    List<Term> terms = new ArrayList<>();
    for (int i = 0; i < bases.size(); i++) {
      int words = Math.max(1, (exponents.get(i).bitLength() + Long.SIZE - 1) / Long.SIZE);
      terms.add(Term.of(bases.get(i), exponents.get(i), words * Long.SIZE));
    }
    return raise(ring, ring.enter(ONE), terms);
  }

  /** For an exponent of either sign that fits the size. The sign bit stands for the inverse. */
  static <T> BigInteger signedPower(
      Ring<T> ring, BigInteger base, BigInteger inverse, BigInteger exponent, int size) {
    Term term = Term.of(base, exponent, size);
    T start = ring.enter(ONE);
    long[] one = ring.words(start);
    long[] chosen = new long[one.length];
    SecretDigits.select(
        List.of(ring.words(ring.enter(inverse)), one, one, one),
        term.digits().digit(term.windows() * WIDTH, 1, 1),
        chosen);
    ring.load(start, chosen);
    return raise(ring, start, List.of(term));
  }

  private static <T> BigInteger raise(Ring<T> ring, T result, List<Term> terms) {
    List<List<long[]>> tables = terms.stream().map(term -> powers(ring, term.base())).toList();
    T entry = ring.enter(ONE);
    long[] one = ring.words(entry);
    long[] chosen = new long[one.length];
    for (int place = terms.stream().mapToInt(Term::windows).max().orElse(0) - 1;
        place >= 0;
        place--) {
      for (int i = 0; i < WIDTH; i++) {
        ring.multiplyInto(result, result);
      }
      for (int i = 0; i < terms.size(); i++) {
        if (place < terms.get(i).windows()) {
          int digit = terms.get(i).digits().digit(place * WIDTH, WIDTH, 1);
          SecretDigits.select(tables.get(i), digit, chosen);
          ring.load(entry, chosen);
          ring.multiplyInto(result, entry);
        }
      }
    }
    // This overwrites the last secret entry.
    ring.load(entry, one);
    return ring.leave(result);
  }

  private static <T> List<long[]> powers(Ring<T> ring, BigInteger base) {
    long[][] powers = new long[1 << WIDTH][];
    T factor = ring.enter(base);
    T power = ring.enter(ONE);
    for (int i = 0; i < powers.length; i++) {
      powers[i] = ring.words(power);
      ring.multiplyInto(power, factor);
    }
    return List.of(powers);
  }
}
