package org.kegver.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.http.HttpClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import javax.net.ssl.SSLContext;
import org.kegver.KeyType;
import org.kegver.Parameters;
import org.kegver.Prover;
import org.kegver.TestCa;
import org.kegver.Ticket;
import org.kegver.sibling.base.Json;
import org.kegver.web.internal.RandomSecrets;
import org.kegver.web.internal.data.DataFolder;
import org.kegver.web.internal.data.Pki;
import org.kegver.web.internal.security.Accounts;
import org.kegver.web.internal.security.Role;
import org.kegver.web.internal.start.Serve;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.pem.PemSslStore;
import org.springframework.boot.ssl.pem.PemSslStoreBundle;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.util.FileSystemUtils;
import tools.jackson.databind.JsonNode;

/**
 * The whole service in this process, on a free port of loopback, with {@link TestCa}'s parameters.
 *
 * <pre>{@code
 * TestService service = TestService.shared();
 * Enrolled first = service.enroll();
 * service.as(first).get("/api/v1/requester").assertStatus(200);
 * service.nobody().get("/api/v1/requester").assertProblem(401, "no-credentials");
 * }</pre>
 */
public final class TestService implements AutoCloseable {
  private static final AtomicInteger NAMES = new AtomicInteger();
  private static TestService shared;

  /** An enrollment code for one DNS name. */
  public record Code(String requester, String secret, String name) {}

  /** A key and its certificate. The number is that of the decision in the ledger. */
  public record Enrolled(
      Code code, Prover.Result result, long number, String certificatePem, String chainPem) {
    public X509Certificate certificate() {
      return Pki.certificates(certificatePem.getBytes(UTF_8)).get(0);
    }

    public String keyHash() {
      return result.report().keyHash().orElseThrow();
    }
  }

  private final Path folder;
  private final TestClock clock = new TestClock();
  private final ConfigurableApplicationContext context;
  private final Client nobody;
  private final Map<Role, String> tokens = new ConcurrentHashMap<>();

  private TestService(Path folder, String... settings) {
    this.folder = folder;
    Map<String, String> all = new LinkedHashMap<>();
    all.put("server.port", "0");
    all.put("kegver.limits.requests-per-minute", "1000000");
    all.put("kegver.limits.failed-logins-per-minute", "1000000");
    all.put("kegver.setup.group-bits", "2048");
    all.put("logging.level.org.kegver", "warn");
    for (String setting : settings) {
      String[] parts = setting.replaceFirst("^--", "").split("=", 2);
      all.put(parts[0], parts[1]);
    }
    List<String> arguments = new ArrayList<>(List.of("--data", folder.toString()));
    all.forEach((name, value) -> arguments.add("--" + name + "=" + value));
    this.context = Serve.start(clock, arguments.toArray(String[]::new));
    this.nobody = client(tls(null));
  }

  /**
   * One instance for all tests of a run, with default settings but for the limits on rate. Do not
   * close it, distrust its parameters, or count on what else is in its ledger.
   */
  public static synchronized TestService shared() {
    if (shared == null) {
      shared = start();
    }
    return shared;
  }

  /** A service of the test's own, with settings such as {@code kegver.policy.max-attempt=3}. */
  public static TestService start(String... settings) {
    return startIn(newFolder(), settings);
  }

  /** Starts on this data folder, which may be one that was used before. */
  public static TestService startIn(Path folder, String... settings) {
    DataFolder data = DataFolder.open(folder);
    data.ensure("params.pem", TestCa::paramsPem);
    data.ensure("ticket-key.pem", TestCa::ticketKeyPem);
    return new TestService(folder, settings);
  }

  /** An empty folder, which is deleted when the tests end and the services have stopped. */
  public static Path newFolder() {
    try {
      Path made = Files.createTempDirectory("kegver-service");
      SpringApplication.getShutdownHandlers()
          .add(() -> FileSystemUtils.deleteRecursively(made.toFile()));
      return made;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public Path folder() {
    return folder;
  }

  public TestClock clock() {
    return clock;
  }

  public int port() {
    return context.getEnvironment().getRequiredProperty("local.server.port", Integer.class);
  }

  /** With no slash at the end. */
  public String url() {
    return "https://127.0.0.1:" + port();
  }

  public ConfigurableApplicationContext context() {
    return context;
  }

  public <T> T bean(Class<T> type) {
    return context.getBean(type);
  }

  /** The text of a file in the data folder, such as admin-password.txt, without its last break. */
  public String file(String name) {
    return new DataFolder(folder).read(name, bytes -> new String(bytes, UTF_8).strip());
  }

  /** TLS that trusts this service alone, for a client of the test's own making. */
  public SSLContext tls() {
    return nobody.http().sslContext();
  }

  public Client nobody() {
    return nobody;
  }

  /** Calls with a code or a token. */
  public Client as(String secret) {
    return nobody.with("Authorization", "Bearer " + secret);
  }

  public Client as(Code code) {
    return as(code.secret());
  }

  /** Calls with the token of an account that has this role, or with a new code. */
  public Client as(Role role) {
    return role == Role.REQUESTER ? as(newCode()) : as(token(role));
  }

  /** Calls with the certificate that an enrollment gave. */
  public Client as(Enrolled enrolled) {
    return as(enrolled.result().keyPair().getPrivate(), List.of(enrolled.certificate()));
  }

  public Client as(PrivateKey key, List<X509Certificate> chain) {
    return client(tls(PemSslStore.of(chain, key)));
  }

  public Client admin() {
    return as(Role.ADMIN);
  }

  public String token(Role role) {
    return role == Role.ADMIN ? file("admin-token.txt") : tokens.computeIfAbsent(role, this::hire);
  }

  /** A code with one use, for a name that no other has. */
  public Code newCode() {
    return newCode("host" + NAMES.incrementAndGet() + ".example.org", 1);
  }

  /** A code that lasts 7 days. */
  public Code newCode(String name, int uses) {
    Json order = new Json().put("names", List.of(name)).put("uses", uses);
    JsonNode made =
        admin()
            .post("/api/v1/admin/codes", new Json().put("codes", List.of(order)))
            .assertStatus(201)
            .json()
            .at("/codes/0");
    return new Code(made.path("requester").asString(), made.path("code").asString(), name);
  }

  /** A code for this item of the route's list, which grants this name. */
  public Code newCode(Json order, String name) {
    JsonNode one =
        admin()
            .post("/api/v1/admin/codes", new Json().put("codes", List.of(order)))
            .assertStatus(201)
            .json()
            .at("/codes/0");
    return new Code(one.path("requester").asString(), one.path("code").asString(), name);
  }

  /** For ec-p256 under the current parameters, with this name as CN and as DNS name. */
  public Prover prover(String name) {
    Parameters current =
        Parameters.read(nobody.get("/api/v1/parameters/current").assertStatus(200).bytes());
    return Prover.of(current)
        .withKeyType(KeyType.of("ec-p256"))
        .withSubject("CN=" + name)
        .withNames(name)
        .withClock(clock);
  }

  /** Gets a ticket and makes the request, but does not send it. */
  public static Prover.Result request(Client client, Prover prover) {
    Prover.Pending pending = prover.commit();
    Reply ticket = client.post("/api/v1/tickets", pending.ticketRequest().pem()).assertStatus(201);
    return pending.finish(Ticket.read(ticket.bytes()));
  }

  public Prover.Result request(Code code) {
    return request(as(code), prover(code.name()));
  }

  /** A whole enrollment, with a new code. */
  public Enrolled enroll() {
    return enroll(newCode());
  }

  public Enrolled enroll(Code code) {
    return enroll(code, request(code));
  }

  public Enrolled enroll(Code code, Prover.Result result) {
    Reply reply = as(code).post("/api/v1/enrollments", result.request()).assertStatus(201);
    return new Enrolled(
        code,
        result,
        reply.json().required("enrollment").asLong(),
        reply.field("certificate"),
        reply.field("chain"));
  }

  /** Stops the service. Its folder stays until the tests end. */
  @Override
  public void close() {
    context.close();
  }

  private String hire(Role role) {
    Accounts accounts = bean(Accounts.class);
    String name = role + "-" + RandomSecrets.random(4).hex();
    accounts.create("test", name, role, RandomSecrets.create(""));
    return accounts.newToken("test", name);
  }

  private SSLContext tls(PemSslStore own) {
    PemSslStore trusted =
        PemSslStore.of(new DataFolder(folder).read("tls.pem", Pki::certificates), null);
    return SslBundle.of(new PemSslStoreBundle(own, trusted)).createSslContext();
  }

  private Client client(SSLContext tls) {
    return new Client(
        HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).sslContext(tls).build(),
        url(),
        Map.of());
  }
}
