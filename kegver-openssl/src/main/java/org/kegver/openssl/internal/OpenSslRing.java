package org.kegver.openssl.internal;

import static java.lang.ref.Reference.reachabilityFence;
import static org.kegver.openssl.internal.LibCrypto.checked;

import java.math.BigInteger;
import org.kegver.sibling.math.Arithmetic.Ring;

/** Residues in OpenSSL's Montgomery form, for public values. */
final class OpenSslRing implements Ring<NativeHandle> {
  private static final ThreadLocal<NativeHandle> CONTEXT =
      ThreadLocal.withInitial(NativeHandle::context);

  private final BigInteger modulus;
  private final NativeHandle montgomery = NativeHandle.montgomery();

  OpenSslRing(BigInteger modulus) {
    this.modulus = modulus;
    try (NativeHandle number = NativeHandle.number(modulus)) {
      checked(LibCrypto.BN_MONT_CTX_set(montgomery.pointer, number.pointer, context()));
    } finally {
      reachabilityFence(montgomery);
    }
  }

  @Override
  public NativeHandle enter(BigInteger value) {
    NativeHandle residue = NativeHandle.number(value.mod(modulus));
    try {
      checked(
          LibCrypto.BN_to_montgomery(
              residue.pointer, residue.pointer, montgomery.pointer, context()));
      return residue;
    } finally {
      reachabilityFence(residue);
      reachabilityFence(montgomery);
    }
  }

  @Override
  public BigInteger leave(NativeHandle residue) {
    try (NativeHandle number = NativeHandle.number()) {
      checked(
          LibCrypto.BN_from_montgomery(
              number.pointer, residue.pointer, montgomery.pointer, context()));
      return number.value(modulus);
    } finally {
      reachabilityFence(residue);
      reachabilityFence(montgomery);
    }
  }

  @Override
  public NativeHandle product(NativeHandle a, NativeHandle b) {
    NativeHandle result = NativeHandle.number();
    multiply(result, a, b);
    return result;
  }

  @Override
  public void multiplyInto(NativeHandle target, NativeHandle factor) {
    multiply(target, target, factor);
  }

  private void multiply(NativeHandle result, NativeHandle a, NativeHandle b) {
    try {
      checked(
          LibCrypto.BN_mod_mul_montgomery(
              result.pointer, a.pointer, b.pointer, montgomery.pointer, context()));
    } finally {
      reachabilityFence(result);
      reachabilityFence(a);
      reachabilityFence(b);
      reachabilityFence(montgomery);
    }
  }

  private static long context() {
    return CONTEXT.get().pointer;
  }
}
