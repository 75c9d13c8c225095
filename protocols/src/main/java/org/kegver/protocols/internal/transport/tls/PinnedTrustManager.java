package org.kegver.protocols.internal.transport.tls;

import io.grpc.netty.shaded.io.netty.handler.ssl.OpenSslCertificateException;
import java.net.Socket;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.X509ExtendedTrustManager;
import org.kegver.sibling.base.Bytes;

/** Trusts exactly these certificates, and ignores issuers, dates and host names. */
final class PinnedTrustManager extends X509ExtendedTrustManager {
  /** The peer showed another certificate. */
  static final class UnknownCertificate extends CertificateException {
    private static final long serialVersionUID = 1L;

    final String claimedName;

    UnknownCertificate(String claimedName) {
      super("the certificate is not pinned");
      this.claimedName = claimedName;
    }
  }

  /** X509_V_ERR_CERT_REJECTED. Without it, BoringSSL would send the peer "internal error". */
  private static final int REJECTED = 28;

  private final Map<Bytes, PartyCertificate> certificates = new HashMap<>();

  PinnedTrustManager(Collection<PartyCertificate> trusted) {
    trusted.forEach(certificate -> certificates.put(certificate.der(), certificate));
  }

  PartyCertificate find(X509Certificate shown) throws CertificateException {
    PartyCertificate certificate = certificates.get(Bytes.of(shown.getEncoded()));
    if (certificate == null) {
      throw new OpenSslCertificateException(
          new UnknownCertificate(PartyCertificate.nameIn(shown)), REJECTED);
    }
    return certificate;
  }

  @Override
  public void checkClientTrusted(X509Certificate[] chain, String type) throws CertificateException {
    find(chain[0]);
  }

  @Override
  public void checkClientTrusted(X509Certificate[] chain, String type, Socket socket)
      throws CertificateException {
    find(chain[0]);
  }

  @Override
  public void checkClientTrusted(X509Certificate[] chain, String type, SSLEngine engine)
      throws CertificateException {
    find(chain[0]);
  }

  @Override
  public void checkServerTrusted(X509Certificate[] chain, String type) throws CertificateException {
    find(chain[0]);
  }

  @Override
  public void checkServerTrusted(X509Certificate[] chain, String type, Socket socket)
      throws CertificateException {
    find(chain[0]);
  }

  @Override
  public void checkServerTrusted(X509Certificate[] chain, String type, SSLEngine engine)
      throws CertificateException {
    find(chain[0]);
  }

  /** The list is empty, so that an unknown caller does not learn who is trusted. */
  @Override
  public X509Certificate[] getAcceptedIssuers() {
    return new X509Certificate[0];
  }
}
