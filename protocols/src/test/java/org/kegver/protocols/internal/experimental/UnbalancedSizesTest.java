package org.kegver.protocols.internal.experimental;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.SplittableRandom;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.kegver.sibling.math.Sieve;

/** Computes the table of strengths in docs/internals/experimental-keys.md. */
class UnbalancedSizesTest {
  private static final int STEPS = 500;
  private static final double EULER = 0.5772156649;

  /** Dickman's ρ, in so many steps to the unit. */
  private static final double[] RHO = dickman(60);

  @Test
  void rhoHasItsKnownValues() {
    assertThat(RHO[2 * STEPS]).isCloseTo(1 - Math.log(2), within(1e-5));
    assertThat(log2(RHO[8 * STEPS])).as("the paper's 2^-24").isCloseTo(-24.9, within(0.1));
    assertThat(tail(0)).isCloseTo(1, within(0.01));
  }

  @Test
  void theModelIsJustAboveWhatRealNumbersDo() {
    int bits = 12;
    int[] primes = new Sieve(1 << bits).primes();
    SplittableRandom random = new SplittableRandom(1);
    double[] shares = new double[4];
    int samples = 20_000;
    for (int i = 0; i < samples; i++) {
      long number = random.nextLong(1, Long.MAX_VALUE);
      long rest = number >> Long.numberOfTrailingZeros(number);
      for (int prime : primes) {
        while (rest % prime == 0) {
          rest /= prime;
        }
      }
      for (int u = 1; u < shares.length; u++) {
        shares[u] += number / rest > 1L << (u * bits) ? 1.0 / samples : 0;
      }
    }
    for (int u = 1; u < shares.length; u++) {
      assertThat(shares[u] / tail(u)).isBetween(0.7, 1.0);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "512, 4096, -2.5, -1.0, 37",
    "1024, 8192, -14, -5.6, 58",
    "2048, 8192, -48, -20, 84",
    "3072, 4096, -90, -39, 102",
    "4096, 4096, -136, -60, 115"
  })
  void theTable(int prime, int cofactor, double at150, double at274, double strength) {
    UnbalancedSizes sizes = new UnbalancedSizes(prime, cofactor);
    assertThat(log2(exposed(sizes, 150))).isCloseTo(at150, within(0.6));
    assertThat(log2(exposed(sizes, 274))).isCloseTo(at274, within(0.6));
    assertThat(strength(sizes)).isCloseTo(strength, within(0.6));
  }

  @Test
  void theSizesInUseAreAsStrongAsRsa2048AndShorterOnesAreNot() {
    assertThat(UnbalancedSizes.OFFERED).allMatch(sizes -> strength(sizes) > 112);
    assertThat(strength(new UnbalancedSizes(3584, 8192))).isLessThan(112);
    assertThat(strength(new UnbalancedSizes(4096, 3072))).isLessThan(112);
  }

  /** A lattice needs the small factors to leave less of the cofactor than the prime has. */
  @Test
  void aSingleServersLatticeIsNoEasierThanThat() {
    UnbalancedSizes sizes = UnbalancedSizes.ONE_SERVER;
    double spare = sizes.cofactor() - sizes.prime();
    assertThat(strength(bits -> tail(spare / bits))).isGreaterThan(strength(sizes));
    assertThat(strength(sizes)).isCloseTo(116, within(0.6));
    // The factors that leave 1024 bits of a cofactor of 4096, which a lattice of 16 rows takes.
    assertThat(strength(bits -> tail(3072.0 / bits))).isLessThan(112);
  }

  private static double strength(UnbalancedSizes sizes) {
    return strength(bits -> exposed(sizes, bits));
  }

  /** The least work for each success, in bits, over all sizes of factor that one may look for. */
  private static double strength(IntToDoubleFunction odds) {
    return IntStream.range(80, 1200)
        .filter(bits -> odds.applyAsDouble(bits) > 0)
        .mapToDouble(bits -> ecmWork(bits) - log2(odds.applyAsDouble(bits)))
        .min()
        .orElseThrow();
  }

  /**
   * The share of keys for which the factors up to this size leave under 256 bits of a padded
   * message unknown, or are all of the cofactor.
   */
  private static double exposed(UnbalancedSizes sizes, int factorBits) {
    int smooth = STEPS * sizes.cofactor() / factorBits;
    return tail((sizes.prime() - 8.0 - 256) / factorBits) + (smooth < RHO.length ? RHO[smooth] : 0);
  }

  /** The odds that a random number's factors up to b bits make more than u·b bits together. */
  private static double tail(double u) {
    return IntStream.range((int) (u * STEPS), RHO.length).mapToDouble(i -> RHO[i]).sum()
        * Math.exp(-EULER)
        / STEPS;
  }

  private static double ecmWork(int bits) {
    double ln = bits * Math.log(2);
    return Math.sqrt(2 * ln * Math.log(ln)) / Math.log(2);
  }

  /** u·ρ(u) is the integral of ρ from u − 1 to u; this is the trapezoid rule on that. */
  private static double[] dickman(int units) {
    double[] rho = new double[units * STEPS];
    for (int i = 0; i < rho.length; i++) {
      double sum = 0;
      for (int j = i - STEPS + 1; i > STEPS && j < i; j++) {
        sum += rho[j];
      }
      rho[i] = i <= STEPS ? 1 : (sum + rho[i - STEPS] / 2) / (i - 0.5);
    }
    return rho;
  }

  private static double log2(double value) {
    return Math.log(value) / Math.log(2);
  }
}
