package org.kegver.web;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.X509CRL;
import java.security.interfaces.ECKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.kegver.TestCa;
import org.kegver.evidence.sibling.ledger.LedgerRow;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.Json;
import org.kegver.sibling.format.Der;
import org.kegver.sibling.format.DerWriter;
import org.kegver.web.TestService.Enrolled;
import org.kegver.web.internal.data.Pki;
import org.kegver.web.internal.enroll.Revocations;
import org.kegver.web.internal.issuer.PublicPorts;
import org.kegver.web.internal.ledger.Ledger;
import org.kegver.web.internal.requester.Grant;
import org.kegver.web.internal.requester.Requesters;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.util.FileSystemUtils;
import tools.jackson.databind.JsonNode;

/** The operator replaces ca.pem and ca-key.pem, upgrades, or loses a key or a port. */
@Tag("slow")
class CaChangeTest {
  @Test
  void anEarlierCaKeepsItsCrlAndItsCertificatesRenewUnderTheNewOne() throws Exception {
    Path folder = TestService.newFolder();
    Enrolled stolen;
    Enrolled good;
    try (TestService before = TestService.startIn(folder)) {
      stolen = before.enroll();
      good = before.enroll();
      assertThat(Calls.status(before, good).path("renew").isNull()).isTrue();
    }
    OwnCa next = new OwnCa("Next").under(new OwnCa("Root"));

    try (TestService after = TestService.startIn(next.installIn(folder))) {
      assertThat(Calls.compromise(after, stolen.keyHash()).field("revoked")).isEqualTo("1");
      assertThat(Calls.crl(after).getRevokedCertificates()).isNull();
      assertThat(Calls.status(after, good).path("renew").asString()).contains("replaced");

      Enrolled renewed = Calls.renew(after, good);

      renewed.certificate().verify(next.chain().get(0).getPublicKey());
      assertThat(Calls.status(after, renewed).path("renew").isNull()).isTrue();
      assertThat(issuers(after).findValuesAsString("present")).containsExactly("true", "false");
      Calls.ticket(after.as(after.file("demo-code.txt")), after.prover("demo.kegver.test"))
          .assertProblem(403, "code-expired");
      assertThat(OutsideTools.verifyWithCrl(stolen)).contains("certificate revoked");
      assertThat(OutsideTools.verifyWithCrl(good)).isEqualTo("stdin: OK\n");
      assertThat(OutsideTools.verifyWithCrl(renewed)).isEqualTo("stdin: OK\n");
    }

    Files.delete(folder.resolve("ca.pem"));
    Files.delete(folder.resolve("ca-key.pem"));
    StartTest.serve(folder, "--port", "0").assertFailed(2, "come from your own CA");
  }

  @Test
  void withoutTheEarlierKeyItsRevocationsAreOwedUntilItIsBack() throws Exception {
    Path folder = TestService.newFolder();
    Enrolled first;
    Enrolled second;
    String id;
    try (TestService before = TestService.startIn(folder)) {
      first = before.enroll();
      second = before.enroll();
      Calls.compromise(before, first.keyHash()).assertStatus(200);
      id = issuers(before).at("/0/id").asString();
    }
    byte[] key = Files.readAllBytes(folder.resolve("ca-key.pem"));
    FileSystemUtils.deleteRecursively(folder.resolve("kept-cas"));

    try (TestService gone = TestService.startIn(new OwnCa("Next").installIn(folder))) {
      Reply reply = Calls.compromise(gone, second.keyHash());

      assertThat(List.of(reply.field("revoked"), reply.field("owed"))).containsExactly("0", "1");
      assertThat(Calls.status(gone, first).path("owed").asBoolean()).isTrue();
      assertThat(gone.admin().get("/actuator/prometheus").text())
          .contains("kegver_revocations_owed 2.0");
      gone.nobody().get("/api/v1/ca/issuers/" + id + "/crl").assertProblem(404, "not-found");
    }
    Files.write(folder.resolve("kept-cas/" + id + "-key.pem"), key);

    try (TestService back = TestService.startIn(folder)) {
      assertThat(Calls.compromise(back, second.keyHash()).field("owed")).isEqualTo("0");
      X509CRL crl = Calls.crl(back.nobody().get("/api/v1/ca/issuers/" + id + "/crl").bytes());
      assertThat(List.of(first, second)).allMatch(one -> crl.isRevoked(one.certificate()));
    }
  }

  @Test
  void twoCasCannotShareOneCrlAddress() throws Exception {
    Path folder = TestService.newFolder();
    String setting = "--kegver.ca.crl-url=http://pki.example.org/ca.crl";
    try (TestService before = TestService.startIn(folder, setting)) {
      before.enroll();
    }

    StartTest.serve(new OwnCa("Next").installIn(folder), "--port", "0", setting)
        .assertFailed(2, "give this CA another address");
  }

  @Test
  void anUpgradeFindsTheLinesAndAStolenPortDoesNotStopTheStart() throws Exception {
    Path folder = TestService.newFolder();
    Enrolled first;
    Enrolled third;
    int port;
    try (TestService before = TestService.startIn(folder)) {
      first = before.enroll(before.newCode("old.example.org", 2));
      third = Calls.renew(before, Calls.renew(before, first));
      before.enroll(first.code());
      before
          .admin()
          .post(
              "/api/v1/admin/keys/" + third.keyHash() + "/compromise",
              new Json().put("onlyThisKey", true))
          .assertStatus(200);
      port = URI.create(issuers(before).at("/0/crlUrl").asString()).getPort();
      JdbcClient db = before.bean(JdbcClient.class);
      db.sql("drop table issuing_cas, revocations, key_lines, replacements, uncut_lines").update();
      db.sql("drop table ledger_seals, account_rows").update();
      db.sql("delete from \"flyway_schema_history\" where cast(\"version\" as int) >= 3").update();
    }
    Files.delete(folder.resolve("ledger-is-sealed.txt"));

    try (ServerSocket thief = new ServerSocket(port, 1, InetAddress.getByName("127.0.0.1"));
        TestService after = TestService.startIn(folder)) {
      after.as(first).get("/api/v1/requester").assertProblem(401, "bad-credentials");
      assertThat(Calls.crl(after).getRevokedCertificates()).hasSize(1);
      assertThat(after.bean(Revocations.class).uncutLines()).containsExactly(third.number());
      assertThat(Calls.compromise(after, third.keyHash()).field("revoked")).isEqualTo("3");
      assertThat(after.bean(Revocations.class).uncutLines()).isEmpty();
      assertThat(after.bean(PublicPorts.class).lost()).containsExactly(thief.getLocalPort());
      assertThat(OutsideTools.verifyWithCrl(after.enroll())).isEqualTo("stdin: OK\n");
    }
  }

  @Test
  void anUpgradeKeepsWhatEachStoredCodeGrants() {
    List<String> subjects =
        List.of(
            "CN=a,C=USA",
            "CN=Till\\, East,OU=\\0A,C=de",
            "serialNumber=A_1,O=",
            "CN=" + "a".repeat(70));
    List<String> names = List.of("URI:spiffe://a.test/a,b.test", "IP:2001:db8:0:0:0:0:0:1");
    List<Grant> grants = new ArrayList<>();
    for (String subject : subjects) {
      String id = "stored-as-text-" + grants.size();
      LedgerRow row =
          new LedgerRow.NewRequester(id, id, subject, names, Optional.empty(), Optional.empty());
      TestService.shared().bean(Ledger.class).run(writer -> writer.append(row));
      grants.add(TestService.shared().bean(Requesters.class).get(id).grant());
    }

    assertThat(grants).map(Grant::subject).isEqualTo(subjects);
    assertThat(grants).map(Grant::names).containsOnly(names);
  }

  @Test
  void aRevokedCertificateDoesNotPassForAnotherCasWithItsSignatureTurned() throws Exception {
    Path folder = new OwnCa("Trusted").installIn(TestService.newFolder());
    try (TestService service = TestService.startIn(folder, "kegver.tls.client-cas=ca.pem")) {
      Enrolled host = service.enroll();
      Calls.revoke(service.as(host), new Json().put("reason", "superseded")).assertStatus(200);
      List<Der> parts = Der.strict(Pki.der(host.certificate())).items(0x30);
      List<BigInteger> rs = Der.strict(Bytes.of(host.certificate().getSignature())).integers(2);
      BigInteger order = ((ECKey) host.certificate().getPublicKey()).getParams().getOrder();
      Bytes turned =
          DerWriter.sequence(
              parts.get(0).encoded(),
              parts.get(1).encoded(),
              DerWriter.bitString(
                  DerWriter.integers(List.of(rs.get(0), order.subtract(rs.get(1))))));

      Reply reply =
          service
              .as(host.result().keyPair().getPrivate(), Pki.certificates(turned.toArray()))
              .get("/api/v1/requester");

      assertThat(reply.assertProblem(401, "bad-credentials").field("detail")).contains("altered");
    }
  }

  @Test
  void distrustedParametersAskForANewKeyAtOnce() {
    try (TestService service = TestService.start()) {
      Enrolled host = service.enroll();
      Enrolled copied = service.enroll();
      Calls.renew(service, Calls.renew(service, copied));
      String fingerprint = TestCa.parameters().fingerprint();

      service
          .admin()
          .post(
              "/api/v1/admin/parameters/" + fingerprint + "/distrust",
              new Json().put("from", "2000-01-01T00:00:00Z").put("reason", "leak"))
          .assertStatus(204);

      assertThat(Calls.status(service, host).path("renew").asString()).contains("parameters");
      assertThat(Calls.status(service, host).path("newKey").asBoolean()).isTrue();
      assertThat(Calls.status(service, copied).path("renew").asString())
          .contains("replaced twice", "parameters");
    }
  }

  private static JsonNode issuers(TestService service) {
    return service.nobody().get("/api/v1/ca/issuers").assertStatus(200).json().path("issuers");
  }
}
