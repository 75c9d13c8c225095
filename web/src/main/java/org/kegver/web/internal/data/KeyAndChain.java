package org.kegver.web.internal.data;

import java.io.IOException;
import java.security.KeyPair;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.cert.bc.BcX509ExtensionUtils;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentVerifierProviderBuilder;
import org.kegver.InputException;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.pkix.PrivateKeys;

/**
 * A private key and its certificates, its own first: NAME-key.pem and NAME.pem of the data folder.
 */
public record KeyAndChain(PrivateKey key, List<X509Certificate> chain) {
  /** Adds the extensions that say what a self-signed certificate is for. */
  public interface Purpose {
    void addTo(X509v3CertificateBuilder certificate) throws IOException;
  }

  /**
   * Reads the two files, and first makes a self-signed pair if there is no key. The key's file then
   * holds the certificate too, so that a crash between the two writes loses nothing.
   */
  public static KeyAndChain ensure(
      DataFolder folder,
      String name,
      String commonName,
      Instant now,
      Duration life,
      Purpose purpose) {
    String keyFile = name + "-key.pem";
    String certificateFile = name + ".pem";
    if (!folder.has(certificateFile)) {
      folder.ensure(
          keyFile, () -> selfSigned(new X500Name("CN=" + commonName), now, life, purpose));
      folder.ensure(certificateFile, () -> Pki.pemOf(folder.read(keyFile, Pki::certificates)));
    }
    return read(folder, name);
  }

  /** Reads two files that the operator has put there. */
  public static KeyAndChain read(DataFolder folder, String name) {
    String keyFile = name + "-key.pem";
    String certificateFile = name + ".pem";
    KeyAndChain identity =
        new KeyAndChain(
            folder.read(keyFile, PrivateKeys::read),
            folder.read(certificateFile, Pki::certificates));
    if (!identity.isPair()) {
      throw new InputException(
          folder.file(keyFile) + " is not the key of the first certificate in " + certificateFile);
    }
    return identity;
  }

  public X509Certificate certificate() {
    return chain.get(0);
  }

  @Override
  public String toString() {
    return "KeyAndChain[" + certificate().getSubjectX500Principal() + "]";
  }

  /** Whether the key is that of the first certificate. */
  public boolean isPair() {
    try {
      var signer = Pki.signer(key);
      var verifier =
          new JcaContentVerifierProviderBuilder()
              .build(certificate().getPublicKey())
              .get(signer.getAlgorithmIdentifier());
      return verifier.verify(signer.getSignature());
    } catch (IOException | OperatorCreationException e) {
      return false;
    }
  }

  private static String selfSigned(X500Name name, Instant now, Duration life, Purpose purpose) {
    try {
      KeyPair pair = Pki.newKeyPair();
      Instant start = now.minus(Duration.ofHours(1));
      SubjectPublicKeyInfo key = SubjectPublicKeyInfo.getInstance(pair.getPublic().getEncoded());
      X509v3CertificateBuilder builder =
          new X509v3CertificateBuilder(
              name, Pki.newSerial(), Date.from(start), Date.from(start.plus(life)), name, key);
      BcX509ExtensionUtils ids = new BcX509ExtensionUtils();
      builder
          .addExtension(Extension.subjectKeyIdentifier, false, ids.createSubjectKeyIdentifier(key))
          .addExtension(
              Extension.authorityKeyIdentifier, false, ids.createAuthorityKeyIdentifier(key));
      purpose.addTo(builder);
      return FileKind.PRIVATE_KEY.pem(Bytes.of(pair.getPrivate().getEncoded()))
          + Pki.pem(List.of(Bytes.of(builder.build(Pki.signer(pair.getPrivate())).getEncoded())));
    } catch (IOException e) {
      throw new IllegalStateException("every Java platform can sign with P-256", e);
    }
  }
}
