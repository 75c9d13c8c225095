package org.kegver.protocols.internal.sharedkey.twoparty;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.kegver.protocols.internal.sharedkey.keygen.PrimeLayout;
import org.kegver.protocols.internal.sharedkey.keygen.Products;
import org.kegver.protocols.internal.sharedkey.run.Runs;

class GilboaTest {
  @Test
  void sharesAddUpToTheProductModuloEveryPrimeOfTheLargestKey() {
    int[] primes = new PrimeLayout(4096, 2).wholeBasis().primes();
    int[] largest = Arrays.stream(primes).map(prime -> prime - 1).toArray();
    int[] random = Arrays.stream(primes).map(new Random(1)::nextInt).toArray();
    int[][] f = {largest, random};
    int[][] g = {random, largest};

    int[] opened =
        Runs.results(
                2,
                run ->
                    new Products(run, Gilboa.begin(run, true))
                        .open("products", f[run.self()], g[run.self()], primes))
            .get(0);

    for (int i = 0; i < primes.length; i++) {
      assertThat(opened[i])
          .isEqualTo((largest[i] + random[i]) * (largest[i] + random[i]) % primes[i]);
    }
  }

  @Test
  void sharesAddUpToTheProductModuloALargeNumber() {
    BigInteger modulus = new PrimeLayout(512, 2).fieldPrime();
    List<BigInteger> f = List.of(modulus.subtract(ONE), new BigInteger(600, new Random(1)));
    List<BigInteger> g = List.of(ZERO, new BigInteger(500, new Random(2)));

    List<BigInteger> opened =
        Runs.results(
                2,
                run ->
                    new Products(run, Gilboa.begin(run, false))
                        .open(
                            "product",
                            List.of(f.get(run.self())),
                            List.of(g.get(run.self())),
                            modulus))
            .get(0);

    assertThat(opened).containsExactly(f.get(0).add(f.get(1)).multiply(g.get(1)).mod(modulus));
  }

  /** The figures of the design, which the size of a message and the time for a key depend on. */
  @ParameterizedTest
  @CsvSource({
    "1024, 373, 184, 743",
    "2048, 739, 2, 1481",
    "3072, 1093, 3, 2203",
    "4096, 1459, 323, 2897"
  })
  void thePrimesAreTheExpectedOnes(int bits, int lastOfSieve, int multiple, int last) {
    PrimeLayout layout = new PrimeLayout(bits, 2);

    assertThat(layout.sieve().primes()).endsWith(lastOfSieve);
    assertThat(layout.shareBound().divide(layout.sieve().product())).isEqualTo(multiple);
    assertThat(layout.wholeBasis().primes()).endsWith(last);
  }
}
