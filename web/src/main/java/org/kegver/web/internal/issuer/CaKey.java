package org.kegver.web.internal.issuer;

import java.io.IOException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.List;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.AuthorityKeyIdentifier;
import org.bouncycastle.asn1.x509.SubjectKeyIdentifier;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.cert.bc.BcX509ExtensionUtils;
import org.bouncycastle.operator.ContentSigner;
import org.kegver.web.internal.data.KeyAndChain;
import org.kegver.web.internal.data.Pki;

/** The key and the certificates of a built-in CA, present or earlier. */
interface CaKey extends AutoCloseable {
  /** The key's holders cannot sign now. The message is a sentence that anyone may see. */
  final class UnavailableException extends RuntimeException {
    static final String MESSAGE = "The HSM or the servers that hold the CA's key cannot sign now.";

    private static final long serialVersionUID = 1L;

    UnavailableException() {
      super(MESSAGE);
    }
  }

  /** The CA's certificate chain, with its own certificate first. */
  List<X509Certificate> chain();

  /** A signer for one signature. Signing may throw {@link UnavailableException}. */
  ContentSigner signer() throws IOException;

  default String id() {
    return IssuingCas.id(chain().get(0));
  }

  /** The CA's name, exactly as its certificate has it. */
  default X500Name name() {
    return X500Name.getInstance(chain().get(0).getSubjectX500Principal().getEncoded());
  }

  /** How certificates and CRLs point at this key. */
  default AuthorityKeyIdentifier identifier() throws IOException {
    X509CertificateHolder own = new X509CertificateHolder(Pki.der(chain().get(0)).toArray());
    SubjectKeyIdentifier stated = SubjectKeyIdentifier.fromExtensions(own.getExtensions());
    return stated != null
        ? new AuthorityKeyIdentifier(stated.getKeyIdentifier())
        : new BcX509ExtensionUtils().createAuthorityKeyIdentifier(own.getSubjectPublicKeyInfo());
  }

  /** How long a signature may wait for a token, or for the servers of a shared key. */
  default Duration longestWait() {
    return Duration.ZERO;
  }

  /** Whether a signature is likely to succeed now. Finding out signs no certificate or CRL. */
  default boolean isAvailable() {
    return true;
  }

  @Override
  default void close() {}

  /** The key in the data folder. */
  record InFile(KeyAndChain identity) implements CaKey {
    @Override
    public List<X509Certificate> chain() {
      return identity.chain();
    }

    @Override
    public ContentSigner signer() throws IOException {
      return Pki.signer(identity.key());
    }
  }
}
