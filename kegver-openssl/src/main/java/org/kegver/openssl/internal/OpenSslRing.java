package org.kegver.openssl.internal;

import static java.lang.ref.Reference.reachabilityFence;
import static org.kegver.openssl.internal.LibCrypto.checked;

import java.math.BigInteger;
import org.kegver.sibling.math.Ring;

/** Residues in OpenSSL's Montgomery form, for public values. */
final class OpenSslRing implements Ring<Handle> {
  private static final ThreadLocal<Handle> CONTEXT = ThreadLocal.withInitial(Handle::context);

  private final BigInteger modulus;
  private final Handle montgomery = Handle.montgomery();

  OpenSslRing(BigInteger modulus) {
    this.modulus = modulus;
    try (Handle number = Handle.number(modulus)) {
      checked(LibCrypto.setMontgomery(montgomery.pointer, number.pointer, context()));
    } finally {
      reachabilityFence(montgomery);
    }
  }

  @Override
  public Handle enter(BigInteger value) {
    Handle residue = Handle.number(value.mod(modulus));
    try {
      checked(
          LibCrypto.toMontgomery(residue.pointer, residue.pointer, montgomery.pointer, context()));
      return residue;
    } finally {
      reachabilityFence(residue);
      reachabilityFence(montgomery);
    }
  }

  @Override
  public BigInteger leave(Handle residue) {
    try (Handle number = Handle.number()) {
      checked(
          LibCrypto.fromMontgomery(number.pointer, residue.pointer, montgomery.pointer, context()));
      return number.value(modulus);
    } finally {
      reachabilityFence(residue);
      reachabilityFence(montgomery);
    }
  }

  @Override
  public Handle product(Handle a, Handle b) {
    Handle result = Handle.number();
    multiply(result, a, b);
    return result;
  }

  @Override
  public void multiplyInto(Handle target, Handle factor) {
    multiply(target, target, factor);
  }

  private void multiply(Handle result, Handle a, Handle b) {
    try {
      checked(
          LibCrypto.multiply(result.pointer, a.pointer, b.pointer, montgomery.pointer, context()));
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
