package org.kegver.tests.benchmarks;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;

import java.math.BigInteger;
import java.security.SecureRandom;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Supplier;
import org.kegver.internal.primes.Crt;
import org.kegver.internal.proof.Curve;
import org.kegver.sibling.math.Arithmetic;
import org.kegver.sibling.math.Arithmetic.SecretPower;

/**
 * The routines that take a secret exponent, for {@link Leaks}. The numbers are as small as real
 * ones get, since a shorter run shows a smaller difference.
 */
final class SecretRoutines {
  private static final int BITS = 1024;
  private static final Random RANDOM = new Random(1);
  private static final BigInteger P = BigInteger.probablePrime(BITS, RANDOM);
  private static final BigInteger Q = BigInteger.probablePrime(BITS, RANDOM);
  private static final BigInteger BASE = new BigInteger(BITS - 1, RANDOM);
  private static final BigInteger OTHER_BASE = new BigInteger(BITS - 1, RANDOM);

  /** A full-length exponent whose digits are all 0 but the first and the last. */
  private static final BigInteger SPARSE = ONE.shiftLeft(BITS - 1).setBit(0);

  /** Its top word is 1, so half of all residues are a word shorter. */
  private static final BigInteger RAGGED = BigInteger.probablePrime(BITS + 1, RANDOM);

  enum Expected {
    NO_LEAK,

    /** A leak that docs/security.md states. */
    KNOWN_LEAK,

    DELIBERATE_LEAK
  }

  /**
   * One row of the table.
   *
   * @param prepare makes the input of one call, from the fixed secret if it is given true
   */
  record Routine(
      String name,
      String fixedSecret,
      String backEnd,
      Expected expected,
      Function<Boolean, Supplier<?>> prepare) {}

  private final Arithmetic arithmetic;

  private SecretRoutines(Arithmetic arithmetic) {
    this.arithmetic = arithmetic;
  }

  static List<Routine> of(Arithmetic arithmetic) {
    return new SecretRoutines(arithmetic).all();
  }

  static List<Routine> withoutChoiceOfBackEnd() {
    Crt crt = new Crt(P, Q);
    SecureRandom random = new SecureRandom();
    return List.of(
        new Routine(
            "trapdoor's blinded power",
            "p − 1",
            Arithmetic.current().name(),
            Expected.NO_LEAK,
            with(P.subtract(ONE), SecretRoutines::full, e -> crt.blindedPower(BASE, e, random))),
        timesGenerator(Curve.P256, "P-256"),
        timesGenerator(Curve.P384, "P-384"));
  }

  private static Routine timesGenerator(Curve curve, String name) {
    int bits = curve.order().bitLength();
    return new Routine(
        name + " generator's multiple",
        "sparse",
        "Bouncy Castle",
        Expected.NO_LEAK,
        with(
            ONE.shiftLeft(bits - 2),
            () -> new BigInteger(bits - 1, RANDOM).setBit(bits - 2),
            curve::timesGenerator));
  }

  private List<Routine> all() {
    return List.of(
        full("power", "sparse", SPARSE, e -> arithmetic.secretPower(BASE, e, P)),
        secretModulus("power, secret modulus but for its lowest word", Expected.NO_LEAK, Long.SIZE),
        secretModulus("power, secret modulus", Expected.KNOWN_LEAK, 0),
        full(
            "product of powers",
            "sparse",
            SPARSE,
            e -> arithmetic.productOfSecretPowers(List.of(BASE, OTHER_BASE), List.of(e, e), P)),
        full(
            "pair of powers",
            "sparse",
            SPARSE,
            e ->
                arithmetic.secretPowers(
                    List.of(new SecretPower(BASE, e, P), new SecretPower(BASE, e, Q)))),
        knownLeak("negative", SPARSE.negate()),
        knownLeak("a word shorter", SPARSE.shiftRight(Long.SIZE)),
        full("padded power", "1", ONE, e -> arithmetic.paddedSecretPower(BASE, e, BITS, P)),
        full(
            "padded power",
            "−1",
            ONE.negate(),
            e -> arithmetic.paddedSecretPower(BASE, e, BITS, P)),
        full("comb", "0", ZERO, comb(P.multiply(Q))),
        full("comb", "−1", ONE.negate(), comb(P.multiply(Q))),
        full("comb, 1025-bit modulus", "0", ZERO, comb(RAGGED)),
        new Routine(
            "control: skips 3 of 300 products",
            "0",
            arithmetic.name(),
            Expected.DELIBERATE_LEAK,
            with(ZERO, SecretRoutines::full, skipping(arithmetic.ring(P.multiply(Q))))));
  }

  /** A plain power is not told a size, and so shows sign and length in words. */
  private Routine knownLeak(String fixedSecret, BigInteger fixed) {
    return new Routine(
        "power",
        fixedSecret,
        arithmetic.name(),
        Expected.KNOWN_LEAK,
        with(fixed, SecretRoutines::full, e -> arithmetic.secretPower(BASE, e, P)));
  }

  /** OpenSSL inverts the lowest word by Euclid's algorithm when it prepares a modulus. */
  private Routine secretModulus(String name, Expected expected, int sharedBits) {
    BigInteger shared = ONE.shiftLeft(sharedBits).subtract(ONE);
    return new Routine(
        name,
        "one prime",
        arithmetic.name(),
        expected,
        with(
            P,
            () -> full().andNot(shared).or(P.and(shared)),
            m -> arithmetic.secretPower(BASE, m.shiftRight(1), m)));
  }

  /** As in a commitment, a second base has a random blinder, so that the result is random. */
  private Function<BigInteger, Object> comb(BigInteger modulus) {
    Arithmetic.SecretProducts comb =
        arithmetic.fixedBasesForSecrets(List.of(BASE, OTHER_BASE), modulus);
    return e -> comb.product(List.of(e, new BigInteger(128, RANDOM)), List.of(BITS, 128));
  }

  /** Takes about as many products as the comb, but leaves out 1% of them for a secret of 0. */
  private static <T> Function<BigInteger, Object> skipping(Arithmetic.Ring<T> ring) {
    T result = ring.enter(BASE);
    T factor = ring.enter(OTHER_BASE);
    return e -> {
      for (int i = e.signum() == 0 ? 3 : 0; i < 300; i++) {
        ring.multiplyInto(result, factor);
      }
      return result;
    };
  }

  private Routine full(
      String name, String fixedSecret, BigInteger fixed, Function<BigInteger, Object> call) {
    return new Routine(
        name,
        fixedSecret,
        arithmetic.name(),
        Expected.NO_LEAK,
        with(fixed, SecretRoutines::full, call));
  }

  private static BigInteger full() {
    return new BigInteger(BITS, RANDOM).or(SPARSE);
  }

  /** Both classes draw a number and get a fresh copy, so that neither is nearer in the cache. */
  private static Function<Boolean, Supplier<?>> with(
      BigInteger fixed, Supplier<BigInteger> random, Function<BigInteger, Object> call) {
    return isFixed -> {
      BigInteger drawn = random.get();
      BigInteger secret = new BigInteger((isFixed ? fixed : drawn).toByteArray());
      return () -> call.apply(secret);
    };
  }
}
