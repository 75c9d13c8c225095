package org.kegver.openssl.internal;

import static org.kegver.openssl.internal.LibCrypto.checked;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import org.kegver.sibling.math.Arithmetic;
import org.kegver.sibling.math.Arithmetic.Ring;

/** Computes powers with OpenSSL. */
final class OpenSslArithmetic implements Arithmetic {
  /** Tells OpenSSL to make its own Montgomery context. */
  private static final long NONE = 0;

  @Override
  public String name() {
    return "OpenSSL " + LibCrypto.OpenSSL_version(LibCrypto.VERSION_STRING);
  }

  @Override
  public Ring<?> ring(BigInteger modulus) {
    return new OpenSslRing(requireOdd(modulus));
  }

  @Override
  public BigInteger publicPower(BigInteger base, BigInteger exponent, BigInteger modulus) {
    if (!modulus.testBit(0)) {
      return Arithmetic.java().publicPower(base, exponent, modulus);
    }
    try (NativeHandle context = NativeHandle.context();
        NativeHandle b = NativeHandle.number(base.mod(modulus));
        NativeHandle e = NativeHandle.number(exponent);
        NativeHandle m = NativeHandle.number(modulus);
        NativeHandle result = NativeHandle.number()) {
      checked(
          LibCrypto.BN_mod_exp_mont(
              result.pointer, b.pointer, e.pointer, m.pointer, context.pointer, NONE));
      return result.value(modulus);
    }
  }

  @Override
  public BigInteger productOfSecretMagnitudes(
      List<BigInteger> bases, List<BigInteger> exponents, BigInteger modulus) {
    BigInteger product = BigInteger.ONE.mod(requireOdd(modulus));
    try (SecretBatch batch = new SecretBatch()) {
      for (int i = 0; i < bases.size(); i++) {
        BigInteger power = batch.single(new SecretPower(bases.get(i), exponents.get(i), modulus));
        product = i == 0 ? power : multiply(product, power, modulus);
      }
    }
    return product;
  }

  @Override
  public List<BigInteger> secretPowers(List<SecretPower> powers) {
    List<BigInteger> results = new ArrayList<>();
    try (SecretBatch batch = new SecretBatch()) {
      for (int i = 0; i + 1 < powers.size(); i += 2) {
        results.addAll(batch.pair(reduced(powers.get(i)), reduced(powers.get(i + 1))));
      }
      if (results.size() < powers.size()) {
        results.add(batch.single(reduced(powers.get(results.size()))));
      }
    }
    return results;
  }

  /** The routine for AVX-512 does not reduce its bases. */
  private static SecretPower reduced(SecretPower power) {
    BigInteger modulus = requireOdd(power.modulus());
    return new SecretPower(power.base().mod(modulus), power.exponent(), modulus);
  }

  private static BigInteger requireOdd(BigInteger modulus) {
    if (modulus.signum() <= 0 || !modulus.testBit(0)) {
      throw new IllegalArgumentException("the modulus must be odd and positive");
    }
    return modulus;
  }
}
