package org.kegver.sibling.proof;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigInteger;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.kegver.Seeded;

/** Trapdoors that fail one check each, in groups small enough to write down. */
class TrapdoorPowersTest {
  private static final BigInteger H = BigInteger.valueOf(4);
  private static final BigInteger LOGARITHM = BigInteger.valueOf(5);

  @Test
  void aSoundTrapdoorGivesTheSameCommitments() throws ProofException {
    List<BigInteger> values = List.of(BigInteger.TEN);

    assertThat(open(23 * 47, 23, 47, 5).commitPublic(values, H))
        .isEqualTo(H.pow(5 * 10 + 4).mod(BigInteger.valueOf(23 * 47)));
  }

  @ParameterizedTest
  @CsvSource({
    "1081, 1, 1081, 5, its primes are not those of the modulus",
    "1081, 23, 59, 5, its primes are not those of the modulus",
    "529, 23, 23, 5, its primes are not those of the modulus",
    "63779, 1357, 47, 5, its factors are not primes",
    "63779, 47, 1357, 5, its factors are not primes",
    "1081, 23, 47, 6, its logarithms are not those of the generators"
  })
  void aFalseOneIsRefused(long modulus, long p, long q, long logarithm, String check) {
    assertThatThrownBy(() -> open(modulus, p, q, logarithm)).hasMessage(check);
  }

  private static FujisakiOkamoto open(long modulus, long p, long q, long logarithm)
      throws ProofException {
    BigInteger N = BigInteger.valueOf(modulus);
    Trapdoor trapdoor =
        new Trapdoor(
            BigInteger.valueOf(p), BigInteger.valueOf(q), List.of(BigInteger.valueOf(logarithm)));
    return new FujisakiOkamoto(N, H, List.of(H.modPow(LOGARITHM, N)))
        .withTrapdoor(trapdoor, Seeded.random("blinding"));
  }
}
