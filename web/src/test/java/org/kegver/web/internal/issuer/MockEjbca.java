package org.kegver.web.internal.issuer;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsParameters;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.Certificate;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Json;
import org.kegver.sibling.pkix.Request;
import org.kegver.web.TestService;
import org.kegver.web.internal.data.DataFolder;
import org.kegver.web.internal.data.KeyAndChain;
import org.kegver.web.internal.data.Pki;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.pem.PemSslStore;
import org.springframework.boot.ssl.pem.PemSslStoreBundle;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * The six calls of EJBCA's REST API that the service makes, with mutual TLS on loopback. Paths and
 * fields follow api/openapi.yaml of Keyfactor/ejbca-go-client-sdk at 303611af. That file has no
 * errors and no 202, so those follow EJBCA 8.2, as do the double base64 of a search, and its
 * version 2.
 */
final class MockEjbca implements AutoCloseable {
  static final String CA_NAME = "Issuing CA/1";

  private static final String ROOT = "/ejbca/ejbca-rest-api/v1/certificate/";
  private static final String ROOT_V2 = ROOT.replace("v1", "v2");
  private static final String APPROVAL = "-1234567";
  private static final Set<String> ENROLL_FIELDS =
      Set.of(
          "certificate_request",
          "certificate_profile_name",
          "end_entity_profile_name",
          "certificate_authority_name",
          "username",
          "password",
          "account_binding_id",
          "include_chain",
          "email");

  /** What a profile puts into a certificate. */
  record Content(
      X500Name subject, GeneralNames names, SubjectPublicKeyInfo key, boolean ca, KeyAndChain by) {}

  record Stored(String username, BigInteger serial, byte[] der) {}

  /** Takes the place of the next call to an operation. */
  interface Fault {
    void answer(HttpExchange exchange, JsonNode body) throws IOException;
  }

  final List<Stored> issued = new CopyOnWriteArrayList<>();
  final List<JsonNode> forms = new CopyOnWriteArrayList<>();
  final Map<BigInteger, String> revoked = new ConcurrentHashMap<>();
  volatile UnaryOperator<Content> profile = UnaryOperator.identity();
  volatile List<Extension> extensions = List.of();
  volatile Instant expiry = Instant.now().plus(Duration.ofDays(20));

  /** What each row of a search holds beside its certificate. */
  volatile int rowBytes;

  private final Map<String, Queue<Fault>> faults = new ConcurrentHashMap<>();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final DataFolder own = DataFolder.open(TestService.newFolder());
  private final KeyAndChain ca;
  private final HttpsServer server;

  MockEjbca() throws IOException {
    ca = identity("ca", CA_NAME, true);
    KeyAndChain tls = identity("tls", "EJBCA", false);
    KeyAndChain client = identity("client", "KEGVER", false);
    SSLContext context =
        SslBundle.of(
                new PemSslStoreBundle(
                    PemSslStore.of(tls.chain(), tls.key()), PemSslStore.of(client.chain(), null)))
            .createSslContext();
    server = HttpsServer.create(new InetSocketAddress(InetAddress.getByName("127.0.0.1"), 0), 0);
    server.setHttpsConfigurator(
        new HttpsConfigurator(context) {
          @Override
          public void configure(HttpsParameters parameters) {
            SSLParameters mutual = context.getDefaultSSLParameters();
            mutual.setNeedClientAuth(true);
            parameters.setSSLParameters(mutual);
          }
        });
    server.createContext(ROOT, this::handle);
    server.createContext(ROOT_V2, this::handle);
    server.setExecutor(threads);
    server.start();
  }

  String url() {
    return "https://127.0.0.1:" + server.getAddress().getPort() + "/ejbca";
  }

  /** A data folder with the files that the service needs to call this. */
  Path newDataFolder() throws IOException {
    Path folder = TestService.newFolder();
    for (String name : List.of("ca.pem", "tls.pem", "client.pem", "client-key.pem")) {
      Files.copy(own.file(name), folder.resolve("ejbca-" + name));
    }
    return folder;
  }

  KeyAndChain identity(String file, String name, boolean isCa) {
    GeneralNames loopback = new GeneralNames(new GeneralName(GeneralName.iPAddress, "127.0.0.1"));
    return KeyAndChain.ensure(
        own,
        file,
        name,
        Instant.now(),
        Duration.ofDays(30),
        made ->
            made.addExtension(Extension.basicConstraints, true, new BasicConstraints(isCa))
                .addExtension(Extension.subjectAlternativeName, false, loopback));
  }

  void reset() {
    List.of(issued, forms).forEach(List::clear);
    revoked.clear();
    clearFaults();
    extensions = List.of();
    rowBytes = 0;
    profile = UnaryOperator.identity();
  }

  void clearFaults() {
    faults.clear();
  }

  void next(String operation, Fault fault) {
    faults.computeIfAbsent(operation, name -> new ConcurrentLinkedQueue<>()).add(fault);
  }

  static Fault error(int status, String message) {
    return (exchange, body) ->
        send(exchange, status, new Json().put("error_code", status).put("error_message", message));
  }

  /** The link names a host that does not exist, since the service must not follow it. */
  static Fault awaitingApproval() {
    return (exchange, body) ->
        send(
            exchange,
            202,
            new Json()
                .put("status_code", 202)
                .put("info_message", "Waiting for approval")
                .put("link", "https://ejbca.invalid/ejbca/" + APPROVAL + "/finalize"));
  }

  static void send(HttpExchange exchange, int status, Object body) throws IOException {
    byte[] bytes = body.toString().getBytes(UTF_8);
    exchange.sendResponseHeaders(status, bytes.length);
    exchange.getResponseBody().write(bytes);
  }

  /** Issues for a form of pkcs10enroll, and returns the answer without sending it. */
  Json issue(JsonNode form) throws IOException {
    Request request;
    try {
      request = Request.read(form.path("certificate_request").asString().getBytes(UTF_8));
    } catch (FormatException e) {
      throw new IOException(e);
    }
    Content content =
        profile.apply(
            new Content(
                X500Name.getInstance(request.subject().encoded().toArray()),
                GeneralNames.getInstance(request.names().toArray()),
                SubjectPublicKeyInfo.getInstance(request.key().canonical().toArray()),
                false,
                ca));
    BigInteger serial = Pki.newSerial();
    X509v3CertificateBuilder builder =
        new X509v3CertificateBuilder(
                new X500Name("CN=" + CA_NAME),
                serial,
                Date.from(Instant.now().minusSeconds(600)),
                Date.from(expiry),
                content.subject(),
                content.key())
            .addExtension(Extension.basicConstraints, true, new BasicConstraints(content.ca()))
            .addExtension(Extension.subjectAlternativeName, false, content.names());
    for (Extension extension : extensions) {
      builder.addExtension(extension);
    }
    byte[] der = builder.build(Pki.signer(content.by().key())).getEncoded();
    issued.add(new Stored(form.path("username").asString(), serial, der));
    return certificate(serial, der);
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }

  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      String[] path = exchange.getRequestURI().getRawPath().substring(ROOT.length()).split("/", -1);
      boolean v2 = exchange.getRequestURI().getPath().startsWith(ROOT_V2);
      String operation = path[path.length - 1] + (v2 ? "-v2" : "");
      JsonNode body = JsonMapper.shared().readTree(exchange.getRequestBody().readAllBytes());
      if (operation.equals("pkcs10enroll")) {
        forms.add(body);
      }
      Fault fault = faults.getOrDefault(operation, new ConcurrentLinkedQueue<>()).poll();
      if (fault != null) {
        fault.answer(exchange, body);
        return;
      }
      switch (exchange.getRequestMethod() + " " + operation + " " + path.length) {
        case "POST pkcs10enroll 1" -> enroll(exchange, body);
        case "POST finalize 2" -> finish(exchange, path[0], body);
        case "POST search 1" -> search(exchange, body);
        case "POST search-v2 1" -> searchV2(exchange, body);
        case "PUT revoke 3", "GET revocationstatus 3" -> revocation(exchange, path, body);
        default -> error(404, "No such operation").answer(exchange, body);
      }
    }
  }

  private void enroll(HttpExchange exchange, JsonNode form) throws IOException {
    if (ENROLL_FIELDS.containsAll(form.propertyNames())) {
      send(exchange, 201, issue(form));
    } else {
      error(400, "Unknown field").answer(exchange, form);
    }
  }

  private void finish(HttpExchange exchange, String id, JsonNode body) throws IOException {
    JsonNode form = forms.get(0);
    if (id.equals(APPROVAL)
        && body.path("password").equals(form.path("password"))
        && body.path("response_format").asString().equals("DER")) {
      send(exchange, 201, issue(form));
    } else {
      error(400, "Wrong approval, password or format").answer(exchange, body);
    }
  }

  /** This version has no order, so it gives the oldest rows, as a database may. */
  private void search(HttpExchange exchange, JsonNode query) throws IOException {
    int rows = query.path("max_number_of_results").asInt();
    List<Json> found =
        matching(query)
            .limit(rows)
            .map(one -> certificate(one.serial(), Base64.getMimeEncoder().encode(one.der())))
            .map(row -> row.put("padding", "x".repeat(rowBytes)))
            .toList();
    send(
        exchange,
        200,
        new Json().put("certificates", found).put("more_results", found.size() == rows));
  }

  /** Without a page, this one only counts. Without an order, its pages would not be stable. */
  private void searchV2(HttpExchange exchange, JsonNode query) throws IOException {
    List<Stored> all = new ArrayList<>(matching(query).toList());
    if (query.at("/sort/property").asString().equals("UPDATE_TIME")
        && query.at("/sort/operation").asString().equals("DESC")) {
      Collections.reverse(all);
    } else {
      Collections.shuffle(all);
    }
    long rows = query.at("/pagination/page_size").asInt(0);
    List<Json> found =
        all.stream()
            .skip(rows * (query.at("/pagination/current_page").asInt(1) - 1))
            .limit(rows)
            .map(one -> Base64.getMimeEncoder().encode(one.der()))
            .map(text -> new Json().put("base64Cert", Base64.getEncoder().encodeToString(text)))
            .map(row -> row.put("certificateRequest", "x".repeat(rowBytes)))
            .toList();
    send(exchange, 200, new Json().put("certificates", found));
  }

  private Stream<Stored> matching(JsonNode query) {
    return issued.stream()
        .filter(one -> !revoked.containsKey(one.serial()))
        .filter(one -> query.path("criteria").valueStream().allMatch(each -> meets(one, each)));
  }

  /** Both bounds of a date are strict. */
  private static boolean meets(Stored one, JsonNode criterion) {
    String value = criterion.path("value").asString();
    Instant expiry = Certificate.getInstance(one.der()).getEndDate().getDate().toInstant();
    return switch (criterion.path("property").asString()
        + " "
        + criterion.path("operation").asString()) {
      case "QUERY EQUAL" -> one.username().equals(value);
      case "STATUS EQUAL" -> value.equals("CERT_ACTIVE");
      case "EXPIRE_DATE AFTER" -> expiry.isAfter(Instant.parse(value));
      case "EXPIRE_DATE BEFORE" -> expiry.isBefore(Instant.parse(value));
      default -> throw new IllegalArgumentException("unknown criterion " + criterion);
    };
  }

  private void revocation(HttpExchange exchange, String[] path, JsonNode body) throws IOException {
    BigInteger serial = new BigInteger(path[1], 16);
    if (!path[0].equals("CN%3DIssuing%20CA%2F1")
        || issued.stream().noneMatch(one -> one.serial().equals(serial))) {
      error(404, "No such certificate").answer(exchange, body);
    } else if (path[2].equals("revoke")
        && revoked.putIfAbsent(serial, exchange.getRequestURI().getQuery().replace("reason=", ""))
            != null) {
      error(409, "Already revoked").answer(exchange, body);
    } else {
      send(
          exchange,
          200,
          new Json()
              .put("revoked", revoked.containsKey(serial))
              .put("revocation_reason", revoked.getOrDefault(serial, "NOT_REVOKED")));
    }
  }

  private static Json certificate(BigInteger serial, byte[] content) {
    return new Json()
        .put("certificate", Base64.getEncoder().encodeToString(content))
        .put("serial_number", serial.toString(16))
        .put("response_format", "DER");
  }
}
