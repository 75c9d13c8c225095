package org.kegver.web.internal.issuer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.kegver.InputException;
import org.kegver.Prover;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Json;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.sibling.pkix.Names;
import org.kegver.sibling.pkix.PlainRequests;
import org.kegver.sibling.pkix.Request;
import org.kegver.web.Calls;
import org.kegver.web.Reply;
import org.kegver.web.TestService;
import org.kegver.web.TestService.Code;
import org.kegver.web.TestService.Enrolled;
import org.kegver.web.internal.data.DataFolder;
import org.kegver.web.internal.issuer.RealVault.Call;
import org.kegver.web.internal.issuer.RealVault.Fault;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The service in front of the real Vault. It uses a token, and single issuers also use AppRole. */
@Tag("slow")
class VaultTest {
  private static final String ENROLL = "/api/v1/enrollments";
  private static final AtomicLong ORDERS = new AtomicLong(1_000_000);

  private static RealVault vault;
  private static TestService service;

  private Code code;
  private Prover.Result made;
  private Bytes plain;

  @BeforeAll
  static void start() throws Exception {
    vault = new RealVault();
    vault.setUp();
    service =
        TestService.startIn(
            vault.newDataFolder(),
            "kegver.ca.issuer=vault",
            "kegver.vault.url=" + vault.url(),
            "kegver.vault.role=kegver",
            "kegver.vault.token-file=token",
            "kegver.ca.profiles.brief.vault-role=unstored",
            "logging.level.org.kegver=error");
  }

  @AfterAll
  static void stop() {
    if (vault != null) {
      vault.close();
    }
    if (service != null) {
      service.close();
    }
  }

  @BeforeEach
  void makeRequest() throws FormatException {
    vault.calls.clear();
    vault.faults.clear();
    service.clock().reset();
    use(service.newCode());
  }

  @Test
  void vaultGetsOnlyThePlainRequestAndItsCertificateIsACredential() throws Exception {
    Reply reply = send().assertStatus(201);

    assertThat(forwarded()).containsExactly(plain);
    assertThat(Names.of(certificate(reply)).texts()).containsExactly("DNS:" + code.name());
    assertThat(reply.field("chain").strip()).isEqualTo(service.file("vault-ca.pem"));
    assertThat(vault.calls).extracting(Call::namespace).containsOnlyNulls();
    service.as(enrolled(reply)).get("/api/v1/requester").assertStatus(200);
  }

  @Test
  void aKeyIsRenewedWithTheSubjectThatVaultShortened() throws Exception {
    String name = "short.example.org";
    String subject = "CN=" + name + ",O=Lost";
    code = service.newCode(new Json().put("subject", subject).put("names", List.of(name)), name);
    made = TestService.request(service.as(code), service.prover(name).withSubject(subject));
    Reply first = service.as(code).post(ENROLL, made.request()).assertStatus(201);
    service.as(enrolled(first)).post(ENROLL, Calls.plain(made.keyPair(), name)).assertStatus(201);
  }

  @Test
  void aClientThatSendsNoPlainRequestStillGetsItsCertificate() throws Exception {
    service.enroll(code, made);

    assertThat(forwarded()).containsExactly(Bytes.of(made.request()));
  }

  @Test
  void aPlainRequestThatDoesNotFitIsRefusedBeforeTheCodeIsSpent() throws Exception {
    Bytes fitting = plain;
    plain = Bytes.of(made.request());

    assertThat(send().assertProblem(400, "bad-input").field("detail")).contains("an attribute");
    assertThat(vault.calls).isEmpty();
    plain = fitting;
    send().assertStatus(201);
  }

  @Test
  void aProfileHasItsOwnRoleAndACertificateThatVaultDidNotStoreIsRevoked() throws Exception {
    Json order = new Json().put("names", List.of("brief.example.org")).put("profile", "brief");
    use(service.newCode(order, "brief.example.org"));
    int before = vault.stored();

    Reply reply = send().assertStatus(201);

    assertThat(vault.calls).extracting(Call::path).containsExactly("/v1/pki/sign/unstored");
    assertThat(vault.stored()).isEqualTo(before);
    assertThat(compromise().path("revoked").asInt()).isEqualTo(1);
    assertThat(isRevoked(certificate(reply).serialHex())).isTrue();
    service.bean(OutsideIssuer.class).revoke(certificate(reply), RevocationReason.SUPERSEDED);
  }

  @Test
  void aSealedVaultPostponesAnEnrollmentAndLeavesARevocationOwed() throws Exception {
    Certificate first = certificate(send().assertStatus(201));
    Prover.Result lost = made;
    use(service.newCode());
    vault.write("sys/seal", new Json());
    try {
      assertUnavailable("sealed");
      assertThat(compromise(lost).path("owed").asInt()).isEqualTo(1);
    } finally {
      vault.unseal();
    }

    send().assertStatus(200);
    assertThat(forwarded()).last().isEqualTo(plain);
    assertThat(compromise(lost).path("revoked").asInt()).isEqualTo(1);
    assertThat(isRevoked(first.serialHex())).isTrue();
  }

  @Test
  void aLostAnswersCertificateIsFoundAndNotIssuedTwice() {
    int before = vault.stored();
    vault.faults.add(vault::forward);
    assertUnavailable("broke off");

    send().assertStatus(200);
    assertThat(vault.stored()).isEqualTo(before + 1);
  }

  @Test
  void aRetriedRenewalIsNotGivenTheOldCertificate() {
    Enrolled first = enrolled(send().assertStatus(201));
    vault.faults.add(answer(429, "{\"errors\": [\"rate limit quota exceeded\"]}"));
    service.as(first).post(ENROLL, plain.toArray()).assertStatus(503);

    assertThat(
            service.as(first).post(ENROLL, plain.toArray()).assertStatus(200).field("certificate"))
        .isNotEqualTo(first.certificatePem());
  }

  @ParameterizedTest
  @CsvSource({"503, <html/>", "500, '{\"errors\": [\"forwarding\"]}'", "200, '{\"data\": {}}'"})
  void anUnclearAnswerIsAskedAgainOnlyOnceItHasSettledAndASearchWorks(int status, String body) {
    vault.faults.add(answer(status, body));
    assertUnavailable("Vault");
    assertUnavailable("still be at work");
    service.clock().advance(Duration.ofSeconds(91));
    vault.faults.add(answer(403, "{\"errors\": [\"permission denied\"]}"));
    assertUnavailable("search for an earlier try failed");

    send().assertStatus(200);
  }

  @Test
  void aSearchAmongTooManyIsGivenUp() {
    List<String> keys =
        IntStream.rangeClosed(0, Vault.MAX_READ).mapToObj("01:%04x"::formatted).toList();
    vault.faults.add((exchange, call) -> {});
    assertUnavailable("broke off");
    service.clock().advance(Duration.ofSeconds(91));
    vault.faults.add(answer(200, new Json().put("data", new Json().put("keys", keys))));

    send().assertStatus(200);
    assertThat(vault.calls).extracting(Call::path).noneMatch(path -> path.contains("/cert/"));
  }

  @Test
  void aNameOutsideTheRoleIsRefusedInVaultsWords() throws Exception {
    use(service.newCode("host.example.net", 1));

    assertThat(send().assertProblem(502, "issuer-refused").field("detail"))
        .contains("not allowed by this role");
  }

  @Test
  void aTokenThatWasReplacedIsReadAgain() throws Exception {
    String old = service.file("token");
    vault.write("auth/token/revoke", new Json().put("token", old));
    assertThat(send().assertStatus(503).text()).contains("HTTP 403").doesNotContain(old);
    Files.writeString(service.folder().resolve("token"), "\ufeff" + vault.newToken() + "\r\n");

    send().assertStatus(200);
  }

  @Test
  void appRoleLogsInOnceAndAgainWhenItsTokenHasEndedAllInItsNamespace() throws Exception {
    Issuer issuer = withAppRole(vault.newDataFolder(), "kegver");
    issued(issuer, plain);
    issued(issuer, plain);
    vault.write("sys/leases/revoke-prefix/auth/approle/login", new Json().put("sync", true));
    issued(issuer, plain);

    assertThat(vault.calls)
        .extracting(call -> call.path().contains("login") ? "login" : "sign")
        .containsExactly("login", "sign", "sign", "sign", "login", "sign");
    assertThat(vault.calls).extracting(Call::namespace).containsOnly("team/a");
  }

  @Test
  void aBadSecretIsNoRefusalAndIsNeverQuoted() throws Exception {
    Path folder = vault.newDataFolder();
    Issuer issuer = withAppRole(folder, "kegver");
    Files.writeString(folder.resolve("secret-id"), "hunter2");
    assertThat(issuer.issue(order(plain)))
        .isEqualTo(new Issuer.Unavailable("The login to Vault failed: HTTP 400."));

    Files.writeString(folder.resolve("secret-id"), "hunter2\nmore");
    assertThat(issuer.issue(order(plain)))
        .isEqualTo(new Issuer.Unavailable("The service cannot read its secret for Vault."));
    assertThatThrownBy(() -> withAppRole(folder, "kegver"))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("secret-id")
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void aSubjectThatTheRoleAddsToIsRefusedAndRevoked() throws Exception {
    String reason =
        ((Issuer.Refused) withAppRole(vault.newDataFolder(), "adds").issue(order(plain))).reason();

    assertThat(reason).contains("O=Added", "It has been revoked.");
    assertThat(isRevoked(reason.split(" ")[2])).isTrue();
  }

  @ParameterizedTest
  @CsvSource({
    "'CN=a.example.org', b.example.org, 'CN=a.example.org', DNS:b.example.org",
    "'CN=a.example.org', '', 'CN=a.example.org', DNS:a.example.org",
    "'CN=a.example.org,O=Lost', b.example.org, 'CN=a.example.org', DNS:b.example.org",
    "'', b.example.org, '', DNS:b.example.org"
  })
  void theCommonNameBecomesASanOnlyIfThereIsNoOther(
      String subject, String name, String subjectGot, String nameGot) throws Exception {
    Prover.Result key =
        service
            .prover("unused.example.org")
            .withSubject(subject)
            .withNames(name.isEmpty() ? new String[0] : new String[] {name})
            .proveOffline();

    Certificate got = issued(service.bean(Issuer.class), plainOf(key));

    assertThat(got.subject().text()).isEqualTo(subjectGot);
    assertThat(Names.of(got).texts()).containsExactly(nameGot);
  }

  @Test
  void followsAStandbyToTheActiveNode() {
    vault.faults.add(redirect(vault.directUrl() + "/v1/elsewhere"));

    send().assertStatus(201);
    assertThat(vault.calls).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void followsNoRedirectToPlainHttpAndNoSecondOne(boolean twice) {
    String target = (twice ? vault.url() : vault.url().replace("https", "http")) + "/v1/";
    IntStream.range(0, twice ? 2 : 1).forEach(i -> vault.faults.add(redirect(target)));

    assertUnavailable(twice ? "HTTP 307" : "no HTTPS address");
    send().assertStatus(200);
  }

  private void use(Code next) throws FormatException {
    code = next;
    made = service.request(code);
    plain = plainOf(made);
  }

  private static Bytes plainOf(Prover.Result key) throws FormatException {
    return PlainRequests.of(Request.read(key.request()), key.keyPair().getPrivate());
  }

  private Reply send() {
    return service.as(code).post(ENROLL, made.requestPem() + PlainRequests.attachment(plain));
  }

  private void assertUnavailable(String reason) {
    assertThat(send().assertProblem(503, "issuer-unavailable").field("detail")).contains(reason);
  }

  private Enrolled enrolled(Reply reply) {
    return new Enrolled(code, made, 0, reply.field("certificate"), reply.field("chain"));
  }

  private static List<Bytes> forwarded() {
    return vault.calls.stream()
        .filter(call -> call.path().contains("/sign/"))
        .map(call -> JsonMapper.shared().readTree(call.body()).path("csr").asString())
        .map(pem -> Request.tryRead(pem.getBytes(UTF_8)).orElseThrow().encoded())
        .toList();
  }

  private JsonNode compromise() {
    return compromise(made);
  }

  private static JsonNode compromise(Prover.Result key) {
    String path = "/api/v1/admin/keys/" + key.report().keyHash().orElseThrow() + "/compromise";
    return service.admin().post(path, new Json().put("reason", "lost")).assertStatus(200).json();
  }

  private static boolean isRevoked(String serial) {
    String path = "pki/cert/" + serial.replaceAll("(..)(?!$)", "$1:");
    return vault.read(path).at("/data/revocation_time").asLong() > 0;
  }

  private static Certificate certificate(Reply reply) throws FormatException {
    return Certificate.readAll(reply.field("certificate").getBytes(UTF_8)).get(0);
  }

  private static Certificate issued(Issuer issuer, Bytes request) throws FormatException {
    Issuer.Answer answer = issuer.issue(order(request));
    assertThat(answer).isInstanceOf(Issuer.Issued.class);
    return Certificate.decode(((Issuer.Issued) answer).certificate());
  }

  private static Issuer.Order order(Bytes request) throws FormatException {
    return new Issuer.Order(
        ORDERS.incrementAndGet(), "test", Request.read(request.toArray()), Bytes.EMPTY, false);
  }

  private static Issuer withAppRole(Path folder, String role) {
    Duration minute = Duration.ofMinutes(1);
    return new Vault(
        new VaultSettings(
            vault.url(),
            "team/a/",
            "pki",
            role,
            "",
            "role-id",
            "secret-id",
            "approle",
            minute,
            minute),
        new DataFolder(folder),
        service.bean(OutsideOrders.class),
        service.clock());
  }

  private static Fault answer(int status, Object body) {
    return (exchange, call) -> MockEjbca.send(exchange, status, body);
  }

  private static Fault redirect(String location) {
    return (exchange, call) -> {
      exchange.getResponseHeaders().set("Location", location);
      exchange.sendResponseHeaders(307, -1);
    };
  }
}
