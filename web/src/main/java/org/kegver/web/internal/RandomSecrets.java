package org.kegver.web.internal;

import java.security.SecureRandom;
import org.kegver.sibling.base.Bytes;

/** Codes, tokens and first passwords. They are random enough that a fast hash protects them. */
public final class RandomSecrets {
  private static final SecureRandom RANDOM = new SecureRandom();

  private RandomSecrets() {}

  public static Bytes random(int size) {
    byte[] bytes = new byte[size];
    RANDOM.nextBytes(bytes);
    return Bytes.of(bytes);
  }

  /** 160 bits after a prefix, which tells the service and secret scanners what kind it is. */
  public static String create(String prefix) {
    return prefix + random(20).hex();
  }

  public static String hash(String secret) {
    return Bytes.utf8(secret).sha256().hex();
  }
}
