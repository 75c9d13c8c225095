package org.kegver.protocols.internal.sharedkey.keygen;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.kegver.protocols.internal.sharedkey.share.Quorum;
import org.kegver.sibling.math.Sieve;

class PrimeLayoutTest {
  /** The figures were worked out apart from this code. */
  @ParameterizedTest
  @CsvSource({
    "1024, 373, 184, 743, 1113",
    "2048, 739, 2, 1481, 3596",
    "3072, 1093, 3, 2203, 7219",
    "4096, 1459, 323, 2897, 11883"
  })
  void twoServersHaveTheDocumentedSizes(
      int bits, int sieve, int multiples, int last, int expected) {
    PrimeLayout layout = new PrimeLayout(bits, 2);

    assertThat(layout.sieve().primes()).startsWith(3, 5, 7).endsWith(sieve);
    assertThat(layout.shareBound())
        .isEqualTo(layout.sieve().product().multiply(BigInteger.valueOf(multiples)));
    assertThat(layout.wholeBasis().primes()).endsWith(last);
    assertThat(layout.expectedCandidates()).isBetween(expected - 2, expected + 2);
  }

  @ParameterizedTest
  @ValueSource(ints = {512, 1024, 2048, 3072, 4096})
  void everyPrimeAndModulusHasItsFullSize(int bits) {
    assertThat(new PrimeLayout(bits, 2).fieldPrime().isProbablePrime(2)).isTrue();
    for (int servers = 2; servers <= Quorum.MAX_SERVERS; servers++) {
      PrimeLayout layout = new PrimeLayout(bits, servers);
      BigInteger most = layout.shareBound().subtract(ONE).multiply(BigInteger.valueOf(servers));

      assertThat(layout.prime(ZERO).pow(2).bitLength()).isEqualTo(bits);
      assertThat(layout.prime(most).bitLength()).isEqualTo(bits / 2);
      assertThat(layout.cap() / (double) layout.expectedCandidates()).isBetween(35.0, 42.0);
    }
  }

  @Test
  void residuesAndTheirCombinationAreInverse() {
    CrtBasis basis = new PrimeLayout(4096, 2).wholeBasis();
    Random random = new Random(1);
    for (BigInteger value :
        List.of(ZERO, basis.product().subtract(ONE), new BigInteger(4090, random))) {
      int[] residues = basis.residues(value);

      assertThat(residues[7]).isEqualTo(value.mod(BigInteger.valueOf(23)).intValue());
      assertThat(basis.combine(residues)).isEqualTo(value);
    }
  }

  /** All digits of 2^4096 − 1 are as large as can be, and so are the primes. */
  @Test
  void trialDivisionIsExactAtItsLimits() {
    TrialDivision largest = new TrialDivision(new PrimeLayout(512, 3), 1 << 21, 155_000, 1);
    int[] all = new Sieve(1 << 21).primes();
    int[] tried =
        Arrays.copyOfRange(all, new PrimeLayout(512, 3).sieve().size() + 155_000, all.length);
    BigInteger ones = BigInteger.ONE.shiftLeft(4096).subtract(BigInteger.ONE);
    for (int prime : tried) {
      BigInteger multiple = ones.subtract(ones.mod(BigInteger.valueOf(prime)));
      BigInteger next = multiple.subtract(BigInteger.ONE);

      assertThat(largest.findsFactor(multiple)).isTrue();
      assertThat(largest.findsFactor(next))
          .isEqualTo(
              Arrays.stream(tried).anyMatch(p -> next.mod(BigInteger.valueOf(p)).signum() == 0));
    }
    assertThat(tried).hasSizeGreaterThan(256);
    assertThatThrownBy(() -> new TrialDivision((1 << 21) + 1)).hasMessageContaining("exact only");
  }

  @Test
  void theServersPartsOfTrialDivisionCoverEveryPrimeOnce() {
    PrimeLayout layout = new PrimeLayout(1024, 3);
    List<TrialDivision> parts =
        IntStream.range(0, 3).mapToObj(i -> new TrialDivision(layout, 1 << 14, i, 3)).toList();
    BigInteger large = BigInteger.probablePrime(300, new Random(2));
    int[] primes = new Sieve((1 << 14) + 100).primes();
    for (int i = 0; i < primes.length; i++) {
      BigInteger n = large.pow(1 + i % 3).multiply(BigInteger.valueOf(primes[i]));

      assertThat(parts.stream().filter(part -> part.findsFactor(n)))
          .hasSize(i >= layout.sieve().size() && primes[i] < 1 << 14 ? 1 : 0);
    }
  }
}
