package org.kegver.ca.internal.keys;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.TWO;
import static org.kegver.ca.sibling.keys.Finding.serious;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.kegver.ca.sibling.keys.Finding;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.format.Der;
import org.kegver.sibling.format.Fields;
import org.kegver.sibling.format.Oids;
import org.kegver.sibling.math.Arithmetic;
import org.kegver.sibling.math.Integers;
import org.kegver.sibling.pkix.SubjectKey;

/**
 * The symptoms of a weak key that the Baseline Requirements list. None of them shows how a key was
 * made. Which algorithms and curves to certify at all is left to the CA's profile.
 */
public final class WeakKeys {
  /** A longer modulus is refused before any arithmetic. */
  public static final int MAX_BITS = 16384;

  private static final int MIN_BITS = 2048;
  private static final int MIN_CURVE_BITS = 256;
  private static final int SMALL_FACTOR_BOUND = 752;
  private static final int FERMAT_ROUNDS = 100;

  private WeakKeys() {}

  public static List<Finding> check(SubjectKey key) {
    if (key instanceof SubjectKey.Rsa rsa) {
      return rsa(rsa.modulus(), rsa.exponent());
    }
    if (key instanceof SubjectKey.Ec ec) {
      return curve(ec);
    }
    return other((SubjectKey.Other) key);
  }

  private static List<Finding> rsa(BigInteger n, BigInteger e) {
    int bits = n.bitLength();
    if (bits > MAX_BITS) {
      return List.of(
          serious(
              "size", "6.1.6", "the modulus has over " + MAX_BITS + " bits, too many to check"));
    }
    List<Finding> findings = new ArrayList<>();
    if (bits < MIN_BITS || bits % 8 != 0) {
      String problem = "the modulus has " + bits + " bits, and needs a multiple of 8 from ";
      findings.add(serious("size", "6.1.5", problem + MIN_BITS));
    }
    if (!e.testBit(0) || e.equals(ONE)) {
      findings.add(serious("exponent", "6.1.6", "the exponent is not an odd number of at least 3"));
    } else if (e.bitLength() < 17 || e.bitLength() > 256) {
      String problem = "the exponent is outside the advised range of 65537 to 2^256 - 1";
      findings.add(new Finding("exponent", "6.1.6", problem, true));
    }
    // The prime-power test also fires on many small factors, and would misreport them.
    OptionalInt factor = smallFactor(n);
    if (factor.isPresent()) {
      String problem = "the modulus is divisible by " + factor.getAsInt();
      findings.add(serious("small-factor", "6.1.6", problem));
    } else if (mayBePrimePower(n)) {
      String problem = "the modulus is a prime or a power of one, or falls to the test for that";
      findings.add(serious("prime-power", "6.1.6", problem));
    }
    if (fallsToFermat(n)) {
      String problem = "the primes are so close that Fermat's method finds them";
      findings.add(serious("fermat", "6.1.1.3(5)", problem));
    }
    if (Roca.matches(n)) {
      String problem = "the modulus bears the mark of the ROCA flaw, CVE-2017-15361";
      findings.add(serious("roca", "6.1.1.3(5)", problem));
    }
    return List.copyOf(findings);
  }

  private static OptionalInt smallFactor(BigInteger n) {
    return IntStream.range(2, SMALL_FACTOR_BOUND)
        .filter(divisor -> n.mod(BigInteger.valueOf(divisor)).signum() == 0)
        .findFirst();
  }

  /** If n is a power of the prime p, then p divides 2^n − 2. */
  private static boolean mayBePrimePower(BigInteger n) {
    Arithmetic arithmetic = Arithmetic.current();
    return !arithmetic.gcd(arithmetic.publicPower(TWO, n, n).subtract(TWO), n).equals(ONE);
  }

  /** Round i tries a = ⌈√n⌉ + i, for which a² − n is a square if the factors are close. */
  private static boolean fallsToFermat(BigInteger n) {
    BigInteger first = Integers.isqrt(n.subtract(ONE)).add(ONE);
    return Stream.iterate(first, a -> a.add(ONE))
        .limit(FERMAT_ROUNDS)
        .anyMatch(a -> Integers.exactRoot(a.multiply(a).subtract(n)).isPresent());
  }

  private static List<Finding> curve(SubjectKey.Ec key) {
    if (key.curve().isEmpty()) {
      return List.of(serious("curve", "6.1.5", "the curve is not a named one"));
    }
    int bits = key.key().getParameters().getN().bitLength();
    return when(
        bits < MIN_CURVE_BITS,
        serious("size", "6.1.5", "the curve has " + bits + " bits, and needs " + MIN_CURVE_BITS));
  }

  private static List<Finding> other(SubjectKey.Other key) {
    return switch (key.algorithm()) {
      case Oids.RSA, Oids.RSA_PSS, Oids.EC ->
          List.of(serious("unreadable", "6.1.5", "the key is " + key.description()));
      case Oids.DSA ->
          when(
              dsaBits(key) < MIN_BITS,
              serious("size", "6.1.5", "the DSA key has under " + MIN_BITS + " bits"));
      default -> List.of();
    };
  }

  private static int dsaBits(SubjectKey.Other key) {
    try {
      Fields algorithm = Der.lenient(key.canonical()).sequence().next().sequence();
      algorithm.next();
      return algorithm.last().integers(3).get(0).bitLength();
    } catch (FormatException noParameters) {
      return 0;
    }
  }

  private static List<Finding> when(boolean holds, Finding finding) {
    return holds ? List.of(finding) : List.of();
  }
}
