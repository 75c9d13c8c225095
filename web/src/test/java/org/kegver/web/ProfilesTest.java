package org.kegver.web;

import static org.assertj.core.api.Assertions.assertThat;

import java.security.cert.CertificateParsingException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.kegver.KeyType;
import org.kegver.Prover;
import org.kegver.evidence.sibling.ledger.LedgerAction;
import org.kegver.evidence.sibling.ledger.LedgerCheck;
import org.kegver.evidence.sibling.ledger.Profile;
import org.kegver.sibling.base.Json;
import org.kegver.web.TestService.Code;
import org.kegver.web.TestService.Enrolled;
import org.kegver.web.internal.RandomSecrets;
import org.kegver.web.internal.ledger.Ledger;
import org.springframework.jdbc.core.simple.JdbcClient;
import tools.jackson.databind.JsonNode;

/** Profiles and patterns of codes, from the code to a renewal. */
@Tag("slow")
class ProfilesTest {
  private static final String HOST = "a.pay.test";

  private static TestService service;

  @BeforeAll
  static void start() {
    service =
        TestService.start(
            "kegver.ca.profiles.server.lifetime=10",
            "kegver.ca.profiles.server.max-key-age=1",
            "kegver.ca.profiles.server.key-types=ec-p256",
            "kegver.ca.profiles.mail.extended-key-usages=emailProtection",
            "kegver.ca.profiles.mail.key-usages=digitalSignature,keyEncipherment,keyAgreement");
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

  @ParameterizedTest
  @CsvSource({
    "server, a.pay.test, 1, 10, false",
    "client, a.pay.test, 2, 90, false",
    "device, a.pay.test, 2 1, 90, false",
    "device, ann@pay.test, 2, 90, false",
    "mail, ann@pay.test, 4, 90, true",
    "'', ann@pay.test, 1 2, 90, false"
  })
  void aCertificateAndItsRenewalHaveTheProfilesUsagesAndLifetime(
      String profile, String name, String purposes, int days, boolean agrees)
      throws CertificateParsingException {
    Enrolled first = service.enroll(code(profile, name));

    for (Enrolled each : List.of(first, Calls.renew(service, first))) {
      X509Certificate certificate = each.certificate();
      assertThat(
              String.join(" ", certificate.getExtendedKeyUsage()).replace("1.3.6.1.5.5.7.3.", ""))
          .isEqualTo(purposes);
      assertThat(certificate.getKeyUsage())
          .startsWith(true, false, false, false, agrees, false, false);
      assertThat(
              Duration.between(
                      certificate.getNotBefore().toInstant(), certificate.getNotAfter().toInstant())
                  .toDays())
          .isEqualTo(days);
      assertThat(
              db().sql("select profile from certificates where enrollment = ?")
                  .param(each.number())
                  .query(String.class)
                  .optional()
                  .orElse(""))
          .isEqualTo(profile);
    }
  }

  @Test
  void aCertificateRenewsOnlyItsOwnNamesAndNotItsCodesPattern() {
    Code code = code("server", HOST);
    Client holder = service.as(service.enroll(code));

    Calls.ticket(holder, service.prover("b.pay.test")).assertProblem(403, "names-not-allowed");
    Calls.ticket(service.as(code), service.prover("b.pay.test")).assertStatus(201);
    Calls.ticket(service.as(code), service.prover("*.pay.test"))
        .assertProblem(403, "names-not-allowed");
    JsonNode grant = holder.get("/api/v1/requester").json();
    assertThat(grant.path("patterns")).isEmpty();
    assertThat(grant.path("profile").asString()).isEqualTo("server");
    assertThat(grant.path("keyTypes")).hasToString("[\"ec-p256\"]");
  }

  @Test
  void aProfileLimitsKeysAndNames() {
    Code code = code("server", HOST);
    Prover other = service.prover(HOST).withKeyType(KeyType.EC_P384);
    Calls.ticket(service.as(code), other).assertProblem(422, "key-not-allowed");
    Calls.ticket(service.as(code), service.prover("ann@pay.test"))
        .assertProblem(403, "names-not-allowed");

    Enrolled first = service.enroll(code);
    service.clock().advance(Duration.ofDays(2));
    Reply renewal = service.as(first).post(Calls.ENROLLMENTS, Calls.plain(first));
    service.clock().advance(Duration.ofDays(-2));
    renewal.assertProblem(422, "key-too-old");
  }

  @Test
  void aProfileThatIsGoneIsRefusedAndNeverReplaced() {
    String secret = RandomSecrets.create("kgv_code_");
    service
        .bean(Ledger.class)
        .run(
            writer ->
                writer.append(
                    new LedgerAction.CreateCode(
                        "test",
                        "code-gone",
                        "",
                        "",
                        List.of("DNS:" + HOST),
                        writer.now().plusSeconds(600),
                        1,
                        Optional.empty(),
                        Optional.empty(),
                        Optional.empty(),
                        Optional.of("gone"),
                        Optional.empty()),
                    RandomSecrets.hash(secret)));

    Calls.ticket(service.as(secret), service.prover(HOST)).assertProblem(403, "profile-removed");
    assertThat(
            order(new Json().put("names", List.of(HOST)).put("profile", "gone"))
                .assertProblem(400, "bad-input")
                .field("detail"))
        .contains("no profile", "client, device, mail, server");
  }

  @Test
  void aChangedTableWidensNoPatternAndChangesNoProfile() throws CertificateParsingException {
    Code code = code("server", HOST);
    Enrolled first = service.enroll(code);
    change(code, "patterns = 'DNS:**.test'");
    service.as(code).get("/api/v1/requester").assertProblem(401, "bad-credentials");

    change(code, "profile = 'client'");
    assertThat(Calls.renew(service, first).certificate().getExtendedKeyUsage())
        .containsExactly(Profile.SERVER_AUTH);
  }

  @ParameterizedTest
  @CsvSource({
    "a.test b.test, 2, true",
    "192.0.2.1 192.0.2.2, 2, true",
    "a.test spiffe://test/a spiffe://test/b, 2, true",
    "a.test b.test, 1, false",
    "a.test www.a.test *.a.test 192.0.2.1 192.0.2.2, 2, false"
  })
  void aCodeSaysWhetherItIsForManyHosts(String names, int uses, boolean many) {
    Reply made = order(new Json().put("names", List.of(names.split(" "))).put("uses", uses));
    Reply grant = service.as(made.json().at("/codes/0/code").asString()).get("/api/v1/requester");

    assertThat(grant.json().required("forManyHosts").asBoolean()).isEqualTo(many);
  }

  private static void change(Code code, String assignment) {
    db().sql("update grant_details set " + assignment + " where requester_id = ?")
        .param(code.requester())
        .update();
  }

  private static JdbcClient db() {
    return service.bean(JdbcClient.class);
  }

  private static Code code(String profile, String name) {
    Json order =
        new Json().put("patterns", List.of("**.pay.test", "**@pay.test")).put("profile", profile);
    JsonNode made = order(order.put("uses", 2)).assertStatus(201).json().at("/codes/0");
    return new Code(made.path("requester").asString(), made.path("code").asString(), name);
  }

  private static Reply order(Json order) {
    return service.admin().post("/api/v1/admin/codes", new Json().put("codes", List.of(order)));
  }
}
