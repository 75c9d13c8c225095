package org.kegver.sibling.math;

import java.math.BigInteger;
import java.util.List;

/** Arithmetic on {@link BigInteger} for single public powers, and on {@link Limbs} for the rest. */
final class JavaArithmetic implements Arithmetic {
  static final JavaArithmetic INSTANCE = new JavaArithmetic();

  private JavaArithmetic() {}

  @Override
  public String name() {
    return "pure Java";
  }

  @Override
  public Ring<?> ring(BigInteger modulus) {
    return new Limbs(modulus);
  }

  @Override
  public BigInteger publicPower(BigInteger base, BigInteger exponent, BigInteger modulus) {
    return base.modPow(exponent, modulus);
  }

  @Override
  public BigInteger productOfSecretMagnitudes(
      List<BigInteger> bases, List<BigInteger> exponents, BigInteger modulus) {
    return FixedWindows.product(new Limbs(modulus), bases, exponents);
  }
}
