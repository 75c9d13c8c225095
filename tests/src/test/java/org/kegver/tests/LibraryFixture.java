package org.kegver.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.security.cert.Certificate;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLServerSocket;
import javax.net.ssl.SSLSession;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.AfterEach;
import org.kegver.KeyType;
import org.kegver.client.RenewingCertificate;

/** Starts certificates of the library, and connects them over loopback. */
abstract class LibraryFixture extends ClientFixture {
  /** The certificates that each side of a connection saw, and when its session began. */
  record Seen(Certificate server, Certificate client, long begun) {}

  private final List<RenewingCertificate> started = new ArrayList<>();

  @AfterEach
  final void closeCertificates() {
    started.forEach(RenewingCertificate::close);
  }

  static RenewingCertificate.Builder at(Server service) {
    return RenewingCertificate.builder()
        .ca(service.url())
        .caFile(service.file("tls.pem"))
        .proxy("")
        .keyType(KeyType.EC_P256);
  }

  RenewingCertificate start(RenewingCertificate.Builder builder) {
    RenewingCertificate certificate = builder.start();
    started.add(certificate);
    return certificate;
  }

  RenewingCertificate inMemory(Server service) throws Exception {
    return start(at(service).code(service.code(NAME, 1)));
  }

  static SSLServerSocket listen(SSLContext context) throws IOException {
    SSLServerSocket listener =
        (SSLServerSocket)
            context
                .getServerSocketFactory()
                .createServerSocket(0, 0, InetAddress.getLoopbackAddress());
    listener.setNeedClientAuth(true);
    return listener;
  }

  /** The client reads one byte, and with it the ticket by which it can resume the session. */
  static Seen connect(SSLServerSocket listener, SSLContext client) throws Exception {
    FutureTask<Certificate> served =
        new FutureTask<>(
            () -> {
              try (SSLSocket socket = (SSLSocket) listener.accept()) {
                socket.getOutputStream().write(1);
                assertThat(socket.getInputStream().read()).isEqualTo(2);
                return socket.getSession().getPeerCertificates()[0];
              }
            });
    new Thread(served).start();
    try (SSLSocket socket =
        (SSLSocket)
            client
                .getSocketFactory()
                .createSocket(listener.getInetAddress(), listener.getLocalPort())) {
      socket.setSoTimeout(60_000);
      assertThat(socket.getInputStream().read()).isEqualTo(1);
      socket.getOutputStream().write(2);
      SSLSession session = socket.getSession();
      return new Seen(
          session.getPeerCertificates()[0],
          served.get(1, TimeUnit.MINUTES),
          session.getCreationTime());
    }
  }

  static void await(BooleanSupplier condition) throws InterruptedException {
    long start = System.nanoTime();
    while (!condition.getAsBoolean()) {
      assertThat(Duration.ofNanos(System.nanoTime() - start)).isLessThan(Duration.ofMinutes(1));
      Thread.sleep(10);
    }
  }
}
