package org.kegver.web;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.CertificateParsingException;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.kegver.Prover;
import org.kegver.evidence.sibling.ledger.Profile;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.Json;
import org.kegver.web.internal.data.Pki;
import org.kegver.web.internal.ledger.Ledgers;
import org.kegver.web.internal.workload.TestJwts;

/** Enrollments with JWTs, whose ledger must be sound at the end and hold no token. */
@Tag("slow")
class WorkloadsTest {
  private static final TestJwts CLUSTER = TestJwts.withNewKey();
  private static TestService service;

  @BeforeAll
  static void start() throws IOException {
    Path folder = TestService.newFolder();
    Files.writeString(folder.resolve("jwks.json"), CLUSTER.jwks());
    String entry = "kegver.jwt.issuers.k8s.";
    service =
        TestService.startIn(
            folder,
            "kegver.policy.max-attempt=2",
            "kegver.policy.max-new-keys=2",
            entry + "issuer=" + TestJwts.ISSUER,
            entry + "audience=kegver",
            entry + "profile=client",
            entry + "names=" + TestJwts.NAMES,
            entry + "jwks-file=jwks.json");
  }

  @AfterAll
  static void checkLedger() throws IOException {
    try (TestService ending = service) {
      Ledgers.assertSound(ending);
      assertThat(Ledgers.export(ending))
          .contains("admit-workload")
          .doesNotContainPattern("eyJ[\\w-]+\\.");
    }
  }

  @Test
  void morePodsThanAttemptsEnrollAtOnce() {
    List<Prover.Result> keys =
        IntStream.range(0, 6).mapToObj(i -> key(pod("many", i), "many")).toList();
    Calls.assertWinners(Calls.race(6, i -> Calls.enroll(pod("many", i), keys.get(i))), 6, 0, "");
    Calls.assertWinners(
        Calls.race(4, i -> Calls.ticket(pod("many", 9), prover("many"))),
        2,
        403,
        "too-many-attempts");
  }

  @Test
  void aPodGetsOnlyItsNamesAndSoManyNewKeys() {
    Client pod = pod("api", 1);
    Calls.ticket(pod, prover("bank")).assertProblem(403, "names-not-allowed");
    Calls.enroll(pod, key(pod, "api")).assertStatus(201);
    Prover.Result saved = key(pod, "api");
    Calls.enroll(pod, key(pod, "api")).assertStatus(201);
    Calls.enroll(pod, saved).assertProblem(403, "too-many-keys");
    Calls.ticket(pod, prover("api")).assertProblem(403, "too-many-keys");
    try {
      service.clock().advance(Duration.ofHours(2));
      pod.get("/api/v1/requester").assertProblem(401, "bad-credentials");
    } finally {
      service.clock().reset();
    }
  }

  @Test
  void aCertificateRevokesButDoesNotRenew() {
    Client pod = pod("gone", 1);
    Prover.Result key = key(pod, "gone");
    String pem = Calls.enroll(pod, key).assertStatus(201).field("certificate");
    Client holder =
        service.as(key.keyPair().getPrivate(), Pki.certificates(Bytes.utf8(pem).toArray()));
    Calls.ticket(holder, prover("gone")).assertProblem(403, "jwt-required");
    holder
        .post(Calls.ENROLLMENTS, Calls.plain(key.keyPair(), "gone.pay.example.org"))
        .assertProblem(403, "jwt-required");
    Json order = new Json().put("reason", "cessationOfOperation");
    Calls.revoke(pod, order).assertProblem(403, "forbidden");
    assertThat(Calls.revoke(holder, order).assertStatus(200).field("revoked")).isEqualTo("1");
  }

  @Test
  void revokingAnInstanceSparesTheOthersAndRevokingTheWorkloadSparesNone() {
    for (int i = 0; i < 3; i++) {
      Calls.enroll(pod("bad", i), key(pod("bad", i), "bad")).assertStatus(201);
    }
    String instance = pod("bad", 0).get("/api/v1/requester").field("requester");
    assertThat(revoke(instance)).isEqualTo(1);
    pod("bad", 1).get("/api/v1/requester").assertStatus(200);
    assertThat(revoke(instance.substring(0, instance.lastIndexOf('-')))).isEqualTo(3);
    pod("bad", 1).get("/api/v1/requester").assertProblem(403, "requester-disabled");
    pod("bad", 7).get("/api/v1/requester").assertProblem(403, "requester-disabled");
    pod("good", 1).get("/api/v1/requester").assertStatus(200);
  }

  @Test
  void aCertificateHasTheIssuersProfile() throws CertificateParsingException {
    Client pod = pod("client", 1);
    String pem = Calls.enroll(pod, key(pod, "client")).assertStatus(201).field("certificate");
    assertThat(Pki.certificates(Bytes.utf8(pem).toArray()).get(0).getExtendedKeyUsage())
        .containsExactly(Profile.CLIENT_AUTH);
  }

  private static int revoke(String requester) {
    Json order = new Json().put("reason", "privilegeWithdrawn").put("requester", requester);
    return Calls.revoke(service.admin(), order)
        .assertStatus(200)
        .json()
        .path("certificates")
        .size();
  }

  private static Client pod(String account, int number) {
    return service.as(CLUSTER.sign(TestJwts.claims(account, "pod-" + number)));
  }

  private static Prover prover(String account) {
    return service.prover(account + ".pay.example.org");
  }

  private static Prover.Result key(Client pod, String account) {
    return TestService.request(pod, prover(account));
  }
}
