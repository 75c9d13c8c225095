package org.kegver.sibling.pkix;

import java.security.KeyFactory;
import java.security.NoSuchAlgorithmException;
import java.security.Provider;
import java.security.Security;
import java.security.Signature;

/**
 * The JDK's own RSA, where the platform has it. A CA may rank Bouncy Castle first, which refuses a
 * modulus with a small factor before it looks at a signature, and so would change a verdict.
 */
final class Jca {
  private Jca() {}

  static KeyFactory rsaKeys() throws NoSuchAlgorithmException {
    Provider jdk = Security.getProvider("SunRsaSign");
    return jdk == null ? KeyFactory.getInstance("RSA") : KeyFactory.getInstance("RSA", jdk);
  }

  static Signature rsaSignature(String name) throws NoSuchAlgorithmException {
    Provider jdk = Security.getProvider("SunRsaSign");
    return jdk == null ? Signature.getInstance(name) : Signature.getInstance(name, jdk);
  }
}
