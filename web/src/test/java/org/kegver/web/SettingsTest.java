package org.kegver.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.kegver.KeyType;
import org.kegver.Prover;
import org.kegver.Receipt;
import org.kegver.Seeded;
import org.kegver.TestCa;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.pkix.Request;
import org.kegver.web.TestService.Code;
import org.kegver.web.TestService.Enrolled;
import org.kegver.web.internal.Refusal;
import org.kegver.web.internal.data.Pki;
import org.kegver.web.internal.enroll.EnrollmentFlow;
import org.kegver.web.internal.enroll.Route;
import org.kegver.web.internal.enroll.Verifications;
import org.kegver.web.internal.issuer.CaSettings;
import org.kegver.web.internal.issuer.Issuer;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;
import org.springframework.scheduling.config.ScheduledTaskHolder;

/** One service whose settings all differ from the defaults. */
@Tag("slow")
class SettingsTest {
  private static final int RATE = 12;
  private static final KeyPair FOREIGN = Seeded.keyPair("EC", 256, "another CA's user");
  private static final OwnCa REVOKING = new OwnCa("Revoking");

  private static TestService service;
  private static Prover.Result blocked;

  @BeforeAll
  static void start() throws Exception {
    // Spring takes a location for a URL, and reads hints from brackets in it.
    Path folder = Files.createDirectory(TestService.newFolder().resolve("data [a=b] [1] %41 #2"));
    blocked = TestCa.offline(KeyType.of("ec-p256"));
    Files.writeString(folder.resolve("other-ca.pem"), TestCa.caCertificatePem());
    Files.writeString(folder.resolve("revoking-ca.pem"), Pki.pemOf(REVOKING.chain()));
    Files.write(folder.resolve("revoking.crl"), REVOKING.crl(Instant.now()));
    Files.writeString(folder.resolve("leaked.txt"), blocked.report().keyHash().orElseThrow());
    Files.writeString(
        folder.resolve("application.properties"),
        """
        kegver.policy.offline-routes=api
        kegver.policy.key-types=ec-p256,rsa-3072
        kegver.policy.blocklists=leaked.txt
        kegver.tls.client-cas=other-ca.pem,revoking-ca.pem
        kegver.client-crls.exempt-cas=other-ca.pem
        kegver.client-crls.files=revoking.crl
        kegver.limits.queue=0
        kegver.setup.name=Müller 東京 \\u00e9
        """);
    service =
        TestService.startIn(
            folder,
            "spring.main.cloud-platform=kubernetes",
            "kegver.limits.requests-per-minute=" + RATE,
            "kegver.limits.failed-logins-per-minute=" + RATE);
  }

  @AfterAll
  static void stop() {
    service.close();
  }

  @Test
  void anotherCasCertificateForServersOnlyIsNoCredential() throws IOException {
    Prover.Result key = TestCa.offline(KeyType.EC_P256);
    Extension servers =
        Extension.create(
            Extension.extendedKeyUsage, false, new ExtendedKeyUsage(KeyPurposeId.id_kp_serverAuth));
    String pem = TestCa.certificatePem(key, "CN=server.test", servers);

    service
        .as(key.keyPair().getPrivate(), Pki.certificates(pem.getBytes(UTF_8)))
        .get("/api/v1/requester")
        .assertProblem(401, "bad-credentials");
  }

  @Test
  void theFileIsReadAsUtf8() {
    assertThat(service.context().getEnvironment().getProperty("kegver.setup.name"))
        .isEqualTo("Müller 東京 é");
  }

  @Test
  void anOfflineTranscriptIsAcceptedAndMarked() {
    Code code = service.newCode();
    Reply reply =
        Calls.enroll(service.as(code), service.prover(code.name()).proveOffline())
            .assertStatus(201);

    assertThat(reply.field("mode")).isEqualTo("offline");
    assertThat(
            Receipt.ofCertificate(reply.field("certificate").getBytes(UTF_8))
                .orElseThrow()
                .online())
        .isFalse();
    assertThat(Calls.rows(service, "policy", "\"offlineRoutes\":[\"api\"]")).hasSize(1);
  }

  @Test
  void otherRoutesStillWantATicketAlsoForAKeyThatIsKnown() {
    Code code = service.newCode();
    Prover.Result offline = service.prover(code.name()).proveOffline();
    EnrollmentFlow enrollments = service.bean(EnrollmentFlow.class);

    assertThatThrownBy(() -> enrollments.authorize(Route.STEP_CA, offline.request()))
        .isInstanceOfSatisfying(
            Refusal.class,
            refusal -> assertThat(refusal.members()).containsEntry("verdict", "ticket-required"));
    Enrolled enrolled = service.enroll(code, offline);
    assertThatThrownBy(() -> enrollments.authorize(Route.STEP_CA, Calls.plain(enrolled)))
        .isInstanceOfSatisfying(
            Refusal.class, refusal -> assertThat(refusal.code()).isEqualTo("ticket-required"));
  }

  @Test
  void aKeyTypeOutsideThePolicyGetsNoTicket() {
    Code code = service.newCode();
    Prover prover = service.prover(code.name()).withKeyType(KeyType.of("ec-p384"));

    Calls.ticket(service.as(code), prover).assertProblem(422, "key-not-allowed");
  }

  @Test
  void anotherCasCertificateIsNoCredentialOnceItIsRevoked() throws Exception {
    OwnCa holder =
        new OwnCa("Holder")
            .key(FOREIGN)
            .under(REVOKING)
            .with(Extension.basicConstraints, new BasicConstraints(false))
            .with(Extension.keyUsage, new KeyUsage(KeyUsage.digitalSignature));
    Client client = service.as(FOREIGN.getPrivate(), holder.chain());
    client.get("/api/v1/requester").assertStatus(200);

    Files.write(service.folder().resolve("revoking.crl"), REVOKING.crl(Instant.now(), holder));

    Reply reply = Calls.ticket(client, service.prover("holder.example.org"));
    assertThat(reply.assertProblem(401, "bad-credentials").field("detail")).contains("revoked");
  }

  @Test
  void aBlockedKeyIsRefusedAndFlagged() {
    Reply reply = Calls.enroll(service.as(service.newCode(TestCa.NAME, 1)), blocked);

    assertThat(Calls.decision(service, reply.assertProblem(403, "blocked-key")).flagged()).isTrue();
  }

  @Test
  void anotherCasCertificateEnrollsForItsOwnNamesAsOneRequester() {
    Client client = foreign(FOREIGN);

    Reply reply =
        Calls.enroll(client, TestService.request(client, service.prover(TestCa.NAME)))
            .assertStatus(201);

    Calls.ticket(client, service.prover("bank.example")).assertProblem(403, "names-not-allowed");
    Client renewed = foreign(Seeded.keyPair("EC", 256, "that user's next key"));
    assertThat(renewed.get("/api/v1/requester").field("requester"))
        .isEqualTo(Calls.decision(service, reply).requesterId());
  }

  @Test
  void aCertificateOfAnUnknownCaIsNoCredential() {
    List<X509Certificate> chain =
        Pki.certificates(TestCa.certificatePem(FOREIGN.getPublic()).getBytes(UTF_8));

    // Java's client holds back a certificate whose CA the server does not name.
    TestService.shared()
        .as(FOREIGN.getPrivate(), chain)
        .get("/api/v1/requester")
        .assertProblem(401, "no-credentials");
  }

  @Test
  void aCertificateOfOurCaThatTheLedgerLacksIsNoCredential() throws FormatException {
    Request request = Request.read(Calls.plain(FOREIGN, "bank.example"));
    Issuer.Issued issued =
        (Issuer.Issued)
            service
                .bean(Issuer.class)
                .issue(new Issuer.Order(0, "", request, Bytes.of(new byte[] {5, 0}), false));

    service
        .as(FOREIGN.getPrivate(), Pki.certificates(issued.certificate().toArray()))
        .get("/api/v1/requester")
        .assertProblem(401, "bad-credentials");
  }

  @Test
  void theRateIsLimitedForEachRequester() {
    assertLimited(service.as(service.newCode()), 200);
    service.as(service.newCode()).get("/api/v1/requester").assertStatus(200);
  }

  @Test
  void wrongCredentialsAreLimitedAndShutOutNoRightOne() {
    Client wrong = service.as("kgv_code_wrong");
    assertLimited(wrong, 401);
    assertThat(
            IntStream.range(0, 10 * RATE)
                .mapToObj(i -> wrong.with("X-Forwarded-For", "192.0.2." + i))
                .anyMatch(client -> client.get("/api/v1/requester").status() == 429))
        .as("limited under any claimed address")
        .isTrue();
    service.as(service.newCode()).get("/api/v1/requester").assertStatus(200);
  }

  @Test
  void aFullQueueAnswers503AndSpendsNothing() {
    Code code = service.newCode();
    Prover.Result result = service.request(code);
    int cores = Runtime.getRuntime().availableProcessors();
    Semaphore busy = new Semaphore(0);
    CompletableFuture<Boolean> release = new CompletableFuture<>();
    Runnable occupy =
        () ->
            service
                .bean(Verifications.class)
                .queued(
                    () -> {
                      busy.release();
                      return release.join();
                    });
    List<CompletableFuture<Void>> holders =
        Stream.generate(() -> CompletableFuture.runAsync(occupy, work -> new Thread(work).start()))
            .limit(cores)
            .toList();
    try {
      busy.acquireUninterruptibly(cores);
      assertThat(
              Calls.enroll(service.as(code), result)
                  .assertProblem(503, "busy")
                  .header("Retry-After"))
          .isNotEmpty();
      service.nobody().get("/actuator/health").assertStatus(200);
    } finally {
      release.complete(true);
      holders.forEach(CompletableFuture::join);
    }
    service.enroll(code, result);
  }

  @Test
  void noScheduledTaskWaitsForAnother() {
    assertThat(service.bean(ScheduledTaskHolder.class).getScheduledTasks())
        .hasSize(
            service
                .bean(ThreadPoolTaskScheduler.class)
                .getScheduledThreadPoolExecutor()
                .getCorePoolSize());
  }

  @Test
  void aCrlAddressMustFitACertificate() {
    Duration some = Duration.ofSeconds(1);
    Function<String, CaSettings> with =
        url ->
            new CaSettings(
                CaSettings.Kind.BUILT_IN, some, url, "", null, "", some, Map.of(), List.of());

    assertThat(with.apply("http://ca.example/a%20b.crl").crlUrl()).endsWith(".crl");
    for (String url :
        List.of("http://z\u0142oty.example/crl", "http://ca.example/crl ", "ca.example/crl")) {
      assertThatThrownBy(() -> with.apply(url)).hasMessageContaining("kegver.ca.crl-url");
    }
  }

  private static Client foreign(KeyPair key) {
    return service.as(
        key.getPrivate(), Pki.certificates(TestCa.certificatePem(key.getPublic()).getBytes(UTF_8)));
  }

  private static void assertLimited(Client client, int before) {
    client.get("/api/v1/requester").assertStatus(before);
    Reply limited =
        Stream.generate(() -> client.get("/api/v1/requester"))
            .limit(10 * RATE)
            .filter(reply -> reply.status() != before)
            .findFirst()
            .orElseThrow();
    assertThat(Integer.parseInt(limited.assertProblem(429, "rate-limited").header("Retry-After")))
        .isPositive();
  }
}
