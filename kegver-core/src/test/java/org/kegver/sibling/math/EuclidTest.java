package org.kegver.sibling.math;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigInteger;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class EuclidTest {
  @Property(tries = 300, seed = "4")
  void gcdAndInverseAreThoseOfBigInteger(@ForAll long seed) {
    Random random = new Random(seed);
    BigInteger modulus = new BigInteger(random.nextInt(600), random).add(BigInteger.ONE);
    BigInteger size = new BigInteger(random.nextInt(700), random);
    BigInteger value = random.nextBoolean() ? size : size.negate();

    assertThat(Arithmetic.java().gcd(value, modulus)).isEqualTo(value.gcd(modulus));
    if (value.gcd(modulus).equals(BigInteger.ONE)) {
      assertThat(Euclid.inverse(value, modulus)).isEqualTo(value.modInverse(modulus));
    } else {
      assertThatThrownBy(() -> Euclid.inverse(value, modulus))
          .isInstanceOf(ArithmeticException.class);
    }
  }

  @Property(tries = 300, seed = "3")
  void leapsStopWhereSingleStepsDo(@ForAll long seed) {
    Random random = new Random(seed);
    int bits = 64 + random.nextInt(2048);
    BigInteger modulus = new BigInteger(bits, random).setBit(bits - 1);
    // A short value gives a huge first quotient, and a rough limit stops the run anywhere.
    BigInteger value =
        new BigInteger(random.nextBoolean() ? bits - 1 : random.nextInt(bits), random);
    BigInteger limit =
        random.nextBoolean() ? modulus.sqrt() : new BigInteger(random.nextInt(bits), random);

    BigInteger[] remainders = {modulus, value};
    BigInteger[] cofactors = {BigInteger.ZERO, BigInteger.ONE};
    while (remainders[1].compareTo(limit) > 0) {
      BigInteger[] division = remainders[0].divideAndRemainder(remainders[1]);
      remainders = new BigInteger[] {remainders[1], division[1]};
      cofactors =
          new BigInteger[] {cofactors[1], cofactors[0].add(division[0].multiply(cofactors[1]))};
    }

    assertThat(Euclid.shortCofactor(modulus, value, limit)).isEqualTo(cofactors[1]);
  }
}
