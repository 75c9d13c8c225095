package org.kegver.openssl.internal;

import static java.lang.ref.Reference.reachabilityFence;
import static org.kegver.openssl.internal.LibCrypto.checked;

import com.sun.jna.Memory;
import com.sun.jna.Pointer;
import java.math.BigInteger;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import org.kegver.sibling.math.Arithmetic.Ring;

/** Residues in OpenSSL's Montgomery form. */
final class OpenSslRing implements Ring<NativeHandle> {
  private static final ThreadLocal<NativeHandle> CONTEXT =
      ThreadLocal.withInitial(NativeHandle::context);

  private static final ThreadLocal<Transfer> TRANSFER =
      ThreadLocal.withInitial(() -> new Transfer(1));

  /** Native memory through which one thread passes words. */
  private static final class Transfer {
    final Memory memory;
    final LongBuffer words;

    Transfer(int count) {
      memory = new Memory((long) count * Long.BYTES);
      words = memory.getByteBuffer(0, memory.size()).order(ByteOrder.LITTLE_ENDIAN).asLongBuffer();
    }

    static Transfer of(int count) {
      if (TRANSFER.get().words.capacity() < count) {
        TRANSFER.set(new Transfer(count));
      }
      return TRANSFER.get();
    }

    long address() {
      return Pointer.nativeValue(memory);
    }
  }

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

  @Override
  public long[] words(NativeHandle residue) {
    long[] words = new long[(modulus.bitLength() + Long.SIZE - 1) / Long.SIZE];
    Transfer transfer = Transfer.of(words.length);
    int length = words.length * Long.BYTES;
    try {
      if (LibCrypto.BN_bn2lebinpad(residue.pointer, transfer.address(), length) != length) {
        throw new IllegalStateException("OpenSSL gave a number above the modulus");
      }
    } finally {
      reachabilityFence(residue);
    }
    transfer.words.get(0, words);
    return words;
  }

  /** OpenSSL skips leading zero bytes, so it is given a leading 1, which is then cut off. */
  @Override
  public void load(NativeHandle target, long[] words) {
    Transfer transfer = Transfer.of(words.length + 1);
    transfer.words.put(0, words).put(words.length, 1);
    try {
      checked(
          LibCrypto.BN_lebin2bn(transfer.address(), words.length * Long.BYTES + 1, target.pointer));
      checked(LibCrypto.BN_mask_bits(target.pointer, words.length * Long.SIZE));
    } finally {
      reachabilityFence(target);
    }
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
