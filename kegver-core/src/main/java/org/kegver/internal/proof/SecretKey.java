package org.kegver.internal.proof;

import java.math.BigInteger;

/** The numbers of a private key. */
public sealed interface SecretKey {
  /** An RSA key with the exponent 65537. */
  record Rsa(BigInteger p, BigInteger q) implements SecretKey {
    @Override
    public String toString() {
      return "Rsa[secret]";
    }
  }

  /** An EC key. */
  record Ec(Curve curve, BigInteger scalar) implements SecretKey {
    @Override
    public String toString() {
      return "Ec[secret]";
    }
  }
}
