package org.kegver.protocols.internal.offload;

import java.math.BigInteger;
import org.kegver.sibling.math.Arithmetic;

/** One power to compute: the modulus is odd, the base is below it, and nothing is negative. */
public record Power(BigInteger base, BigInteger exponent, BigInteger modulus) {
  public Power {
    CallLimits.requireModulus(modulus);
    CallLimits.requireExponent(exponent, modulus);
    CallLimits.requireBase(base, modulus);
  }

  /** A server cannot know which exponents are secret, so it treats them all as secret. */
  public BigInteger compute() {
    return Arithmetic.current().secretPower(base, exponent, modulus);
  }

  @Override
  public String toString() {
    return "a power modulo a number of " + modulus.bitLength() + " bits";
  }
}
