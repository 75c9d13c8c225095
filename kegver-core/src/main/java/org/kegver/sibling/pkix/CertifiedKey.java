package org.kegver.sibling.pkix;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.security.PrivateKey;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.interfaces.ECPrivateKey;
import java.security.interfaces.RSAPrivateCrtKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.math.SplitMultiplier;

/** A private key with its certificate and chain, for TLS, renewal and key stores. */
public final class CertifiedKey {
  private final PrivateKey key;
  private final List<Certificate> chain;

  private CertifiedKey(PrivateKey key, List<Certificate> chain) {
    this.key = key;
    this.chain = chain;
  }

  /** Pairs a key with the certificate that holds it, and drops certificates outside its chain. */
  public static CertifiedKey of(PrivateKey key, List<Certificate> certificates)
      throws FormatException {
    for (Certificate certificate : certificates) {
      if (isPair(certificate.key(), key)) {
        return new CertifiedKey(key, chainOf(certificate, certificates));
      }
    }
    throw new FormatException("the certificate is not for this key, or the key is not RSA or EC");
  }

  public static List<X509Certificate> x509(List<Certificate> certificates) throws FormatException {
    try {
      CertificateFactory factory = CertificateFactory.getInstance("X.509");
      List<X509Certificate> converted = new ArrayList<>();
      for (Certificate certificate : certificates) {
        InputStream der = new ByteArrayInputStream(certificate.encoded().toArray());
        converted.add((X509Certificate) factory.generateCertificate(der));
      }
      return List.copyOf(converted);
    } catch (CertificateException e) {
      throw new FormatException("Java cannot use the certificate: " + e.getMessage());
    }
  }

  public PrivateKey key() {
    return key;
  }

  public Certificate certificate() {
    return chain.get(0);
  }

  /** The key's certificate, followed by the issuer of each certificate in turn. */
  public List<Certificate> chain() {
    return chain;
  }

  /** A request with no transcript, for the certificate's own subject and names. */
  public Bytes plainRequest() throws FormatException {
    Certificate own = certificate();
    return PlainRequests.of(own.key(), own.subject(), own.extensions().names(), key);
  }

  @Override
  public String toString() {
    return "CertifiedKey[" + certificate().serialHex() + "]";
  }

  static boolean isPair(SubjectKey holder, PrivateKey key) {
    if (holder instanceof SubjectKey.Ec ec && key instanceof ECPrivateKey secret) {
      var curve = ec.key().getParameters();
      return secret.getS().compareTo(curve.getN()) < 0
          && new SplitMultiplier().multiply(curve.getG(), secret.getS()).equals(ec.key().getQ());
    }
    return holder instanceof SubjectKey.Rsa rsa
        && key instanceof RSAPrivateCrtKey secret
        && secret.getModulus().equals(rsa.modulus());
  }

  private static List<Certificate> chainOf(Certificate first, List<Certificate> all) {
    List<Certificate> chain = new ArrayList<>();
    List<Certificate> rest = new ArrayList<>(all);
    Optional<Certificate> next = Optional.of(first);
    while (next.isPresent()) {
      Certificate link = next.orElseThrow();
      chain.add(link);
      rest.removeIf(other -> other.encoded().equals(link.encoded()));
      next = rest.stream().filter(link::isSignedBy).findFirst();
    }
    return List.copyOf(chain);
  }
}
