package org.kegver.cli.internal;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.kegver.sibling.format.DerWriter.sequence;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.format.DerWriter;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.sibling.pkix.CertifiedKey;
import org.kegver.sibling.pkix.Request;

/**
 * Answers one HTTPS call on loopback with 404. Only a real exchange loads the classes and links the
 * lambdas of TLS and of the HTTP client, which every call to the service needs.
 */
final class WarmUpServer implements AutoCloseable {
  private static final String ECDSA_WITH_SHA256 = "1.2.840.10045.4.3.2";
  private static final String ANSWER = "HTTP/1.1 404 Not Found\r\nContent-Length: 2\r\n\r\n{}";

  private final Bytes certificate;
  private final ServerSocket listener;

  /** The request gives the public key and the subject. */
  WarmUpServer(PrivateKey key, Request request)
      throws IOException, FormatException, GeneralSecurityException {
    certificate = unsignedCertificate(request);
    char[] noPassword = {};
    KeyStore store = KeyStore.getInstance("JKS");
    store.load(null, null);
    List<X509Certificate> chain = CertifiedKey.x509(List.of(Certificate.decode(certificate)));
    store.setKeyEntry("key", key, noPassword, chain.toArray(X509Certificate[]::new));
    KeyManagerFactory keys = KeyManagerFactory.getInstance("SunX509");
    keys.init(store, noPassword);
    SSLContext tls = SSLContext.getInstance("TLS");
    tls.init(keys.getKeyManagers(), null, null);
    listener =
        tls.getServerSocketFactory().createServerSocket(0, 1, InetAddress.getLoopbackAddress());
    new Thread(this::answer, "warm-up server").start();
  }

  int port() {
    return listener.getLocalPort();
  }

  String certificatePem() {
    return FileKind.CERTIFICATE.pem(certificate);
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }

  /** The client trusts this very certificate, and so never looks at its signature. */
  private static Bytes unsignedCertificate(Request request) {
    Instant now = Instant.now().truncatedTo(ChronoUnit.SECONDS);
    Bytes algorithm = sequence(DerWriter.oid(ECDSA_WITH_SHA256));
    Bytes name = request.subject().encoded();
    Bytes validity = sequence(DerWriter.time(now), DerWriter.time(now.plus(Duration.ofHours(1))));
    return sequence(
        sequence(DerWriter.integer(1), algorithm, name, validity, name, request.key().canonical()),
        algorithm,
        DerWriter.bitString(sequence()));
  }

  private void answer() {
    try (ServerSocket once = listener;
        Socket socket = once.accept()) {
      new BufferedReader(new InputStreamReader(socket.getInputStream(), US_ASCII))
          .lines()
          .takeWhile(line -> !line.isEmpty())
          .forEach(header -> {});
      socket.getOutputStream().write(ANSWER.getBytes(US_ASCII));
    } catch (IOException noCall) {
      // The client reports the failure.
    }
  }
}
