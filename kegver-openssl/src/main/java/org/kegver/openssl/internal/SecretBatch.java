package org.kegver.openssl.internal;

import static org.kegver.openssl.internal.LibCrypto.checked;

import java.math.BigInteger;
import java.util.IdentityHashMap;
import java.util.List;
import org.kegver.sibling.math.Arithmetic.SecretPower;

/**
 * Powers by the constant-time routines of OpenSSL's own RSA. They share the native copy of each
 * number, and the Montgomery context of each modulus. Closing clears all of these.
 */
final class SecretBatch implements AutoCloseable {
  private final NativeHandle context = NativeHandle.context();
  private final NativeHandle first = NativeHandle.number();
  private final NativeHandle second = NativeHandle.number();

  // These go by identity, since hashing a secret would show in the cache.
  private final IdentityHashMap<BigInteger, NativeHandle> numbers = new IdentityHashMap<>();
  private final IdentityHashMap<BigInteger, NativeHandle> montgomeries = new IdentityHashMap<>();

  /** With AVX-512 IFMA, OpenSSL computes a pair at once. Without it, one follows the other. */
  List<BigInteger> pair(SecretPower a, SecretPower b) {
    checked(
        LibCrypto.BN_mod_exp_mont_consttime_x2(
            first.pointer,
            number(a.base()),
            number(a.exponent()),
            number(a.modulus()),
            montgomery(a.modulus()),
            second.pointer,
            number(b.base()),
            number(b.exponent()),
            number(b.modulus()),
            montgomery(b.modulus()),
            context.pointer));
    return List.of(first.value(a.modulus()), second.value(b.modulus()));
  }

  BigInteger single(SecretPower a) {
    checked(
        LibCrypto.BN_mod_exp_mont_consttime(
            first.pointer,
            number(a.base()),
            number(a.exponent()),
            number(a.modulus()),
            context.pointer,
            montgomery(a.modulus())));
    return first.value(a.modulus());
  }

  private long number(BigInteger value) {
    return numbers.computeIfAbsent(value, NativeHandle::secret).pointer;
  }

  private long montgomery(BigInteger modulus) {
    NativeHandle montgomery = montgomeries.get(modulus);
    if (montgomery == null) {
      montgomery = NativeHandle.montgomery();
      montgomeries.put(modulus, montgomery);
      checked(LibCrypto.BN_MONT_CTX_set(montgomery.pointer, number(modulus), context.pointer));
    }
    return montgomery.pointer;
  }

  @Override
  public void close() {
    List.of(context, first, second).forEach(NativeHandle::close);
    numbers.values().forEach(NativeHandle::close);
    montgomeries.values().forEach(NativeHandle::close);
  }
}
