package org.kegver.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.kegver.tests.Programs.words;

import java.io.IOException;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.Signature;
import java.security.interfaces.ECPublicKey;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.UUID;
import org.bouncycastle.util.BigIntegers;
import org.kegver.Seeded;
import org.kegver.sibling.base.Json;

/**
 * A real step-ca on loopback, set up without the step command. Its provisioners "gated" (JWK) and
 * "acme" are as docs/ca/step-ca.md says; "open" (JWK) has no webhook, and "released" (JWK) has the
 * template of 0.1.0.
 */
final class StepCa implements AutoCloseable {
  private final int port = freePort();
  private final int challengePort = freePort();
  private final Running process;
  private final HttpClient http;

  /** Makes root.pem and intermediate.pem, with their keys. */
  static void makeCertificates(Programs programs) {
    String common = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 30";
    String usage = " -addext keyUsage=critical,keyCertSign,cRLSign";
    programs
        .run("openssl", words(common + usage + " -subj /CN=Root -keyout root.key -out root.pem"))
        .assertStatus(0);
    programs
        .run(
            "openssl",
            words(
                common
                    + usage
                    + " -subj /CN=Intermediate -CA root.pem -CAkey root.key"
                    + " -keyout intermediate.key -out intermediate.pem"))
        .assertStatus(0);
  }

  StepCa(Path folder, Server service) throws IOException, GeneralSecurityException {
    Json webhook =
        new Json()
            .put("name", "kegver")
            .put("url", service.url() + "/api/v1/step-ca")
            .put("kind", "ENRICHING")
            .put("certType", "X509");
    Json gate = gate("docs/ca/step-ca.tpl", webhook);
    List<Json> provisioners =
        List.of(
            jwk("gated").putAll(gate),
            jwk("released").putAll(gate("tests/src/test/resources/step-ca-0.1.0.tpl", webhook)),
            jwk("open"),
            new Json().put("type", "ACME").put("name", "acme").putAll(gate));
    Json config =
        new Json()
            .put("root", "root.pem")
            .put("crt", "intermediate.pem")
            .put("key", "intermediate.key")
            .put("address", "127.0.0.1:" + port)
            .put("dnsNames", List.of("127.0.0.1"))
            .put("db", new Json().put("type", "bbolt").put("dataSource", "step.db"))
            .put("authority", new Json().put("provisioners", provisioners));
    Files.writeString(folder.resolve("ca.json"), config.toString());
    http = HttpClient.newBuilder().sslContext(Server.trusting(folder.resolve("root.pem"))).build();
    process =
        Programs.in(folder)
            .withVariable("STEPPATH", folder.toString())
            .withVariable("SSL_CERT_FILE", service.file("tls.pem").toString())
            // step-ca takes a challenge port other than 80 only together with --insecure.
            .start(
                Programs.require("step-ca"),
                words("ca.json --quiet --insecure --acme-http-port " + challengePort));
    process.until(this::listens);
    assertThat(listens()).withFailMessage(() -> process.await().toString()).isTrue();
  }

  String url() {
    return "https://127.0.0.1:" + port;
  }

  int challengePort() {
    return challengePort;
  }

  /** What {@code step ca sign} does: a token for a subject and names, and the request. */
  HttpResponse<String> sign(String provisioner, String request, String subject, String... names)
      throws IOException, InterruptedException, GeneralSecurityException {
    long now = Instant.now().getEpochSecond();
    Json claims =
        new Json()
            .put("iss", provisioner)
            .put("aud", url() + "/1.0/sign")
            .put("sub", subject)
            .put("sans", List.of(names))
            .put("jti", UUID.randomUUID().toString())
            .put("nbf", now)
            .put("exp", now + 300);
    Json header = new Json().put("alg", "ES256").put("kid", provisioner);
    String signed = base64(header) + "." + base64(claims);
    Signature signer = Signature.getInstance("SHA256withECDSAinP1363Format");
    signer.initSign(key(provisioner).getPrivate());
    signer.update(signed.getBytes(UTF_8));
    Json body = new Json().put("csr", request).put("ott", signed + "." + base64(signer.sign()));
    return post(http, url() + "/1.0/sign", body.toString());
  }

  static HttpResponse<String> post(HttpClient client, String url, String body, String... headers)
      throws IOException, InterruptedException {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(url))
            .timeout(Duration.ofMinutes(1))
            .POST(HttpRequest.BodyPublishers.ofString(body));
    return client.send(
        (headers.length > 0 ? request.headers(headers) : request).build(),
        HttpResponse.BodyHandlers.ofString());
  }

  @Override
  public void close() {
    process.close();
  }

  private boolean listens() {
    try (Socket probe = new Socket("127.0.0.1", port)) {
      return probe.isConnected();
    } catch (IOException notYet) {
      return false;
    }
  }

  private static Json gate(String template, Json webhook) {
    Json x509 = new Json().put("templateFile", Build.ROOT.resolve(template).toString());
    return new Json()
        .put("claims", new Json().put("disableRenewal", true))
        .put("options", new Json().put("x509", x509).put("webhooks", List.of(webhook)));
  }

  private static Json jwk(String name) {
    ECPublicKey key = (ECPublicKey) key(name).getPublic();
    Json jwk =
        new Json()
            .put("kty", "EC")
            .put("crv", "P-256")
            .put("alg", "ES256")
            .put("use", "sig")
            .put("kid", name)
            .put("x", base64(key.getW().getAffineX()))
            .put("y", base64(key.getW().getAffineY()));
    return new Json().put("type", "JWK").put("name", name).put("key", jwk);
  }

  private static KeyPair key(String provisioner) {
    return Seeded.keyPair("EC", 256, provisioner);
  }

  private static String base64(BigInteger coordinate) {
    return base64(BigIntegers.asUnsignedByteArray(32, coordinate));
  }

  private static String base64(Json json) {
    return base64(json.toString().getBytes(UTF_8));
  }

  private static String base64(byte[] bytes) {
    return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
  }

  private static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"))) {
      return socket.getLocalPort();
    }
  }
}
