package org.kegver.openssl.internal;

import com.sun.jna.FunctionMapper;
import com.sun.jna.Library;
import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;
import java.util.Map;

/**
 * The functions that we call, which OpenSSL 3 and 4 declare alike. A pointer is a long, so this is
 * for 64-bit systems only.
 */
final class LibCrypto {
  static final int VERSION_STRING = 6;
  static final int FLAG_CONSTANT_TIME = 4;

  private static final Map<String, String> SYMBOLS =
      Map.ofEntries(
          Map.entry("version", "OpenSSL_version"),
          Map.entry("newNumber", "BN_new"),
          Map.entry("clearAndFree", "BN_clear_free"),
          Map.entry("setFlags", "BN_set_flags"),
          Map.entry("fromBytes", "BN_bin2bn"),
          Map.entry("toBytes", "BN_bn2binpad"),
          Map.entry("newContext", "BN_CTX_new"),
          Map.entry("freeContext", "BN_CTX_free"),
          Map.entry("newMontgomery", "BN_MONT_CTX_new"),
          Map.entry("setMontgomery", "BN_MONT_CTX_set"),
          Map.entry("freeMontgomery", "BN_MONT_CTX_free"),
          Map.entry("toMontgomery", "BN_to_montgomery"),
          Map.entry("fromMontgomery", "BN_from_montgomery"),
          Map.entry("multiply", "BN_mod_mul_montgomery"),
          Map.entry("power", "BN_mod_exp_mont"),
          Map.entry("constantTimePower", "BN_mod_exp_mont_consttime"));

  private LibCrypto() {}

  /** Binds the functions, or throws a {@link LinkageError}. */
  static void bind(String file) {
    FunctionMapper mapper = (library, method) -> SYMBOLS.get(method.getName());
    Native.register(
        LibCrypto.class,
        NativeLibrary.getInstance(file, Map.of(Library.OPTION_FUNCTION_MAPPER, mapper)));
  }

  /** Checks a result. These functions fail only when memory runs out, and then return 0. */
  static long checked(long result) {
    if (result == 0) {
      throw new IllegalStateException("OpenSSL could not compute");
    }
    return result;
  }

  static native String version(int kind);

  static native long newNumber();

  static native void clearAndFree(long number);

  static native void setFlags(long number, int flags);

  static native long fromBytes(Pointer bigEndian, int length, long into);

  static native int toBytes(long number, Pointer into, int length);

  static native long newContext();

  static native void freeContext(long context);

  static native long newMontgomery();

  static native int setMontgomery(long montgomery, long modulus, long context);

  static native void freeMontgomery(long montgomery);

  static native int toMontgomery(long result, long number, long montgomery, long context);

  static native int fromMontgomery(long result, long number, long montgomery, long context);

  static native int multiply(long result, long a, long b, long montgomery, long context);

  static native int power(
      long result, long base, long exponent, long modulus, long context, long montgomery);

  static native int constantTimePower(
      long result, long base, long exponent, long modulus, long context, long montgomery);
}
