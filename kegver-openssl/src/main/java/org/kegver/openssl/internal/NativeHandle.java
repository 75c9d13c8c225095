package org.kegver.openssl.internal;

import com.sun.jna.Memory;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.function.LongConsumer;

/**
 * Memory that OpenSSL allocated, freed on close or by garbage collection. Code that passes the
 * pointer to a native call must keep the handle reachable until that call returns.
 */
final class NativeHandle implements AutoCloseable {
  private static final Cleaner CLEANER = Cleaner.create();

  final long pointer;
  private final Cleaner.Cleanable cleanable;

  private NativeHandle(long pointer, LongConsumer free) {
    this.pointer = LibCrypto.checked(pointer);
    this.cleanable = CLEANER.register(this, () -> free.accept(pointer));
  }

  /** Scratch space for one thread. Freeing it also clears it. */
  static NativeHandle context() {
    return new NativeHandle(LibCrypto.BN_CTX_new(), LibCrypto::BN_CTX_free);
  }

  static NativeHandle montgomery() {
    return new NativeHandle(LibCrypto.BN_MONT_CTX_new(), LibCrypto::BN_MONT_CTX_free);
  }

  static NativeHandle number() {
    return new NativeHandle(LibCrypto.BN_new(), LibCrypto::BN_clear_free);
  }

  /** A number that is not negative. */
  static NativeHandle number(BigInteger value) {
    if (value.signum() < 0) {
      throw new IllegalArgumentException("the number is negative");
    }
    byte[] bytes = value.toByteArray();
    // JNA would pass an array through its own copy, and free that copy without clearing it.
    try (Memory buffer = new Memory(bytes.length)) {
      buffer.write(0, bytes, 0, bytes.length);
      long pointer = LibCrypto.BN_bin2bn(buffer, bytes.length, 0);
      buffer.clear();
      return new NativeHandle(pointer, LibCrypto::BN_clear_free);
    } finally {
      Arrays.fill(bytes, (byte) 0);
    }
  }

  /** A number that OpenSSL is to treat as secret in every step. */
  static NativeHandle secret(BigInteger value) {
    NativeHandle number = number(value);
    LibCrypto.BN_set_flags(number.pointer, LibCrypto.FLAG_CONSTANT_TIME);
    return number;
  }

  /** This number, which is below the modulus. */
  BigInteger value(BigInteger modulus) {
    byte[] bytes = new byte[modulus.bitLength() / 8 + 1];
    try (Memory buffer = new Memory(bytes.length)) {
      if (LibCrypto.BN_bn2binpad(pointer, buffer, bytes.length) != bytes.length) {
        throw new IllegalStateException("OpenSSL gave a number above the modulus");
      }
      buffer.read(0, bytes, 0, bytes.length);
      buffer.clear();
      return new BigInteger(1, bytes);
    } finally {
      Arrays.fill(bytes, (byte) 0);
      Reference.reachabilityFence(this);
    }
  }

  @Override
  public void close() {
    cleanable.clean();
  }
}
