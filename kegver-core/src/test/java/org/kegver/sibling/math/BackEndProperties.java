package org.kegver.sibling.math;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.TWO;
import static java.math.BigInteger.ZERO;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/**
 * What every back end must compute: the same as {@link BigInteger#modPow}, and so as each other.
 */
public abstract class BackEndProperties {
  /** Sizes at which limbs, words and the carry of long rows change. */
  private static final int[] SIZES = {
    2, 54, 55, 56, 64, 65, 110, 111, 1024, 2048, 3072, 3358, 3359, 4096
  };

  protected abstract Arithmetic backEnd();

  @Property(tries = 60, seed = "1")
  void productsOfPowersAreThoseOfBigInteger(@ForAll long seed) {
    Random random = new Random(seed);
    BigInteger modulus = modulus(random);
    List<BigInteger> bases =
        Stream.generate(() -> unit(random, modulus)).limit(random.nextInt(4)).toList();
    List<BigInteger> exponents = exponents(random, bases.size());
    BigInteger expected = expected(bases, exponents, modulus);

    assertThat(backEnd().productOfSecretPowers(bases, exponents, modulus)).isEqualTo(expected);
  }

  @Property(tries = 4, seed = "2")
  void fixedBasesGiveTheSameBeforeAndAfterTheirTablesOnManyThreads(@ForAll long seed) {
    Random random = new Random(seed);
    BigInteger modulus = modulus(random);
    List<BigInteger> bases = List.of(unit(random, modulus), unit(random, modulus));
    Arithmetic.PublicProducts fixed = backEnd().fixedBases(bases, modulus);
    List<List<BigInteger>> uses = Stream.generate(() -> exponents(random, 2)).limit(160).toList();

    assertThat(uses.parallelStream().map(fixed))
        .containsExactlyElementsOf(
            uses.stream().map(use -> expected(bases, use, modulus)).toList());
    assertThat(fixed.timesPower(uses.get(0), TWO, modulus))
        .isEqualTo(fixed.apply(uses.get(0)).multiply(TWO.modPow(modulus, modulus)).mod(modulus));
  }

  @Property(tries = 20, seed = "3")
  void secretCombTakesAnySignAndSizeOnManyThreads(@ForAll long seed) {
    Random random = new Random(seed);
    BigInteger modulus = modulus(random);
    List<BigInteger> bases = List.of(unit(random, modulus), unit(random, modulus));
    Arithmetic.SecretProducts comb = backEnd().fixedBasesForSecrets(bases, modulus);
    List<Integer> sizes = List.of(0, random.nextInt(500));
    List<List<BigInteger>> uses = new ArrayList<>();
    // A block has 240 bits, of which the top one is the offset.
    for (BigInteger edge : List.of(ZERO, ONE, TWO.pow(239).subtract(ONE), TWO.pow(239))) {
      uses.addAll(List.of(List.of(edge, edge.not()), List.of(edge.not(), edge)));
      uses.add(exponents(random, 2));
    }

    assertThat(uses.parallelStream().map(use -> comb.product(use, sizes)))
        .containsExactlyElementsOf(
            uses.stream().map(use -> expected(bases, use, modulus)).toList());
  }

  @Property(tries = 30, seed = "4")
  void paddedPowerTakesAnySignAndSize(@ForAll long seed) {
    Random random = new Random(seed);
    BigInteger modulus = modulus(random);
    BigInteger base = unit(random, modulus);
    BigInteger exponent = exponents(random, 1).get(0);

    for (int size : new int[] {0, exponent.bitLength(), random.nextInt(800)}) {
      assertThat(backEnd().paddedSecretPower(base, exponent, size, modulus))
          .isEqualTo(base.modPow(exponent, modulus));
    }
  }

  /** Moduli of 1024 bits and full exponents are what OpenSSL pairs with AVX-512. */
  @Property(tries = 10, seed = "5")
  void secretPowersComeInTheirOrder(@ForAll long seed) {
    Random random = new Random(seed);
    BigInteger shared = new BigInteger(1024, random).setBit(1023).setBit(0);
    List<Arithmetic.SecretPower> powers =
        Stream.generate(
                () ->
                    new Arithmetic.SecretPower(
                        new BigInteger(1030, random).subtract(TWO.pow(1029)),
                        new BigInteger(random.nextInt(5) == 0 ? 0 : 1024, random),
                        random.nextInt(4) == 0 ? modulus(random) : shared))
            .limit(random.nextInt(8))
            .toList();

    assertThat(backEnd().secretPowers(powers))
        .isEqualTo(powers.stream().map(x -> x.base().modPow(x.exponent(), x.modulus())).toList());
  }

  /** Limbs of all ones make the largest sums. */
  @Example
  void noSumOverflows() {
    for (int bits : SIZES) {
      BigInteger modulus = TWO.pow(bits).subtract(ONE);
      for (BigInteger base :
          List.of(
              ZERO,
              ONE,
              modulus.subtract(ONE),
              modulus.subtract(TWO),
              modulus,
              modulus.pow(2).add(TWO))) {
        BigInteger exponent = BigInteger.valueOf(0xffff);
        BigInteger expected = base.modPow(exponent, modulus);

        assertThat(backEnd().secretPower(base, exponent, modulus)).isEqualTo(expected);
        assertThat(backEnd().publicPower(base, exponent, modulus)).isEqualTo(expected);
        var interleaved = new Interleaving<>(backEnd().ring(modulus));
        interleaved.addPower(base, exponent);
        assertThat(interleaved.value()).isEqualTo(expected);
      }
    }
  }

  @Example
  void publicPowerTakesAnEvenModulus() {
    assertThat(
            backEnd().publicPower(BigInteger.valueOf(3), BigInteger.TEN, BigInteger.valueOf(1000)))
        .isEqualTo(49);
  }

  @Example
  void primesAreThoseOfTheJdk() {
    assertThat(IntStream.range(-3, 600).mapToObj(BigInteger::valueOf))
        .allMatch(n -> backEnd().isProbablePrime(n) == (n.signum() > 0 && n.isProbablePrime(100)));
    // A Carmichael number that is a strong pseudoprime to the bases 2, 3, 5 and 7.
    assertThat(backEnd().isProbablePrime(BigInteger.valueOf(3_215_031_751L))).isFalse();
    assertThat(backEnd().isProbablePrime(TWO.pow(1279).subtract(ONE))).isTrue();
    assertThat(backEnd().isProbablePrime(TWO.pow(1277).subtract(ONE))).isFalse();
  }

  private static BigInteger expected(
      List<BigInteger> bases, List<BigInteger> exponents, BigInteger modulus) {
    BigInteger product = ONE;
    for (int i = 0; i < bases.size(); i++) {
      product = product.multiply(bases.get(i).modPow(exponents.get(i), modulus)).mod(modulus);
    }
    return product;
  }

  private static BigInteger modulus(Random random) {
    int bits = SIZES[random.nextInt(SIZES.length)];
    return new BigInteger(bits, random).setBit(bits - 1).setBit(0);
  }

  private static BigInteger unit(Random random, BigInteger modulus) {
    return Stream.generate(() -> new BigInteger(modulus.bitLength() + 8, random))
        .filter(value -> value.gcd(modulus).equals(ONE))
        .findFirst()
        .orElseThrow();
  }

  /** Of both signs, and often at the edge of a table's stride of 128 bits. */
  private static List<BigInteger> exponents(Random random, int count) {
    List<BigInteger> exponents = new ArrayList<>();
    while (exponents.size() < count) {
      BigInteger edge =
          TWO.pow(128 * random.nextInt(3)).add(BigInteger.valueOf(random.nextInt(3) - 1));
      BigInteger size = random.nextInt(3) == 0 ? edge : new BigInteger(random.nextInt(700), random);
      exponents.add(random.nextBoolean() ? size : size.negate());
    }
    return exponents;
  }
}
