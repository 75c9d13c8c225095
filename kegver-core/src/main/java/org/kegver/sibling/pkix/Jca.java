package org.kegver.sibling.pkix;

import java.security.KeyFactory;
import java.security.NoSuchAlgorithmException;
import java.security.Provider;
import java.security.Security;
import java.security.Signature;
import java.util.Optional;

/**
 * The JDK's own RSA, where the platform has it. A CA may rank Bouncy Castle first, which refuses a
 * modulus with a small factor before it looks at a signature, and so would change a verdict.
 */
final class Jca {
  private Jca() {}

  static KeyFactory rsaKeys() throws NoSuchAlgorithmException {
    Optional<Provider> jdk = jdkRsa();
    return jdk.isPresent()
        ? KeyFactory.getInstance("RSA", jdk.orElseThrow())
        : KeyFactory.getInstance("RSA");
  }

  static Signature rsaSignature(String name) throws NoSuchAlgorithmException {
    Optional<Provider> jdk = jdkRsa();
    return jdk.isPresent()
        ? Signature.getInstance(name, jdk.orElseThrow())
        : Signature.getInstance(name);
  }

  private static Optional<Provider> jdkRsa() {
    return Optional.ofNullable(Security.getProvider("SunRsaSign"));
  }
}
