package org.kegver.sibling.demo;

import java.io.ByteArrayInputStream;
import java.security.GeneralSecurityException;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.CertificateFactory;
import java.security.spec.MGF1ParameterSpec;
import javax.crypto.Cipher;
import javax.crypto.spec.OAEPParameterSpec;
import javax.crypto.spec.PSource;

/** Someone who has only a certificate, and uses its key with the JDK's own RSA. */
public record PublicKeyUser(PublicKey key) {
  public static PublicKeyUser of(byte[] certificate) throws GeneralSecurityException {
    return new PublicKeyUser(
        CertificateFactory.getInstance("X.509")
            .generateCertificate(new ByteArrayInputStream(certificate))
            .getPublicKey());
  }

  /** Checks a signature of PKCS#1 v1.5 with SHA-256. */
  public boolean verifies(byte[] message, byte[] signature) throws GeneralSecurityException {
    Signature verifier = Signature.getInstance("SHA256withRSA");
    verifier.initVerify(key);
    verifier.update(message);
    return verifier.verify(signature);
  }

  /** Encrypts by OAEP with SHA-256. */
  public byte[] encrypt(byte[] message) throws GeneralSecurityException {
    Cipher oaep = Cipher.getInstance("RSA/ECB/OAEPPadding");
    oaep.init(
        Cipher.ENCRYPT_MODE,
        key,
        new OAEPParameterSpec(
            "SHA-256", "MGF1", MGF1ParameterSpec.SHA256, PSource.PSpecified.DEFAULT));
    return oaep.doFinal(message);
  }
}
