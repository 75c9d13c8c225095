package org.kegver.protocols.internal.transport.remotekey;

import java.math.BigInteger;
import java.security.cert.X509Certificate;
import java.security.interfaces.RSAPublicKey;
import java.util.List;
import org.kegver.InputException;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.sibling.pkix.CertifiedKey;

/** The raw private operation of an RSA key, wherever it is done. Safe across threads. */
public interface PrivateOperation {
  BigInteger modulus();

  BigInteger publicExponent();

  /**
   * The e-th root of a value that is below the modulus and coprime to it. The root has been checked
   * with e, and may be secret.
   *
   * @throws PeerException if those who do the work fail
   * @throws CheatingException if they give a wrong result
   */
  BigInteger root(BigInteger value);

  /** Signs the padded input. An override may send the input to servers that must see it. */
  default BigInteger sign(SignatureInput input) {
    return root(input.padded(modulus()));
  }

  /** The length of a signature and of a ciphertext, in bytes. */
  default int length() {
    return PassThroughCipher.length(modulus());
  }

  /** The certificates of a file in any form, the first of which must be for this key. */
  default List<X509Certificate> chainOf(byte[] file) {
    List<X509Certificate> chain =
        FormatException.asInput(() -> CertifiedKey.x509(Certificate.readAll(file)));
    if (chain.get(0).getPublicKey() instanceof RSAPublicKey certified
        && certified.getModulus().equals(modulus())
        && certified.getPublicExponent().equals(publicExponent())) {
      return chain;
    }
    throw new InputException("the first certificate is for another key");
  }
}
