package org.kegver.client.sibling;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509ExtendedTrustManager;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.sibling.pkix.CertifiedKey;

/** Decides whether a server is the expected service, and says why not. No setting turns it off. */
final class ServerTrust extends X509ExtendedTrustManager {
  /** A rejection of the server's certificate. The message follows "its TLS certificate". */
  static final class Untrusted extends CertificateException {
    private static final long serialVersionUID = 1L;

    Untrusted(String clause) {
      super(clause);
    }
  }

  private final ServiceAddress service;
  private final Clock clock;

  private ServerTrust(ServiceAddress service, Clock clock) {
    this.service = service;
    this.clock = clock;
  }

  static SSLContext context(ServiceAddress service, Credential credential, Clock clock) {
    KeyManager[] keys =
        credential instanceof Credential.ClientCertificate own
            ? new KeyManager[] {new ClientKeyManager(own.key())}
            : new KeyManager[0];
    try {
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(keys, new TrustManager[] {new ServerTrust(service, clock)}, null);
      return context;
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("this Java platform has no TLS", e);
    }
  }

  static List<Certificate> certificates(byte[] file) throws FormatException {
    List<Certificate> certificates = Certificate.readAll(file);
    CertifiedKey.x509(certificates);
    return certificates;
  }

  static String pem(List<Certificate> certificates) {
    return certificates.stream()
        .map(certificate -> FileKind.CERTIFICATE.pem(certificate.encoded()))
        .collect(Collectors.joining());
  }

  @Override
  public void checkServerTrusted(X509Certificate[] chain, String authType, SSLEngine engine)
      throws CertificateException {
    // Java skips the dates of a certificate that is itself trusted.
    Instant from = chain[0].getNotBefore().toInstant();
    Instant to = chain[0].getNotAfter().toInstant();
    Instant now = clock.instant();
    if (now.isBefore(from) || now.isAfter(to)) {
      throw new Untrusted(
          "is valid from %s to %s, and the time here is %s".formatted(from, to, now));
    }
    if (service.fingerprint().isEmpty()) {
      checkPathAndName(chain, authType, engine, service.trusted() + service.anchors());
      return;
    }
    // A pin identifies the service alone, and so do its anchors. The host name adds nothing.
    if (isPinned(chain[0]) || isBelowAnchors(chain, authType)) {
      return;
    }
    // A pinned CA may also serve others, so here the host name counts.
    for (X509Certificate ca : chain) {
      if (isPinned(ca)) {
        checkPathAndName(chain, authType, engine, FileKind.CERTIFICATE.pem(der(ca)));
        return;
      }
    }
    throw new Untrusted(
        "is not the one that --ca-fingerprint names. It has the fingerprint "
            + der(chain[0]).sha256().hex());
  }

  private boolean isPinned(X509Certificate certificate) throws CertificateException {
    return der(certificate).sha256().hex().equals(service.fingerprint());
  }

  private static Bytes der(X509Certificate certificate) throws CertificateException {
    return Bytes.of(certificate.getEncoded());
  }

  private boolean isBelowAnchors(X509Certificate[] chain, String authType) {
    if (service.anchors().isEmpty()) {
      return false;
    }
    try {
      standard(service.anchors()).checkServerTrusted(chain, authType);
      return true;
    } catch (CertificateException noPath) {
      return false;
    }
  }

  private void checkPathAndName(
      X509Certificate[] chain, String authType, SSLEngine engine, String trusted)
      throws CertificateException {
    X509ExtendedTrustManager standard = standard(trusted);
    try {
      standard.checkServerTrusted(chain, authType, engine);
    } catch (CertificateException e) {
      // Java throws exactly this class for a wrong host name, and a subclass for a bad path.
      if (e.getClass() == CertificateException.class) {
        throw new Untrusted(
            "is not for this host: " + String.valueOf(e.getMessage()).replaceFirst("\\.$", ""));
      }
      if (trusted.isEmpty()) {
        throw new Untrusted(
            "does not come from a CA in Java's trust store. Ask the service's operator for its"
                + " tls.pem, and give that as --ca-file");
      }
      throw new Untrusted(
          service.fingerprint().isEmpty()
              ? "is not in the --ca-file that was given, and does not come from a CA in it. That"
                  + " file should be the service's tls.pem, and not its ca.pem"
              : "does not come from the CA that --ca-fingerprint names");
    }
  }

  /** Trusts the certificates of this PEM, or Java's trust store if it is empty. */
  private static X509ExtendedTrustManager standard(String trusted) throws Untrusted {
    try {
      KeyStore anchors = null;
      if (!trusted.isEmpty()) {
        anchors = KeyStore.getInstance("PKCS12");
        anchors.load(null, null);
        byte[] pem = trusted.getBytes(UTF_8);
        for (X509Certificate anchor : CertifiedKey.x509(Certificate.readAll(pem))) {
          anchors.setCertificateEntry("anchor" + anchors.size(), anchor);
        }
      }
      // The host does not update a packaged runtime's trust store, so its launcher names the
      // host's.
      String hostCas = System.getProperty("kegver.host-cas", "");
      if (trusted.isEmpty() && !hostCas.isEmpty()) {
        anchors = KeyStore.getInstance("PKCS12");
        anchors.load(null, null);
        try (InputStream in = Files.newInputStream(Path.of(hostCas))) {
          for (var anchor : CertificateFactory.getInstance("X.509").generateCertificates(in)) {
            anchors.setCertificateEntry("anchor" + anchors.size(), anchor);
          }
        }
      }
      TrustManagerFactory factory = TrustManagerFactory.getInstance("PKIX");
      factory.init(anchors);
      return (X509ExtendedTrustManager) factory.getTrustManagers()[0];
    } catch (GeneralSecurityException | IOException | FormatException e) {
      throw new Untrusted("cannot be checked: " + e.getMessage());
    }
  }

  @Override
  public X509Certificate[] getAcceptedIssuers() {
    return new X509Certificate[0];
  }

  // The JDK's HTTP client calls none of the methods below.

  @Override
  public void checkServerTrusted(X509Certificate[] chain, String authType, Socket socket)
      throws CertificateException {
    throw new CertificateException("not supported");
  }

  @Override
  public void checkServerTrusted(X509Certificate[] chain, String authType)
      throws CertificateException {
    throw new CertificateException("not supported");
  }

  @Override
  public void checkClientTrusted(X509Certificate[] chain, String authType, SSLEngine engine)
      throws CertificateException {
    throw new CertificateException("not supported");
  }

  @Override
  public void checkClientTrusted(X509Certificate[] chain, String authType, Socket socket)
      throws CertificateException {
    throw new CertificateException("not supported");
  }

  @Override
  public void checkClientTrusted(X509Certificate[] chain, String authType)
      throws CertificateException {
    throw new CertificateException("not supported");
  }
}
