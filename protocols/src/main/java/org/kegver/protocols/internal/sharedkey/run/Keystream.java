package org.kegver.protocols.internal.sharedkey.run;

import java.security.GeneralSecurityException;
import javax.crypto.Cipher;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.kegver.sibling.base.Bytes;

/** AES in counter mode from zero, as an endless stream that follows from a key. */
public final class Keystream {
  private static final int BLOCK = 16;

  /** The JDK's fast AES routine is used only after many calls, so each call is kept short. */
  private static final int STRIDE = 1024;

  private static final byte[] ZEROS = new byte[STRIDE];

  private final Cipher cipher;

  public Keystream(Bytes key) {
    try {
      cipher = Cipher.getInstance("AES/CTR/NoPadding");
      cipher.init(
          Cipher.ENCRYPT_MODE,
          new SecretKeySpec(key.toArray(), "AES"),
          new IvParameterSpec(new byte[BLOCK]));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("this Java platform lacks AES", e);
    }
  }

  public void fill(byte[] into) {
    try {
      for (int at = 0; at < into.length; at += STRIDE) {
        cipher.update(ZEROS, 0, Math.min(STRIDE, into.length - at), into, at);
      }
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("AES failed", e);
    }
  }
}
