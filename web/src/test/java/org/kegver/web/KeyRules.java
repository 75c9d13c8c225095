package org.kegver.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.security.KeyPair;
import java.security.cert.CertificateFactory;
import java.security.cert.X509CRL;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.kegver.HybridRequests;
import org.kegver.KeyType;
import org.kegver.Prover;
import org.kegver.Receipt;
import org.kegver.Seeded;
import org.kegver.TestCa;
import org.kegver.Verifier;
import org.kegver.sibling.base.Json;
import org.kegver.web.TestService.Code;
import org.kegver.web.TestService.Enrolled;
import org.kegver.web.internal.data.Pki;
import org.kegver.web.internal.ledger.Ledgers;
import org.kegver.web.internal.requester.Requesters;
import tools.jackson.databind.JsonNode;

/** What section 8 of the protocol asks of a CA after the verdict, on any database. */
interface KeyRules {
  TestService service();

  @Test
  default void theCertificateHasTheKeyTheNamesAndTheReceipt() throws Exception {
    Code code = service().newCode();
    Prover.Result result =
        TestService.request(
            service().as(code), service().prover(code.name()).withKeyType(KeyType.of("rsa-2048")));
    Enrolled enrolled = service().enroll(code, result);

    X509Certificate certificate = enrolled.certificate();
    certificate.verify(
        Pki.certificates(service().nobody().get("/api/v1/ca/certificates").bytes())
            .get(0)
            .getPublicKey());
    assertThat(certificate.getSubjectAlternativeNames()).containsExactly(List.of(2, code.name()));
    assertThat(receipt(enrolled.certificatePem()).online()).isTrue();
    assertThat(
            Verifier.of(TestCa.parameters())
                .withIssuers(service().nobody().get("/api/v1/ca/certificates").bytes())
                .audit(result.request(), enrolled.certificatePem().getBytes(UTF_8))
                .isOk())
        .isTrue();
    assertThat(Calls.rows(service(), "certificate", Ledgers.base64(Pki.der(certificate))))
        .hasSize(1);
  }

  @Test
  default void aRepeatGetsTheSameCertificateThoughCodeAndTicketHaveExpired() {
    Enrolled first = service().enroll();
    service().clock().advance(Duration.ofDays(40));

    Reply again = Calls.enroll(service().as(first.code()), first.result()).assertStatus(200);

    assertThat(again.field("certificate")).isEqualTo(first.certificatePem());
    assertThat(Calls.rows(service(), "decision", first.keyHash())).hasSize(1);
  }

  @Test
  default void oneRequestSentManyTimesAtOnceGetsOneCertificate() {
    Code code = service().newCode("eager.example.org", 5);
    Prover.Result result = service().request(code);

    List<Reply> replies = Calls.race(8, i -> Calls.enroll(service().as(code), result));

    String certificate =
        Calls.enroll(service().as(code), result).assertStatus(200).field("certificate");
    assertThat(replies).map(Reply::status).containsOnlyOnce(201).isSubsetOf(200, 201, 202);
    assertThat(replies)
        .filteredOn(reply -> reply.status() != 202)
        .map(reply -> reply.field("certificate"))
        .containsOnly(certificate);
    assertThat(service().bean(Requesters.class).get(code.requester()).code().orElseThrow().uses())
        .isOne();
  }

  @Test
  default void aRenewalKeepsTheFirstReceiptAndCanBeRepeated() {
    Enrolled first = service().enroll();
    Client client = service().as(first);
    byte[] plain = Calls.plain(first);
    service().clock().advance(Duration.ofDays(60));

    Reply renewed = client.post(Calls.ENROLLMENTS, plain).assertStatus(201);

    assertThat(renewed.field("renewal")).isEqualTo("true");
    assertThat(renewed.field("certificate")).isNotEqualTo(first.certificatePem());
    assertThat(receipt(renewed.field("certificate"))).isEqualTo(receipt(first.certificatePem()));
    assertThat(Calls.decision(service(), renewed).origin().orElseThrow().seq())
        .isEqualTo(first.number());
    assertThat(client.post(Calls.ENROLLMENTS, plain).assertStatus(200).field("certificate"))
        .isEqualTo(renewed.field("certificate"));
  }

  @Test
  default void aKeyIsRenewedOnlyUpToItsAge() {
    Json order =
        new Json().put("names", List.of("old.example.org")).put("days", 1000).put("uses", 9);
    JsonNode made =
        service().admin().post(CodeRules.CODES, new Json().put("codes", List.of(order))).json();
    Code code = new Code("", made.at("/codes/0/code").asString(), "old.example.org");
    Enrolled first = service().enroll(code);

    service().clock().advance(Duration.ofDays(729));
    service().as(code).post(Calls.ENROLLMENTS, Calls.plain(first)).assertStatus(201);
    service().clock().advance(Duration.ofDays(2));
    service()
        .as(code)
        .post(Calls.ENROLLMENTS, Calls.plain(first))
        .assertProblem(422, "key-too-old");
  }

  @Test
  default void aPlainRequestForAnUnknownKeyIsRefused() {
    Code code = service().newCode();
    byte[] plain = Calls.plain(Seeded.keyPair("EC", 256, "a stranger"), code.name());

    Reply reply =
        service().as(code).post(Calls.ENROLLMENTS, plain).assertProblem(422, "not-verified");

    assertThat(reply.field("verdict")).isEqualTo("no-transcript");
  }

  @Test
  default void aHybridRequestEarnsNoReceipt() throws Exception {
    Code code = service().newCode();
    byte[] hybrid = HybridRequests.of(service().request(code), HybridRequests.Place.values()[0]);

    Reply reply = service().as(code).post(Calls.ENROLLMENTS, hybrid);

    assertThat(reply.assertProblem(422, "key-mismatch").field("detail"))
        .contains("alternative key");
  }

  @Test
  default void aRenewalNeedsTheKeysSignature() {
    Enrolled first = service().enroll();
    KeyPair borrowed =
        new KeyPair(
            first.result().keyPair().getPublic(),
            Seeded.keyPair("EC", 256, "a stranger").getPrivate());

    Reply reply =
        service().as(first).post(Calls.ENROLLMENTS, Calls.plain(borrowed, first.code().name()));

    assertThat(reply.assertProblem(422, "not-verified").field("verdict"))
        .isEqualTo("bad-request-signature");
  }

  @Test
  default void aKeyIsRefusedAndFlaggedForAnotherRequesterOrOtherNames() {
    Enrolled first = service().enroll();
    Client other = service().as(service().newCode(first.code().name(), 1));
    byte[] renamed = Calls.plain(first.result().keyPair(), "other.example.org");

    for (Reply reply :
        List.of(
            Calls.enroll(other, first.result()),
            other.post(Calls.ENROLLMENTS, Calls.plain(first)),
            service().as(first).post(Calls.ENROLLMENTS, renamed))) {
      assertThat(Calls.decision(service(), reply.assertProblem(403, "key-reused")).flagged())
          .isTrue();
    }
  }

  @Test
  default void aCompromisedKeyIsRefusedAndAllItsCertificatesAreOnTheCrl() throws Exception {
    Enrolled first = service().enroll();
    Enrolled bystander = service().enroll();
    Client holder = service().as(first);
    String second = holder.post(Calls.ENROLLMENTS, Calls.plain(first)).field("certificate");

    assertThat(Calls.compromise(service(), first.keyHash()).assertStatus(200).field("revoked"))
        .isEqualTo("2");

    X509CRL crl =
        (X509CRL)
            CertificateFactory.getInstance("X.509")
                .generateCRL(
                    new ByteArrayInputStream(service().nobody().get("/api/v1/ca/crl").bytes()));
    crl.verify(Pki.certificates(first.chainPem().getBytes(UTF_8)).get(0).getPublicKey());
    assertThat(crl.getRevokedCertificate(first.certificate()).getRevocationReason())
        .hasToString("KEY_COMPROMISE");
    assertThat(crl.isRevoked(Pki.certificates(second.getBytes(UTF_8)).get(0))).isTrue();
    assertThat(crl.isRevoked(bystander.certificate())).isFalse();
    holder.get("/api/v1/requester").assertProblem(401, "bad-credentials");
    Reply again =
        Calls.enroll(service().as(first.code()), first.result())
            .assertProblem(403, "key-compromised");
    assertThat(Calls.decision(service(), again).flagged()).isTrue();
  }

  @Test
  default void aKeyCanBeMarkedBeforeItIsSeen() {
    Code code = service().newCode();
    Prover.Result result = service().request(code);
    Calls.compromise(service(), result.report().keyHash().orElseThrow()).assertStatus(200);

    Calls.enroll(service().as(code), result).assertProblem(403, "key-compromised");
  }

  @Test
  default void ourCertificateEnrollsANewKeyForItsOwnNamesUntilItExpires() {
    Enrolled first = service().enroll();
    Client client = service().as(first);

    Reply reply =
        Calls.enroll(client, TestService.request(client, service().prover(first.code().name())))
            .assertStatus(201);

    assertThat(Calls.decision(service(), reply).requesterId()).isEqualTo(first.code().requester());
    assertThat(Calls.rows(service(), "decision", Pki.der(first.certificate()).sha256().hex()))
        .hasSize(1);
    Calls.ticket(client, service().prover("bank.example")).assertProblem(403, "names-not-allowed");
    service().clock().advance(Duration.ofDays(91));
    client.get("/api/v1/requester").assertProblem(401, "bad-credentials");
  }

  @Test
  default void verifyingRecordsNothing() {
    Code code = service().newCode();
    Prover.Result result = service().request(code);

    Reply reply = service().as(code).post("/api/v1/verify", result.requestPem()).assertStatus(200);

    assertThat(reply.field("verdict")).isEqualTo("ok");
    assertThat(Calls.rows(service(), "decision", reply.field("keyHash"))).isEmpty();
  }

  private static Receipt receipt(String certificate) {
    return Receipt.ofCertificate(certificate.getBytes(UTF_8)).orElseThrow();
  }
}
