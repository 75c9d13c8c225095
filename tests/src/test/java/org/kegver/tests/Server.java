package org.kegver.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.kegver.TestCa;
import org.kegver.sibling.base.Json;

/**
 * A real {@code kegver serve} process on a free loopback port, with the test CA's parameters.
 *
 * <pre>{@code
 * try (Server server = Server.start(folder.resolve("data"))) {
 *   programs.kegver(server.asAdmin("codes", "--out", "codes.csv", "devices.txt"));
 * }
 * }</pre>
 */
final class Server implements AutoCloseable {
  private static final Pattern READY =
      Pattern.compile("(?s)Pages: +(https://\\S+)/.*TLS fingerprint: ([0-9a-f]{64})");

  private final Path data;
  private final Running process;
  private final String url;
  private final String fingerprint;
  private final HttpClient http;

  private Server(Path data, Running process) throws IOException, GeneralSecurityException {
    this.data = data;
    this.process = process;
    process.until(() -> READY.matcher(process.out()).find());
    Matcher ready = READY.matcher(process.out());
    if (!ready.find()) {
      throw new AssertionError("the service did not start: " + process.await());
    }
    this.url = ready.group(1);
    this.fingerprint = ready.group(2);
    this.http = HttpClient.newBuilder().sslContext(trusting(file("tls.pem"))).build();
  }

  /** Starts on this data folder, new or used, with settings such as {@code --kegver.ca.x=y}. */
  static Server start(Path data, String... settings) {
    return start(Map.of(), data, settings);
  }

  /** As the other, with variables, by which a password or other JAVA_OPTS can be given. */
  static Server start(Map<String, String> variables, Path data, String... settings) {
    Path folder = data.toAbsolutePath();
    Programs programs =
        Programs.in(folder.getParent())
            .withTimeout(Duration.ofMinutes(5))
            .withVariable("KEGVER_WEB_LIB", Build.ROOT.resolve("web/target/dist").toString());
    for (Map.Entry<String, String> variable : variables.entrySet()) {
      programs = programs.withVariable(variable.getKey(), variable.getValue());
    }
    List<String> arguments = new ArrayList<>(List.of("serve", "--data", folder.toString()));
    if (Stream.of(settings).noneMatch(word -> word.matches("--(server\\.)?port(=.*)?"))) {
      arguments.add("--port=0");
    }
    arguments.addAll(List.of(settings));
    Running process = null;
    try {
      Files.createDirectories(folder);
      for (String name : List.of("params.pem", "ticket-key.pem")) {
        if (!Files.exists(folder.resolve(name))) {
          Files.write(folder.resolve(name), TestCa.sample(name));
        }
      }
      process = programs.start(Build.command(), arguments.toArray(String[]::new));
      return new Server(folder, process);
    } catch (IOException | GeneralSecurityException | RuntimeException | AssertionError e) {
      if (process != null) {
        process.close();
      }
      throw new AssertionError("the service could not be started", e);
    }
  }

  /** Such as {@code https://localhost:40123}. */
  String url() {
    return url;
  }

  int port() {
    return URI.create(url).getPort();
  }

  String fingerprint() {
    return fingerprint;
  }

  /** A file of the data folder, such as tls.pem, ca.pem, demo-code.txt or admin-token.txt. */
  Path file(String name) {
    return data.resolve(name);
  }

  /** What the service has printed on standard output. */
  String out() {
    return process.out();
  }

  ProcessHandle process() {
    return process.handle();
  }

  /** A client that trusts this service alone. */
  HttpClient http() {
    return http;
  }

  /** A command's arguments, followed by the options that name and pin this service. */
  String[] pinned(String... arguments) {
    return Stream.concat(
            Stream.of(arguments), Stream.of("--ca", url, "--ca-file", file("tls.pem").toString()))
        .toArray(String[]::new);
  }

  /** As {@link #pinned}, with the administrator's token. */
  String[] asAdmin(String... arguments) {
    return Stream.concat(
            Stream.of(pinned(arguments)),
            Stream.of("--token-file", file("admin-token.txt").toString()))
        .toArray(String[]::new);
  }

  /** Calls a route as the administrator: by GET, or by POST if there is a body. */
  HttpResponse<String> admin(String path, String... body) throws IOException, InterruptedException {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(url + path))
            .timeout(Duration.ofMinutes(2))
            .header("Authorization", "Bearer " + Files.readString(file("admin-token.txt")).strip());
    if (body.length > 0) {
      request.POST(HttpRequest.BodyPublishers.ofString(String.join("", body)));
    }
    return http.send(request.build(), HttpResponse.BodyHandlers.ofString());
  }

  /** A new enrollment code for one name. */
  String code(String name, int uses) throws IOException, InterruptedException {
    Json order = new Json().put("names", List.of(name)).put("uses", uses);
    String answer =
        admin("/api/v1/admin/codes", new Json().put("codes", List.of(order)).toString()).body();
    Matcher code = Pattern.compile("kgv_code_[\\w-]+").matcher(answer);
    assertThat(code.find()).as(answer).isTrue();
    return code.group();
  }

  /** Ends the service as {@code kill -9} does. */
  @Override
  public void close() {
    process.close();
  }

  /** TLS that trusts the certificate in this file alone. */
  static SSLContext trusting(Path certificate) throws IOException, GeneralSecurityException {
    KeyStore anchors = KeyStore.getInstance("PKCS12");
    anchors.load(null, null);
    try (InputStream in = Files.newInputStream(certificate)) {
      anchors.setCertificateEntry(
          "anchor", CertificateFactory.getInstance("X.509").generateCertificate(in));
    }
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(anchors);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(null, trust.getTrustManagers(), null);
    return context;
  }
}
