package org.kegver.openssl.internal;

import com.sun.jna.Library;
import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;
import java.net.URL;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The functions that we call, which OpenSSL 3 and 4 declare alike. A pointer is a long, so this is
 * for 64-bit systems only.
 */
@SuppressWarnings("checkstyle:MethodName") // JNA finds each function by its name in C.
final class LibCrypto {
  static final int VERSION_STRING = 6;
  static final int FLAG_CONSTANT_TIME = 4;

  private LibCrypto() {}

  /** Binds the functions, or throws a {@link LinkageError}. */
  static void bind(String file) {
    Native.register(
        LibCrypto.class,
        NativeLibrary.getInstance(file, Map.of(Library.OPTION_CLASSLOADER, new NoResources())));
  }

  /** If the system lacks a library, JNA would open every jar to look for it, and load it. */
  private static final class NoResources extends ClassLoader {
    @Override
    public @Nullable URL getResource(String name) {
      return null;
    }
  }

  /** Checks a result. These functions fail only when memory runs out, and then return 0. */
  static long checked(long result) {
    if (result == 0) {
      throw new IllegalStateException("OpenSSL could not compute");
    }
    return result;
  }

  static native String OpenSSL_version(int kind);

  static native long BN_new();

  static native void BN_clear_free(long number);

  static native void BN_set_flags(long number, int flags);

  static native long BN_bin2bn(Pointer bigEndian, int length, long into);

  static native int BN_bn2binpad(long number, Pointer into, int length);

  static native long BN_lebin2bn(long littleEndian, int length, long into);

  static native int BN_bn2lebinpad(long number, long into, int length);

  static native int BN_mask_bits(long number, int bits);

  static native long BN_CTX_new();

  static native void BN_CTX_free(long context);

  static native long BN_MONT_CTX_new();

  static native int BN_MONT_CTX_set(long montgomery, long modulus, long context);

  static native void BN_MONT_CTX_free(long montgomery);

  static native int BN_to_montgomery(long result, long number, long montgomery, long context);

  static native int BN_from_montgomery(long result, long number, long montgomery, long context);

  static native int BN_mod_mul_montgomery(
      long result, long a, long b, long montgomery, long context);

  static native int BN_mod_exp_mont(
      long result, long base, long exponent, long modulus, long context, long montgomery);

  static native int BN_mod_exp_mont_consttime_x2(
      long result1,
      long base1,
      long exponent1,
      long modulus1,
      long montgomery1,
      long result2,
      long base2,
      long exponent2,
      long modulus2,
      long montgomery2,
      long context);

  static native int BN_mod_exp_mont_consttime(
      long result, long base, long exponent, long modulus, long context, long montgomery);
}
