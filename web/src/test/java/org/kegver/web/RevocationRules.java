package org.kegver.web;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.security.cert.CRLReason;
import java.security.cert.X509CRL;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.kegver.Prover;
import org.kegver.sibling.base.Json;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.web.TestService.Code;
import org.kegver.web.TestService.Enrolled;
import org.kegver.web.internal.enroll.Decisions;
import org.kegver.web.internal.enroll.KeyHistory;
import org.kegver.web.internal.ledger.Ledger;
import org.kegver.web.internal.ledger.TableRebuild;
import org.springframework.jdbc.core.simple.JdbcClient;

/** Revocation and lines of renewals, on any database. */
interface RevocationRules {
  String WHO_AM_I = "/api/v1/requester";

  TestService service();

  @Test
  default void aSerialNumberIsRevokedWithItsReasonAndItsKeyIsNotMarked() {
    Enrolled retired = service().enroll();
    Json order =
        new Json()
            .put("serial", "serial=" + serial(retired))
            .put("reason", "cessation-of-operation");

    Reply first = Calls.revoke(service().admin(), order).assertStatus(200);
    Reply again = Calls.revoke(service().admin(), order).assertStatus(200);

    assertThat(first.field("revoked")).isEqualTo("1");
    assertThat(first.json().at("/certificates/0/already").asBoolean()).isFalse();
    assertThat(again.json().at("/certificates/0/already").asBoolean()).isTrue();
    assertThat(reason(retired)).isEqualTo(CRLReason.CESSATION_OF_OPERATION);
    assertThat(Calls.status(service(), retired).path("reason").asString())
        .isEqualTo("cessationOfOperation");
    assertThat(service().bean(KeyHistory.class).isCompromised(retired.keyHash())).isFalse();
    assertThat(Calls.rows(service(), "action", serial(retired))).hasSize(1);
    service().as(retired).get(WHO_AM_I).assertProblem(401, "bad-credentials");
    Calls.enroll(service().as(retired.code()), retired.result()).assertProblem(403, "code-used-up");
  }

  @Test
  default void aLaterKeyCompromiseReplacesTheReasonAndNoOtherDoes() {
    Enrolled host = service().enroll();
    revoke(host, "superseded");
    revoke(host, "affiliationChanged");
    assertThat(reason(host)).isEqualTo(CRLReason.SUPERSEDED);

    revoke(host, "keyCompromise");

    assertThat(reason(host)).isEqualTo(CRLReason.KEY_COMPROMISE);
    assertThat(service().bean(KeyHistory.class).isCompromised(host.keyHash())).isTrue();
  }

  @Test
  default void aClientWhoseClockIsBehindTakesTheCrlAndSeesTheRevocation() {
    Enrolled host = service().enroll();
    Instant behind = service().clock().instant().minusSeconds(30);
    revoke(host, "unspecified");

    X509CRL crl = Calls.crl(service());
    assertThat(crl.getThisUpdate()).isBefore(behind);
    assertThat(crl.getRevokedCertificate(host.certificate()).getRevocationDate()).isBefore(behind);
    assertThat(crl.getRevokedCertificate(host.certificate()).hasExtensions()).isFalse();
  }

  @Test
  default void anEntryLeavesTheCrlOnlyWellAfterItsCertificateHasExpired() {
    Enrolled host = service().enroll();
    revoke(host, "superseded");

    service().clock().advance(Duration.ofDays(100));
    assertThat(Calls.crl(service()).isRevoked(host.certificate())).isTrue();
    service().clock().advance(Duration.ofDays(30));
    assertThat(Calls.crl(service()).isRevoked(host.certificate())).isFalse();
  }

  @Test
  default void revokingARequesterEndsAllItsCertificatesAndItsCode() {
    Code code = service().newCode("fleet.example.org", 3);
    Enrolled one = service().enroll(code);
    Enrolled two = service().enroll(code);
    Enrolled bystander = service().enroll();

    Reply reply =
        Calls.revoke(
            service().admin(),
            new Json().put("requester", code.requester()).put("reason", "privilegeWithdrawn"));

    assertThat(enrollments(reply)).containsExactly(one.number(), two.number());
    assertThat(reason(two)).isEqualTo(CRLReason.PRIVILEGE_WITHDRAWN);
    assertThat(Calls.crl(service()).isRevoked(bystander.certificate())).isFalse();
    service().as(code).get(WHO_AM_I).assertProblem(403, "requester-disabled");
  }

  @Test
  default void aHolderRevokesItsOwnLineAndNoHostThatSharedItsCode() {
    Code code = service().newCode("pair.example.org", 3);
    Enrolled earlier = service().enroll(code);
    Enrolled own = Calls.renew(service(), earlier);
    Enrolled neighbour = service().enroll(code);
    Client holder = service().as(own);

    Calls.revoke(holder, order(neighbour, "superseded")).assertProblem(404, "not-found");
    Calls.revoke(holder, order(own, "privilegeWithdrawn")).assertProblem(400, "bad-input");
    Calls.revoke(holder, new Json().put("requester", code.requester()).put("reason", "superseded"))
        .assertProblem(403, "forbidden");
    Calls.revoke(service().as(code), order(own, "superseded")).assertProblem(403, "forbidden");
    Reply reply = Calls.revoke(holder, new Json().put("reason", "cessationOfOperation"));

    assertThat(enrollments(reply)).containsExactly(earlier.number(), own.number());
    service().as(neighbour).get(WHO_AM_I).assertStatus(200);
  }

  @Test
  default void anOrderThatIsNotUnderstoodRevokesNothing() {
    Enrolled host = service().enroll();

    for (Json order :
        List.of(
            order(host, "certificateHold"),
            new Json().put("serial", serial(host)),
            new Json().put("reason", "superseded"),
            order(host, "superseded").put("requester", host.code().requester()),
            order(host, "superseded").put("onlyThisKey", true),
            order(host, "superseded").put("serial", "no number"))) {
      Calls.revoke(service().admin(), order).assertProblem(400, "bad-input");
    }

    assertThat(Calls.status(service(), host).path("status").asString()).isEqualTo("good");
  }

  @Test
  default void aCompromiseCutsOffTheWholeLineAndCanListItFirst() {
    Code code = service().newCode("robbed.example.org", 2);
    Enrolled earlier = service().enroll(code);
    Enrolled stolen = Calls.renew(service(), earlier);
    Enrolled owners = Calls.renew(service(), stolen);
    Enrolled thiefs = Calls.renew(service(), stolen);
    Enrolled thiefsNext = Calls.renew(service(), thiefs);
    Enrolled neighbour = service().enroll(code);
    List<Enrolled> line = List.of(earlier, stolen, owners, thiefs, thiefsNext);
    List<Long> numbers = line.stream().map(Enrolled::number).toList();

    Reply preview =
        Calls.revoke(service().admin(), order(stolen, "keyCompromise").put("dryRun", true));
    assertThat(enrollments(preview)).isEqualTo(numbers);
    assertThat(preview.field("revoked")).isEqualTo("0");
    service().as(thiefsNext).get(WHO_AM_I).assertStatus(200);

    assertThat(enrollments(Calls.compromise(service(), stolen.keyHash()))).isEqualTo(numbers);
    for (Enrolled member : line) {
      assertThat(reason(member)).isEqualTo(CRLReason.KEY_COMPROMISE);
      assertThat(service().bean(KeyHistory.class).isCompromised(member.keyHash())).isTrue();
    }
    assertThat(Calls.crl(service()).isRevoked(neighbour.certificate())).isFalse();
    Calls.renew(service(), neighbour);
  }

  @Test
  default void aCompromiseCanBeKeptToOneKeyAndWidenedLater() {
    Enrolled old = service().enroll();
    Enrolled present = Calls.renew(service(), old);

    Reply narrow =
        Calls.revoke(service().admin(), order(old, "keyCompromise").put("onlyThisKey", true));
    assertThat(enrollments(narrow)).containsExactly(old.number());
    service().as(present).get(WHO_AM_I).assertStatus(200);

    assertThat(Calls.compromise(service(), old.keyHash()).field("revoked")).isEqualTo("2");
  }

  @Test
  default void aKeyWhoseTicketCameFromACertificateJoinsThatLine() {
    Code code = service().newCode("detour.example.org", 3);
    Enrolled stolen = service().enroll(code);
    Client thief = service().as(stolen);
    Enrolled sent =
        service().enroll(code, TestService.request(thief, service().prover(code.name())));
    Prover.Result saved = TestService.request(thief, service().prover(code.name()));

    assertThat(enrollments(Calls.compromise(service(), stolen.keyHash()))).contains(sent.number());
    Calls.enroll(service().as(code), saved).assertProblem(403, "key-compromised");
  }

  @Test
  default void aCertificateThatWasReplacedTwiceIsNoCredential() {
    Enrolled first = service().enroll();
    Calls.renew(service(), first);
    Enrolled afterALostAnswer = Calls.renew(service(), first);
    service().as(first).get(WHO_AM_I).assertStatus(200);

    Calls.renew(service(), afterALostAnswer);

    Reply reply = service().as(first).get(WHO_AM_I).assertProblem(401, "bad-credentials");
    assertThat(reply.field("detail")).contains("replaced twice");
    assertThat(Calls.status(service(), first).path("renew").asString()).contains("replaced twice");
    service().as(afterALostAnswer).get(WHO_AM_I).assertStatus(200);
  }

  @Test
  default void aRetiredHostCannotComeBackWithItsEarlierCertificate() {
    Enrolled earlier = service().enroll();
    revoke(Calls.renew(service(), earlier), "superseded");
    revoke(Calls.renew(service(), earlier), "cessationOfOperation");

    service().as(earlier).get(WHO_AM_I).assertProblem(401, "bad-credentials");
  }

  @Test
  default void eachUseOfACodeGetsTenNewKeysAWeek() {
    Code code = service().newCode("busy.example.org", 2);
    Enrolled host = service().enroll(code);
    for (int keys = 1; keys < 9; keys++) {
      host = Calls.renew(service(), host);
    }
    Client ninth = service().as(host);
    Prover.Result saved = TestService.request(ninth, service().prover(code.name()));
    host = Calls.renew(service(), host);

    Calls.ticket(service().as(host), service().prover(code.name()))
        .assertProblem(403, "too-many-keys");
    Calls.enroll(ninth, saved).assertProblem(403, "too-many-keys");
    service().as(host).post(Calls.ENROLLMENTS, Calls.plain(host)).assertStatus(201);
    Calls.renew(service(), service().enroll(code));
    service().clock().advance(Duration.ofDays(7));
    Calls.renew(service(), host);
  }

  @Test
  default void aRevocationReachesACertificateThatIsStillBeingIssued() {
    Code code = service().newCode("slow.example.org", 2);
    Enrolled stolen = service().enroll(code);
    Enrolled slow = Calls.renew(service(), stolen);
    service()
        .bean(JdbcClient.class)
        .sql(
            "update enrollments set state = 'pending', certificate_seq = null, certificate_hash = null where seq = ?")
        .param(slow.number())
        .update();
    Calls.revoke(service().as(stolen), new Json().put("reason", "cessationOfOperation"))
        .assertStatus(200);

    Calls.enroll(service().as(code), slow.result()).assertProblem(403, "certificate-revoked");

    String serial =
        service().bean(Decisions.class).get(slow.number()).certificate().orElseThrow().serial();
    assertThat(Calls.crl(service()).getRevokedCertificate(new BigInteger(serial, 16))).isNotNull();
    // The edit above would otherwise stop the next instance that starts.
    TableRebuild.run(service().bean(Ledger.class), "test");
  }

  private void revoke(Enrolled enrolled, String reason) {
    Calls.revoke(service().admin(), order(enrolled, reason)).assertStatus(200);
  }

  private CRLReason reason(Enrolled enrolled) {
    return Calls.crl(service()).getRevokedCertificate(enrolled.certificate()).getRevocationReason();
  }

  private static Json order(Enrolled enrolled, String reason) {
    return new Json().put("serial", serial(enrolled)).put("reason", reason);
  }

  private static String serial(Enrolled enrolled) {
    return Certificate.serialHex(enrolled.certificate().getSerialNumber());
  }

  private static List<Long> enrollments(Reply reply) {
    return reply
        .assertStatus(200)
        .json()
        .required("certificates")
        .valueStream()
        .map(certificate -> certificate.required("enrollment").asLong())
        .toList();
  }
}
