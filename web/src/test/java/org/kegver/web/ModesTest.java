package org.kegver.web;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.cert.X509Certificate;
import java.security.spec.RSAKeyGenParameterSpec;
import java.security.spec.RSAPrivateKeySpec;
import java.security.spec.RSAPublicKeySpec;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.Extensions;
import org.bouncycastle.pkcs.jcajce.JcaPKCS10CertificationRequestBuilder;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.kegver.Prover;
import org.kegver.Receipt;
import org.kegver.Seeded;
import org.kegver.TestCa;
import org.kegver.evidence.sibling.archive.EvidenceArchive;
import org.kegver.evidence.sibling.ledger.LedgerCheck;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.Json;
import org.kegver.web.TestService.Code;
import org.kegver.web.TestService.Enrolled;
import org.kegver.web.internal.data.Pki;
import org.kegver.web.internal.enroll.EnrollmentRow;
import org.kegver.web.internal.pages.Visitor;
import org.kegver.web.internal.security.Role;
import org.springframework.jdbc.core.simple.JdbcClient;
import tools.jackson.databind.JsonNode;

/** Clients with ordinary requests, under each mode. The policy is if-present. */
@Tag("slow")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ModesTest {
  private static final KeyPair BLOCKED = key();
  private static TestService service;

  @BeforeAll
  static void start() throws IOException {
    Path folder = TestService.newFolder();
    Files.writeString(folder.resolve("blocked.txt"), hash(BLOCKED) + "\n");
    service = start(folder, "if-present");
  }

  @AfterAll
  static void stop() {
    LedgerCheck check = new LedgerCheck(List.of());
    List<LedgerCheck.Fault> faults =
        Calls.ledger(service).stream()
            .flatMap(row -> check.checkRecord(row).get().stream())
            .toList();
    service.close();
    assertThat(faults).isEmpty();
  }

  @Test
  void anOrdinaryClientRetriesRenewsMovesUpAndRevokes() {
    Code code = code("");
    KeyPair key = key();
    Reply first = send(service.as(code), key, code).assertStatus(201);
    assertUnproved(first, "if-present not-verified", false);
    assertThat(send(service.as(code), key, code).field("certificate"))
        .isEqualTo(first.field("certificate"));
    send(service.as(code), key(), code).assertProblem(403, "code-used-up");
    assertThat(status(first).path("renew").isNull()).isTrue();

    Reply second = send(holder(key, first), key, code).assertStatus(201);
    assertUnproved(second, "if-present not-verified", false);
    assertThat(certificate(second)).isNotEqualTo(certificate(first));
    KeyPair next = key();
    Reply third = send(holder(key, second), next, code).assertStatus(201);

    Client holder = holder(next, third);
    Reply verified = Calls.enroll(holder, TestService.request(holder, service.prover(code.name())));
    assertThat(certificate(verified).getExtensionValue(Receipt.OID)).isNotNull();
    Calls.revoke(holder, new Json().put("reason", "cessationOfOperation")).assertStatus(200);
    assertThat(List.of(first, second, third, verified))
        .allMatch(each -> Calls.crl(service).isRevoked(certificate(each)));
  }

  @Test
  void estEnrollsAndReenrolls() {
    Code code = code("");
    KeyPair key = key();
    Reply first = send(service.as(code), key, code);
    String request = Base64.getEncoder().encodeToString(Calls.plain(key, code.name()));
    service.as(code).post("/.well-known/est/simpleenroll", request).assertStatus(200);
    holder(key, first).post("/.well-known/est/simplereenroll", request).assertStatus(200);
    assertThat(Calls.rows(service, "decision", hash(key)))
        .hasSize(2)
        .allMatch(row -> row.contains("withoutProof"));
  }

  @Test
  void auditModeFlagsABadTranscriptAndKeepsTheOtherRules() {
    Code code = code("client");
    Client client = service.as(code);
    send(client, BLOCKED, code).assertProblem(403, "blocked-key");
    send(client, key(), code("")).assertProblem(403, "names-not-allowed");
    send(client, Seeded.keyPair("EC", 384, "large"), code).assertProblem(422, "key-not-allowed");
    byte[] unsigned = Calls.plain(key(), code.name());
    unsigned[unsigned.length - 1] ^= 1;
    client.post(Calls.ENROLLMENTS, unsigned).assertProblem(422, "not-verified");
    assertUnproved(
        Calls.enroll(client, service.prover(code.name()).proveOffline()),
        "audit not-verified",
        true);

    Code middle = code("");
    Calls.enroll(service.as(middle), service.prover(middle.name()).proveOffline())
        .assertProblem(422, "not-verified");
    Code strict = code("server");
    send(service.as(strict), key(), strict).assertProblem(422, "not-verified");
  }

  @Test
  void onlyAuditModeCertifiesAWeakKeyAndNoModeRecordsItForAnyCa() throws Exception {
    KeyPair weak = closePrimes();
    Code strict = code("server");
    Code middle = code("");
    Code lax = code("client");

    send(service.as(strict), weak, strict).assertProblem(422, "weak-key");
    send(service.as(middle), weak, middle).assertProblem(422, "weak-key");
    service.as(lax).post("/api/v1/keys", Calls.plain(weak, lax.name())).assertStatus(422);
    service
        .as(lax)
        .post("/api/v1/keys", Calls.plain(key(), lax.name()))
        .assertProblem(422, "not-verified");
    assertUnproved(send(service.as(lax), weak, lax), "audit weak-key", true);
    Visitor officer = Visitor.signedIn(service, Visitor.hire(service, Role.OFFICER));
    assertThat(officer.get("/would-be-refused.csv").text().replace("\"", ""))
        .contains(lax.name() + ",client,,if-present,weak-key,");
  }

  private static KeyPair closePrimes() throws GeneralSecurityException {
    BigInteger p = BigInteger.valueOf(3).shiftLeft(1022).nextProbablePrime();
    BigInteger q = p.nextProbablePrime();
    BigInteger e = RSAKeyGenParameterSpec.F4;
    BigInteger d = e.modInverse(p.subtract(BigInteger.ONE).multiply(q.subtract(BigInteger.ONE)));
    KeyFactory rsa = KeyFactory.getInstance("RSA");
    return new KeyPair(
        rsa.generatePublic(new RSAPublicKeySpec(p.multiply(q), e)),
        rsa.generatePrivate(new RSAPrivateKeySpec(p.multiply(q), d)));
  }

  @Test
  void aKeyStaysWithItsRequesterAndCanBeMarked() {
    Code code = code("client");
    KeyPair key = key();
    Reply first = send(service.as(code), key, code);
    assertUnproved(first, "audit none", false);
    byte[] archive =
        service
            .admin()
            .get("/api/v1/enrollments/" + Calls.decision(service, first).seq() + "/evidence")
            .bytes();
    assertThat(
            EvidenceArchive.check(
                archive,
                new EvidenceArchive.Pins(List.of(), List.of(), List.of(), Optional.empty())))
        .isInstanceOfSatisfying(
            EvidenceArchive.Findings.Intact.class,
            found -> {
              assertThat(found.isGood()).isFalse();
              assertThat(found.warnings())
                  .containsExactly("The service allowed this key without proof.");
            });
    Code other = service.newCode(code.name(), 1);
    Reply reused = send(service.as(other), key, other).assertProblem(403, "key-reused");
    Visitor officer = Visitor.signedIn(service, Visitor.hire(service, Role.OFFICER));
    assertThat(officer.get("/enrollments/" + Calls.decision(service, reused).seq()).text())
        .contains("which did not cause the refusal");
    Calls.compromise(service, hash(key)).assertStatus(200);
    assertThat(status(first).path("status").asString()).isEqualTo("revoked");
    send(service.as(code), key, code).assertProblem(403, "key-compromised");
  }

  @Test
  void newKeysAndAKeysAgeAreLimited() {
    Code code = code("client");
    KeyPair key = key();
    Client holder = holder(key, send(service.as(code), key, code));
    send(holder, key(), code).assertStatus(201);
    send(holder, key(), code).assertStatus(201);
    send(holder, key(), code).assertProblem(403, "too-many-keys");
    sendInTwoDays(holder, key, code).assertProblem(422, "key-too-old");
  }

  @Test
  void aVerifiedKeyKeepsItsReceiptAndAFallbackIsFlagged() {
    Code code = code("client");
    Enrolled first = service.enroll(code);
    KeyPair key = first.result().keyPair();
    sendInTwoDays(service.as(first), key, code).assertProblem(422, "key-too-old");
    assertThat(certificate(send(service.as(first), key, code)).getExtensionValue(Receipt.OID))
        .isEqualTo(first.certificate().getExtensionValue(Receipt.OID));

    Reply fallen = send(service.as(first), key(), code);
    assertUnproved(fallen, "audit none", true);
    assertThat(Calls.decision(service, fallen).fallback()).isTrue();
    Code sameName = service.newCode(code.name(), 1);
    assertUnproved(send(service.as(sameName), key(), code), "if-present not-verified", true);
    assertThat(service.as(Role.MONITOR).get("/actuator/prometheus").text())
        .contains("kegver_fallbacks_total 2.0");
    assertThat(service.admin().get("/api/v1/enrollments?only=fallback").assertStatus(200).text())
        .contains(code.requester(), sameName.requester());
    Visitor officer = Visitor.signedIn(service, Visitor.hire(service, Role.ADMIN));
    assertThat(officer.get("/").text()).contains("2 fallbacks to a key without proof");
    assertThat(officer.get("/enrollments/" + Calls.decision(service, fallen).seq()).text())
        .contains("This key was allowed without proof", "This is a fallback")
        .doesNotContain("does not hold up");
  }

  @Test
  void noRequestGetsAReceiptByAskingOrByALateTranscript() throws IOException {
    Code code = code("");
    Prover.Result made = service.request(code);
    KeyPair key = made.keyPair();
    Extension forged =
        new Extension(
            new ASN1ObjectIdentifier(Receipt.OID),
            false,
            made.report().receipt().orElseThrow().encoded());
    byte[] request =
        new JcaPKCS10CertificationRequestBuilder(new X500Name("CN=" + code.name()), key.getPublic())
            .addAttribute(PKCSObjectIdentifiers.pkcs_9_at_extensionRequest, new Extensions(forged))
            .build(Pki.signer(key.getPrivate()))
            .getEncoded();
    assertThat(
            service
                .as(code)
                .post(Calls.ENROLLMENTS, request)
                .assertProblem(422, "not-verified")
                .field("detail"))
        .contains("asks for a Receipt");
    Reply first = send(service.as(code), key, code);
    assertUnproved(first, "if-present not-verified", false);
    assertThat(
            Calls.enroll(holder(key, first), made).assertProblem(403, "key-reused").field("detail"))
        .contains("cannot gain a Receipt");
  }

  @Test
  void aRaisedModeRefusesTheNextRenewal() {
    Code code = code("device");
    KeyPair key = key();
    Reply first = send(service.as(code), key, code).assertStatus(201);
    service.close();
    service = start(service.folder(), "enforce");

    assertThat(
            send(holder(key, first), key, code).assertProblem(422, "not-verified").field("detail"))
        .contains("now requires a verified key");
    assertThat(status(first).path("newKey").asBoolean()).isTrue();
  }

  /** This comes last, since it leaves the service without parameters. */
  @Test
  @Order(Integer.MAX_VALUE)
  void aDistrustedKeyDoesNotComeBackUnnoticed() {
    Code code = code("client");
    Enrolled known = service.enroll(code);
    Code late = code("client");
    Prover.Result made = service.request(late);
    service
        .admin()
        .post(
            "/api/v1/admin/parameters/" + TestCa.parameters().fingerprint() + "/distrust",
            new Json().put("from", "2000-01-01T00:00:00Z"))
        .assertStatus(204);

    send(service.as(known), known.result().keyPair(), code)
        .assertProblem(422, "parameters-distrusted");
    Calls.enroll(service.as(late), made).assertProblem(422, "parameters-distrusted");
    assertUnproved(send(service.as(late), made.keyPair(), late), "audit none", true);
  }

  private static TestService start(Path folder, String deviceMode) {
    return TestService.startIn(
        folder,
        "kegver.policy.mode=if-present",
        "kegver.policy.max-new-keys=3",
        "kegver.policy.key-types=ec-p256,rsa-2048",
        "kegver.policy.blocklists=blocked.txt",
        "kegver.ca.profiles.client.mode=audit",
        "kegver.ca.profiles.client.max-key-age=1",
        "kegver.ca.profiles.server.mode=enforce",
        "kegver.ca.profiles.device.mode=" + deviceMode);
  }

  /** The modes are the one in force, and what the next would have said. */
  private static void assertUnproved(Reply reply, String modes, boolean flagged) {
    assertThat(certificate(reply).getExtensionValue(Receipt.OID)).isNull();
    EnrollmentRow row = Calls.decision(service, reply);
    assertThat(row.origin()).isEmpty();
    assertThat(reply.field("mode")).isEqualTo("without-proof");
    assertThat(row.flagged()).isEqualTo(flagged);
    assertThat(
            service
                .bean(JdbcClient.class)
                .sql(
                    "select unproved_mode || ' ' || coalesce(next_refusal, 'none') from enrollments where seq = ?")
                .param(row.seq())
                .query(String.class)
                .single())
        .isEqualTo(modes);
  }

  private static Code code(String profile) {
    String name = UUID.randomUUID() + ".example.org";
    Json order = new Json().put("names", List.of(name)).put("profile", profile);
    JsonNode made =
        service
            .admin()
            .post("/api/v1/admin/codes", new Json().put("codes", List.of(order)))
            .assertStatus(201)
            .json()
            .at("/codes/0");
    return new Code(made.path("requester").asString(), made.path("code").asString(), name);
  }

  private static Reply send(Client client, KeyPair key, Code code) {
    return client.post(Calls.ENROLLMENTS, Calls.plain(key, code.name()));
  }

  private static Reply sendInTwoDays(Client client, KeyPair key, Code code) {
    service.clock().advance(Duration.ofDays(2));
    Reply reply = send(client, key, code);
    service.clock().advance(Duration.ofDays(-2));
    return reply;
  }

  private static JsonNode status(Reply issued) {
    return service
        .nobody()
        .get("/api/v1/ca/status/" + Pki.der(certificate(issued)).sha256().hex())
        .assertStatus(200)
        .json();
  }

  private static Client holder(KeyPair key, Reply issued) {
    return service.as(key.getPrivate(), List.of(certificate(issued)));
  }

  private static X509Certificate certificate(Reply reply) {
    return Pki.certificates(
            reply.assertStatus(201).field("certificate").getBytes(StandardCharsets.UTF_8))
        .get(0);
  }

  private static KeyPair key() {
    return Seeded.keyPair("EC", 256, UUID.randomUUID().toString());
  }

  private static String hash(KeyPair key) {
    return Bytes.of(key.getPublic().getEncoded()).sha256().hex();
  }
}
