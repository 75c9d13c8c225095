package org.kegver.web.internal.issuer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.kegver.web.internal.issuer.MockEjbca.awaitingApproval;
import static org.kegver.web.internal.issuer.MockEjbca.error;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.kegver.InputException;
import org.kegver.Prover;
import org.kegver.Receipt;
import org.kegver.Seeded;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.Json;
import org.kegver.sibling.pkix.Request;
import org.kegver.web.Reply;
import org.kegver.web.TestService;
import org.kegver.web.TestService.Code;
import org.kegver.web.TestService.Enrolled;
import org.kegver.web.internal.data.DataFolder;
import org.kegver.web.internal.data.Pki;
import org.kegver.web.internal.issuer.MockEjbca.Content;
import org.kegver.web.internal.issuer.MockEjbca.Fault;
import tools.jackson.databind.JsonNode;

/** The service in front of a mock of EJBCA. */
@Tag("slow")
class EjbcaTest {
  private static final String ENROLL = "pkcs10enroll";
  private static final Duration SETTLED = Duration.ofSeconds(301);
  private static final AtomicLong ORDERS = new AtomicLong(1_000_000);

  private static MockEjbca ejbca;
  private static TestService service;

  private Code code;
  private Prover.Result made;

  @BeforeAll
  static void start() throws IOException {
    ejbca = new MockEjbca();
    service =
        TestService.startIn(
            ejbca.newDataFolder(),
            "kegver.ca.issuer=ejbca",
            "kegver.ejbca.url=" + ejbca.url(),
            "kegver.ejbca.ca-name=Issuing",
            "kegver.ejbca.certificate-profile=Servers",
            "kegver.ejbca.end-entity-profile=Hosts",
            "logging.level.org.kegver=error");
  }

  @AfterAll
  static void stop() {
    ejbca.close();
    service.close();
  }

  @BeforeEach
  void makeRequest() {
    ejbca.reset();
    service.clock().reset();
    code = service.newCode();
    made = service.request(code);
  }

  @Test
  void forwardsTheWholeRequestAndReturnsTheCertificateWithItsChain() throws Exception {
    Enrolled enrolled = service.enroll(code, made);

    JsonNode form = ejbca.forms.get(0);
    assertThat(Request.read(form.path("certificate_request").asString().getBytes(UTF_8)).encoded())
        .isEqualTo(Bytes.of(made.request()));
    assertThat(form.path("certificate_authority_name").asString()).isEqualTo("Issuing");
    assertThat(form.path("certificate_profile_name").asString()).isEqualTo("Servers");
    assertThat(form.path("end_entity_profile_name").asString()).isEqualTo("Hosts");
    assertThat(enrolled.certificate().getExtensionValue(Receipt.OID)).isNull();
    assertThat(enrolled.chainPem().strip()).isEqualTo(service.file("ejbca-ca.pem"));
    service.as(enrolled).get("/api/v1/requester").assertStatus(200);
    assertThat(send().assertStatus(200).field("certificate")).isEqualTo(enrolled.certificatePem());
    assertThat(ejbca.issued).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"0500", "30020500", "3006300480020500"})
  void aCertificateWithAMalformedCrlExtensionIsStillRecorded(String value) {
    byte[] der = Bytes.fromHex(value).toArray();
    ejbca.extensions = List.of(new Extension(Extension.cRLDistributionPoints, false, der));

    String certificate = send().assertStatus(201).field("certificate");

    assertThat(send().assertStatus(200).field("certificate")).isEqualTo(certificate);
    assertThat(ejbca.issued).hasSize(1);
    assertThat(service.bean(IssuingCas.class).all().get(0).crlUrl()).isEmpty();
  }

  @Test
  void aSubjectKeepsItsEndEntityUnderANewCode() {
    service.enroll(service.newCode("frozen.example.org", 1));
    service.enroll(service.newCode("frozen.example.org", 1));

    assertThat(ejbca.issued)
        .extracting(MockEjbca.Stored::username)
        .containsExactly(
            "kegver-8013c3d4ff39174bc5644ca22ad9b5e1", "kegver-8013c3d4ff39174bc5644ca22ad9b5e1");
    assertThat(ejbca.forms.get(0).path("password"))
        .isNotEqualTo(ejbca.forms.get(1).path("password"));
  }

  @Test
  void waitsForAnApprovalAndThenFinalizes() {
    ejbca.next(ENROLL, awaitingApproval());
    ejbca.next("finalize", awaitingApproval());

    assertThat(send().assertStatus(202).header("Retry-After")).isEqualTo("60");
    assertThat(send().assertStatus(202).field("reason")).contains("approval");
    send().assertStatus(200);
    assertThat(ejbca.forms).hasSize(1);
    assertThat(ejbca.issued).hasSize(1);
  }

  @Test
  void estSaysWhenToAskAgain() {
    ejbca.next(ENROLL, awaitingApproval());
    String path = "/.well-known/est/simpleenroll";
    byte[] body = Base64.getEncoder().encode(made.request());

    assertThat(service.as(code).post(path, body).assertStatus(202).header("Retry-After"))
        .isEqualTo("60");
    service.as(code).post(path, body).assertStatus(200);
  }

  @Test
  void aRejectedApprovalIsARefusal() {
    ejbca.next(ENROLL, awaitingApproval());
    ejbca.next("finalize", error(400, "Request has been rejected"));

    send().assertStatus(202);
    assertThat(send().assertProblem(502, "issuer-refused").field("detail")).contains("rejected");
  }

  @ParameterizedTest
  @ValueSource(ints = {400, 404, 409, 422})
  void aRefusalCarriesItsReasonAndGivesTheCodeBack(int status) {
    ejbca.next(ENROLL, error(status, "No such profile\u001b[2J" + "!".repeat(5000)));

    assertThat(send().assertProblem(502, "issuer-refused").field("detail"))
        .contains("No such profile")
        .doesNotContain("\u001b")
        .hasSizeLessThan(400);
    send().assertStatus(201);
  }

  @ParameterizedTest
  @ValueSource(ints = {302, 403, 500, 503})
  void anErrorThatEndsTheCallCanBeRetriedAtOnce(int status) {
    ejbca.next(ENROLL, error(status, "Not now"));

    assertUnavailable("HTTP " + status);
    send().assertStatus(200);
    assertThat(ejbca.issued).hasSize(1);
  }

  static Stream<Arguments> lostAnswers() {
    return Stream.of(
        Arguments.of("broke off", (Fault) (exchange, body) -> {}),
        Arguments.of("HTTP 504", raw(504, "<html>Gateway Timeout</html>")),
        Arguments.of("no readable certificate", raw(201, "{\"certificate\": [")),
        Arguments.of("no readable certificate", raw(201, "{\"certificate\": \"MIIB\"}")),
        Arguments.of("larger than 4 MiB", raw(201, " ".repeat(CaHttp.MAX_ANSWER + 1))));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("lostAnswers")
  void aCertificateThatComesLateIsFoundAndNotIssuedTwice(String reason, Fault fault)
      throws IOException {
    ejbca.next(ENROLL, fault);

    assertUnavailable(reason);
    assertUnavailable("still be at work");
    ejbca.issue(ejbca.forms.get(0));
    String certificate = send().assertStatus(200).field("certificate");

    assertThat(ejbca.forms).hasSize(1);
    assertThat(certificate).isEqualTo(Pki.pem(List.of(Bytes.of(ejbca.issued.get(0).der()))));
  }

  @Test
  void aCallThatCameToNothingIsRepeatedOnceItHasSettledAndASearchShowsIt() {
    ejbca.next(ENROLL, (exchange, body) -> {});
    ejbca.next("search", error(403, "Not authorized"));
    ejbca.next("search", raw(200, "{\"certificates\": [], \"more_results\": true}"));

    assertUnavailable("broke off");
    service.clock().advance(SETTLED);
    assertUnavailable("search for an earlier try failed");
    assertUnavailable("cut short");
    send().assertStatus(200);
    assertThat(ejbca.issued).hasSize(1);
  }

  @Test
  void aRetriedRenewalIsNotGivenTheOldCertificate() {
    Enrolled first = service.enroll(code, made);
    ejbca.next(ENROLL, error(503, "Offline"));

    service.as(first).post("/api/v1/enrollments", made.request()).assertStatus(503);
    Reply renewed = service.as(first).post("/api/v1/enrollments", made.request()).assertStatus(200);

    assertThat(renewed.field("certificate")).isNotEqualTo(first.certificatePem());
  }

  @Test
  void refusesAndRevokesACertificateWithAnAlternativeKey() {
    byte[] key = made.keyPair().getPublic().getEncoded();
    ejbca.extensions = List.of(new Extension(Extension.subjectAltPublicKeyInfo, false, key));

    assertThat(send().assertProblem(502, "issuer-refused").field("detail"))
        .contains("alternative key", "It has been revoked.");
  }

  static Stream<Arguments> unwantedCertificates() {
    X500Name subject = new X500Name("CN=other.example.org");
    GeneralNames names = new GeneralNames(new GeneralName(GeneralName.dNSName, "x.example.org"));
    return Stream.of(
        profile(
            "CN=other.example.org", c -> new Content(subject, c.names(), c.key(), false, c.by())),
        profile("DNS:x.example.org", c -> new Content(c.subject(), names, c.key(), false, c.by())),
        profile("a CA's", c -> new Content(c.subject(), c.names(), c.key(), true, c.by())),
        profile(
            "no CA of ejbca-ca.pem",
            c ->
                new Content(
                    c.subject(), c.names(), c.key(), false, ejbca.identity("other", "CA", true))));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("unwantedCertificates")
  void refusesAndRevokesWhatWasNotRequested(String reason, UnaryOperator<Content> profile) {
    ejbca.profile = profile;

    assertThat(send().assertProblem(502, "issuer-refused").field("detail"))
        .contains(reason, "It has been revoked.");
    assertThat(ejbca.revoked.values()).containsExactly("CESSATION_OF_OPERATION");
  }

  @Test
  void refusesAnotherKeysCertificateAndLeavesItAlone() {
    SubjectPublicKeyInfo key =
        SubjectPublicKeyInfo.getInstance(
            Seeded.keyPair("EC", 256, "other").getPublic().getEncoded());
    ejbca.profile = c -> new Content(c.subject(), c.names(), key, false, c.by());

    assertThat(send().assertProblem(502, "issuer-refused").field("detail")).contains("another key");
    assertThat(ejbca.revoked).isEmpty();
  }

  @Test
  void aSubjectInAnotherOrderIsTheSameSubject() throws Exception {
    X500Name sorted = new X500Name("CN=a,O=b\\,c");
    ejbca.profile = c -> new Content(sorted, c.names(), c.key(), false, c.by());

    for (String subject : List.of("CN=a,O=b\\,c", "O=b\\,c,CN=a")) {
      byte[] request = service.prover("a.example").withSubject(subject).proveOffline().request();
      assertThat(issuer(service.folder(), 60).issue(order(Request.read(request))))
          .isInstanceOf(Issuer.Issued.class);
    }
    assertThat(ejbca.issued.get(0).username()).isEqualTo(ejbca.issued.get(1).username());
  }

  @Test
  void revokesForKeyCompromiseAndKeepsOwingUntilEjbcaConfirms() {
    Enrolled enrolled = service.enroll(code, made);

    for (Fault fault : List.of(awaitingApproval(), error(409, "Something else"))) {
      // Twice, since the service's own retry may take one.
      ejbca.next("revoke", fault);
      ejbca.next("revoke", fault);
      assertThat(compromise(enrolled).path("owed").asInt()).isEqualTo(1);
      ejbca.clearFaults();
    }
    assertThat(compromise(enrolled).path("revoked").asInt()).isEqualTo(1);
    assertThat(ejbca.revoked.values()).containsExactly("KEY_COMPROMISE");
  }

  @Test
  void revokedAlreadyIsRevoked() {
    Enrolled enrolled = service.enroll(code, made);
    ejbca.revoked.put(enrolled.certificate().getSerialNumber(), "SUPERSEDED");

    assertThat(compromise(enrolled).path("revoked").asInt()).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void givesUpOnAnAnswerThatNeverEnds(boolean afterHeaders) throws Exception {
    CountDownLatch done = new CountDownLatch(1);
    ejbca.next(
        ENROLL,
        (exchange, body) -> {
          if (afterHeaders) {
            exchange.sendResponseHeaders(201, 0);
            exchange.getResponseBody().write('{');
            exchange.getResponseBody().flush();
          }
          try {
            done.await();
          } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
          }
        });
    try {
      assertThat(issuer(service.folder(), 1).issue(order(Request.read(made.request()))))
          .isInstanceOf(Issuer.Unavailable.class);
    } finally {
      done.countDown();
    }
  }

  @Test
  void sendsNothingToAServerThatItDoesNotTrustAndSoNeedNotWait() throws Exception {
    Path folder = ejbca.newDataFolder();
    Files.copy(
        folder.resolve("ejbca-ca.pem"),
        folder.resolve("ejbca-tls.pem"),
        StandardCopyOption.REPLACE_EXISTING);
    Issuer.Order order = order(Request.read(made.request()));

    assertThat(issuer(folder, 60).issue(order).toString()).contains("TLS with EJBCA failed");
    assertThat(ejbca.forms).isEmpty();
    assertThat(issuer(service.folder(), 60).issue(order)).isInstanceOf(Issuer.Issued.class);
  }

  @Test
  void namesAMissingFile() {
    assertThatThrownBy(() -> issuer(TestService.newFolder(), 60))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("ejbca-client-key.pem");
  }

  private Reply send() {
    return service.as(code).post("/api/v1/enrollments", made.request());
  }

  private void assertUnavailable(String reason) {
    assertThat(send().assertProblem(503, "issuer-unavailable").field("detail")).contains(reason);
  }

  private static JsonNode compromise(Enrolled enrolled) {
    String path = "/api/v1/admin/keys/" + enrolled.keyHash() + "/compromise";
    return service.admin().post(path, new Json().put("reason", "lost")).assertStatus(200).json();
  }

  private static Fault raw(int status, String text) {
    return (exchange, body) -> MockEjbca.send(exchange, status, text);
  }

  private static Arguments profile(String reason, UnaryOperator<Content> profile) {
    return Arguments.of(reason, profile);
  }

  private static Issuer issuer(Path folder, int seconds) {
    return new Ejbca(
        new EjbcaSettings(ejbca.url(), "a", "b", "c", Duration.ofSeconds(seconds), SETTLED),
        new DataFolder(folder),
        service.bean(OutsideOrders.class),
        service.clock());
  }

  private static Issuer.Order order(Request request) {
    return new Issuer.Order(ORDERS.incrementAndGet(), "test", request, Bytes.EMPTY, false);
  }
}
