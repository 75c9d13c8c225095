package org.kegver.tests;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.UnaryOperator;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.sibling.pkix.CertifiedKey;
import org.kegver.sibling.pkix.PrivateKeys;

/**
 * A loopback proxy in front of a {@link Server}, with that one's TLS identity. It can misbehave.
 */
final class Relay implements AutoCloseable {
  /** What happens to one call. If it sends no answer, the connection is cut. */
  interface Fault {
    void handle(Call call) throws Exception;
  }

  /** A call that has arrived. */
  record Call(Relay relay, HttpExchange exchange, String body) {
    HttpResponse<String> forward() throws IOException, InterruptedException {
      HttpRequest.Builder request =
          HttpRequest.newBuilder(URI.create(relay.server.url() + exchange.getRequestURI()))
              .method(exchange.getRequestMethod(), HttpRequest.BodyPublishers.ofString(body));
      Optional.ofNullable(exchange.getRequestHeaders().getFirst("Authorization"))
          .ifPresent(value -> request.header("Authorization", value));
      // The client asks for a status with no certificate, since a revoked one would be refused.
      HttpClient http = route(this).startsWith("ca/status/") ? relay.server.http() : relay.upstream;
      return http.send(request.build(), HttpResponse.BodyHandlers.ofString());
    }

    void answer(int status, String text, String... headers) throws IOException {
      for (int i = 0; i < headers.length; i += 2) {
        exchange.getResponseHeaders().add(headers[i], headers[i + 1]);
      }
      exchange.sendResponseHeaders(status, 0);
      exchange.getResponseBody().write(text.getBytes(UTF_8));
    }

    /** Forwards the call, and answers with the service's body after this change. */
    void pass(UnaryOperator<String> change) throws IOException, InterruptedException {
      HttpResponse<String> response = forward();
      answer(response.statusCode(), change.apply(response.body()));
    }
  }

  private static final char[] PASSWORD = "password".toCharArray();

  private final Server server;
  private final HttpsServer listener;
  private final Map<String, BlockingQueue<Fault>> faults = new ConcurrentHashMap<>();
  private final List<Call> calls = new CopyOnWriteArrayList<>();
  private volatile HttpClient upstream;

  Relay(Server server) throws Exception {
    // The key's file holds the certificate too, without the anchors that follow it in tls.pem.
    this(server, server.file("tls-key.pem"), server.file("tls-key.pem"));
  }

  /** With another TLS identity. */
  Relay(Server server, Path key, Path certificate) throws Exception {
    this.server = server;
    this.upstream = server.http();
    this.listener =
        HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    listener.setHttpsConfigurator(new HttpsConfigurator(tls(key, certificate)));
    listener.createContext("/", this::handle);
    listener.start();
  }

  String url() {
    return "https://localhost:" + listener.getAddress().getPort();
  }

  /** The next calls of a route below /api/v1/ meet these faults, one each. */
  void next(String route, Fault... sequence) {
    queue(route).addAll(List.of(sequence));
  }

  /** The bodies that have arrived for a route. */
  List<String> bodies(String route) {
    return calls.stream().filter(call -> route(call).equals(route)).map(Call::body).toList();
  }

  int count() {
    return calls.size();
  }

  /** TLS ends here, so the relay must show a renewing client's certificate itself. */
  void showCertificateOf(Path folder) throws Exception {
    SSLContext context = tls(folder.resolve("key.pem"), folder.resolve("fullchain.pem"));
    upstream = HttpClient.newBuilder().sslContext(context).build();
  }

  void showNoCertificate() {
    upstream = server.http();
  }

  @Override
  public void close() {
    listener.stop(0);
  }

  private void handle(HttpExchange exchange) throws IOException {
    Call call =
        new Call(this, exchange, new String(exchange.getRequestBody().readAllBytes(), UTF_8));
    calls.add(call);
    try {
      Objects.<Fault>requireNonNullElse(queue(route(call)).poll(), c -> c.pass(text -> text))
          .handle(call);
    } catch (Exception e) {
      throw new IOException(e);
    }
    if (exchange.getResponseCode() < 0) {
      throw new IOException("the connection is cut");
    }
    exchange.close();
  }

  private BlockingQueue<Fault> queue(String route) {
    return faults.computeIfAbsent(route, name -> new LinkedBlockingQueue<>());
  }

  private static String route(Call call) {
    return call.exchange().getRequestURI().getPath().replace("/api/v1/", "");
  }

  private SSLContext tls(Path key, Path certificates) throws Exception {
    CertifiedKey own =
        CertifiedKey.of(
            PrivateKeys.read(Files.readAllBytes(key)),
            Certificate.readAll(Files.readAllBytes(certificates)));
    KeyStore store = KeyStore.getInstance("PKCS12");
    store.load(null, null);
    store.setKeyEntry(
        "own", own.key(), PASSWORD, CertifiedKey.x509(own.chain()).toArray(X509Certificate[]::new));
    store.setCertificateEntry(
        "service",
        CertifiedKey.x509(Certificate.readAll(Files.readAllBytes(server.file("tls.pem")))).get(0));
    KeyManagerFactory keys = KeyManagerFactory.getInstance("SunX509");
    keys.init(store, PASSWORD);
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(store);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
    return context;
  }
}
