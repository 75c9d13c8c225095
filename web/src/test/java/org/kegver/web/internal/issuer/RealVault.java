package org.kegver.web.internal.issuer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.http.HttpClient;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.net.ssl.SSLContext;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.kegver.sibling.base.Json;
import org.kegver.web.Client;
import org.kegver.web.Reply;
import org.kegver.web.TestService;
import org.kegver.web.internal.data.DataFolder;
import org.kegver.web.internal.data.KeyAndChain;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.pem.PemSslStore;
import org.springframework.boot.ssl.pem.PemSslStoreBundle;
import tools.jackson.databind.JsonNode;

/**
 * The program vault on loopback, set up as docs/ca/vault.md says. A relay in front of it notes each
 * call, and can play a standby or lose an answer. A test is skipped if the program is missing.
 */
final class RealVault implements AutoCloseable {
  private static final String POLICY =
      """
      path "pki/sign/*" { capabilities = ["update"] }
      path "pki/revoke" { capabilities = ["update"] }
      path "pki/certs"  { capabilities = ["list"] }
      """;

  /** A call as the relay saw it. The namespace is null if there was none. */
  record Call(String path, String namespace, String body) {}

  /** Takes the place of the relay for one call. */
  interface Fault {
    void answer(HttpExchange exchange, Call call) throws IOException;
  }

  final List<Call> calls = new CopyOnWriteArrayList<>();
  final Queue<Fault> faults = new ConcurrentLinkedQueue<>();

  private final DataFolder own = DataFolder.open(TestService.newFolder());
  private final Process process;
  private final HttpsServer relay;
  private final Client nobody;
  private Client root;
  private String unsealKey;
  private String ca;

  RealVault() throws IOException {
    GeneralNames names = new GeneralNames(new GeneralName(GeneralName.iPAddress, "127.0.0.1"));
    KeyAndChain tls =
        KeyAndChain.ensure(
            own,
            "tls",
            "Vault",
            Instant.now(),
            Duration.ofDays(30),
            made -> made.addExtension(Extension.subjectAlternativeName, false, names));
    SSLContext context =
        SslBundle.of(
                new PemSslStoreBundle(
                    PemSslStore.of(tls.chain(), tls.key()), PemSslStore.of(tls.chain(), null)))
            .createSslContext();
    InetAddress loopback = InetAddress.getByName("127.0.0.1");
    int port;
    try (ServerSocket free = new ServerSocket(0, 1, loopback)) {
      port = free.getLocalPort();
    }
    process = launch(port);
    nobody =
        new Client(
            HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .sslContext(context)
                .build(),
            "https://127.0.0.1:" + port,
            Map.of());
    relay = HttpsServer.create(new InetSocketAddress(loopback, 0), 0);
    relay.setHttpsConfigurator(new HttpsConfigurator(context));
    relay.createContext("/", this::handle);
    relay.start();
  }

  private Process launch(int port) throws IOException {
    Files.writeString(
        own.file("vault.hcl"),
        """
        disable_mlock = true
        storage "inmem" {}
        listener "tcp" {
          address = "127.0.0.1:%d"
          tls_cert_file = "tls.pem"
          tls_key_file = "tls-key.pem"
          tls_disable_client_certs = true
        }
        """
            .formatted(port));
    try {
      return new ProcessBuilder("vault", "server", "-config=vault.hcl")
          .directory(own.path().toFile())
          .redirectErrorStream(true)
          .redirectOutput(own.file("log").toFile())
          .start();
    } catch (IOException e) {
      return abort("vault is not installed");
    }
  }

  /** Waits for the server, and makes a CA, the roles and an AppRole. */
  void setUp() throws Exception {
    Instant end = Instant.now().plusSeconds(60);
    while (!Files.readString(own.file("log")).contains("server started")) {
      assertThat(process.isAlive() && Instant.now().isBefore(end))
          .as(Files.readString(own.file("log")))
          .isTrue();
      Thread.sleep(50);
    }
    Json oneShare = new Json().put("secret_shares", 1).put("secret_threshold", 1);
    JsonNode made = nobody.post("/v1/sys/init", oneShare).assertStatus(200).json();
    unsealKey = made.at("/keys/0").asString();
    root = nobody.with("X-Vault-Token", made.path("root_token").asString());
    unseal();
    write("sys/mounts/pki", new Json().put("type", "pki"));
    Json name = new Json().put("common_name", "Vault CA").put("key_type", "ec").put("ttl", "700h");
    ca = write("pki/root/generate/internal", name).at("/data/certificate").asString();
    write("pki/roles/kegver", role());
    write("pki/roles/unstored", role().put("no_store", true));
    write("pki/roles/adds", role().put("organization", "Added"));
    write("sys/policies/acl/kegver", new Json().put("policy", POLICY));
    write("sys/auth/approle", new Json().put("type", "approle"));
    write("auth/approle/role/kegver", new Json().put("token_policies", "kegver"));
  }

  private static Json role() {
    return new Json()
        .put("allowed_domains", "example.org")
        .put("allow_subdomains", true)
        .put("key_type", "any")
        .put("require_cn", false)
        .put("ttl", "48h");
  }

  /** A data folder with the CAs, and with the files token, role-id and secret-id. */
  Path newDataFolder() throws IOException {
    Path folder = TestService.newFolder();
    Files.copy(own.file("tls.pem"), folder.resolve("vault-tls.pem"));
    Files.writeString(folder.resolve("vault-ca.pem"), ca);
    Files.writeString(folder.resolve("token"), newToken() + "\n");
    String role = "auth/approle/role/kegver/";
    Files.writeString(
        folder.resolve("role-id"), read(role + "role-id").at("/data/role_id").asString());
    Files.writeString(
        folder.resolve("secret-id"),
        write(role + "secret-id", new Json()).at("/data/secret_id").asString());
    return folder;
  }

  String newToken() {
    return write("auth/token/create", new Json().put("policies", List.of("kegver")))
        .at("/auth/client_token")
        .asString();
  }

  /** The address of the relay. */
  String url() {
    return "https://127.0.0.1:" + relay.getAddress().getPort();
  }

  String directUrl() {
    return nobody.url();
  }

  JsonNode write(String path, Json body) {
    Reply reply = root.post("/v1/" + path, body);
    assertThat(reply.status()).as(reply.text()).isBetween(200, 204);
    return reply.json();
  }

  JsonNode read(String path) {
    return root.get("/v1/" + path).assertStatus(200).json();
  }

  int stored() {
    return read("pki/certs?list=true").at("/data/keys").size();
  }

  void unseal() {
    nobody.post("/v1/sys/unseal", new Json().put("key", unsealKey)).assertStatus(200);
  }

  /** Passes a call on, without its namespace, which this edition of Vault lacks. */
  Reply forward(HttpExchange exchange, Call call) {
    String token = exchange.getRequestHeaders().getFirst("X-Vault-Token");
    return (token == null ? nobody : nobody.with("X-Vault-Token", token))
        .send(exchange.getRequestMethod(), call.path(), BodyPublishers.ofString(call.body()));
  }

  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      Call call =
          new Call(
              exchange.getRequestURI().toString(),
              exchange.getRequestHeaders().getFirst("X-Vault-Namespace"),
              new String(exchange.getRequestBody().readAllBytes(), UTF_8));
      calls.add(call);
      Fault fault = faults.poll();
      if (fault == null) {
        Reply reply = forward(exchange, call);
        MockEjbca.send(exchange, reply.status(), reply.text());
      } else {
        fault.answer(exchange, call);
      }
    }
  }

  @Override
  public void close() {
    relay.stop(0);
    process.destroyForcibly().onExit().join();
  }
}
