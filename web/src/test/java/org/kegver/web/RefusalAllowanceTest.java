package org.kegver.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.security.KeyPair;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Base64;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.ExtensionsGenerator;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.GeneralSubtree;
import org.bouncycastle.asn1.x509.NameConstraints;
import org.bouncycastle.pkcs.jcajce.JcaPKCS10CertificationRequestBuilder;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.kegver.Prover;
import org.kegver.Seeded;
import org.kegver.sibling.base.Bytes;
import org.kegver.web.TestService.Code;
import org.kegver.web.TestService.Enrolled;
import org.kegver.web.internal.Refusal;
import org.kegver.web.internal.data.Pki;
import org.kegver.web.internal.enroll.EnrollmentFlow;
import org.kegver.web.internal.enroll.Route;
import org.kegver.web.internal.ledger.Ledgers;
import org.springframework.jdbc.core.simple.JdbcClient;

/** What refused requests can store, in the ledger and in its indexes. */
@Tag("slow")
class RefusalAllowanceTest {
  private static final int ROWS = 20;
  private static final KeyPair KEY = Seeded.keyPair("EC", 256, "a key that is refused");

  private static TestService service;

  @BeforeAll
  static void start() throws Exception {
    GeneralSubtree[] inside = {
      new GeneralSubtree(new GeneralName(GeneralName.dNSName, "example.org"))
    };
    OwnCa ca =
        new OwnCa("Issuing")
            .with(Extension.nameConstraints, new NameConstraints(inside, null))
            .under(new OwnCa("Root"));
    service =
        TestService.startIn(
            ca.installIn(TestService.newFolder()), "kegver.limits.refusals-per-day=" + ROWS);
  }

  /** No test may meet a midnight that it did not ask for. */
  @BeforeEach
  void beginADay() {
    LocalDate today = LocalDate.now(service.clock());
    service
        .clock()
        .advance(
            Duration.between(
                service.clock().instant(), today.plusDays(1).atStartOfDay(ZoneOffset.UTC)));
  }

  @AfterAll
  static void verifyTheLedger() throws IOException {
    try {
      Ledgers.assertSound(service);
    } finally {
      service.close();
    }
  }

  @Test
  void aUsedUpCodeStoresLittleHoweverLongItTriesAndStillGetsItsLostAnswer() throws IOException {
    // TLS keeps to the real time, and the certificate serves as a credential below.
    service.clock().reset();
    Enrolled enrolled = service.enroll();
    Client spent = service.as(enrolled.code());
    byte[] huge = request("CN=" + "a".repeat(60), 1000, 240);
    long before = stored();

    for (int i = 0; i < 40; i++) {
      Reply reply = spent.post(Calls.ENROLLMENTS, huge).assertProblem(403, "names-not-allowed");
      assertThat(reply.json().has("enrollment")).isFalse();
    }

    assertThat(stored() - before).isLessThan(4096);
    assertThat(Calls.rows(service, "refusal", enrolled.code().requester()))
        .hasSize(ROWS / 4)
        .allMatch(row -> row.contains(Bytes.of(huge).sha256().hex()));

    byte[] ordinary = Calls.plain(KEY, enrolled.code().name());
    assertThat(withEvidence(ROWS, i -> spent.post(Calls.ENROLLMENTS, ordinary))).hasSize(ROWS / 4);
    long full = stored();
    service.clock().advance(Duration.ofDays(1));
    spent.post(Calls.ENROLLMENTS, ordinary).assertProblem(422, "not-verified");
    assertThat(stored()).isEqualTo(full);

    assertThat(Calls.enroll(spent, enrolled.result()).assertStatus(200).field("certificate"))
        .isEqualTo(enrolled.certificatePem());
    assertThat(withEvidence(1, i -> service.as(enrolled).post(Calls.ENROLLMENTS, ordinary)))
        .as("the certificate's holder has an allowance of its own")
        .hasSize(1);
  }

  @Test
  void rowsAreBoundedForADayAndAFloodHidesNoFlaggedRefusal() {
    Enrolled other = service.enroll();
    Code code = service.newCode();
    Client client = service.as(code);

    List<Long> kept = withEvidence(3 * ROWS, i -> client.post(Calls.ENROLLMENTS, "rubbish"));

    assertThat(kept).hasSize(ROWS);
    assertThat(Calls.rows(service, "refusal", code.requester())).hasSize(ROWS);
    service.admin().get("/api/v1/enrollments/" + kept.get(0) + "/evidence").assertStatus(200);
    Reply stolen = Calls.enroll(client, other.result()).assertProblem(403, "key-reused");
    assertThat(Calls.decision(service, stolen).flagged()).isTrue();
    service.clock().advance(Duration.ofDays(1));
    assertThat(withEvidence(1, i -> client.post(Calls.ENROLLMENTS, "rubbish"))).hasSize(1);
    service.enroll(code);
  }

  @Test
  void bytesAreBoundedOnEveryRouteWhereverARequestHasThem() throws IOException {
    byte[] manyNames = request("CN=a", 1000, 10);
    byte[] longSubject = request("OU=a" + "\u0001".repeat(15_000) + "a", 0, 0);
    Client api = service.as(service.newCode());
    Client est = service.as(service.newCode());
    EnrollmentFlow enrollments = service.bean(EnrollmentFlow.class);

    for (Runnable refused :
        List.<Runnable>of(
            () -> api.post(Calls.ENROLLMENTS, longSubject).assertStatus(403),
            () ->
                est.post("/.well-known/est/simpleenroll", Base64.getEncoder().encode(manyNames))
                    .assertStatus(403),
            () ->
                assertThatThrownBy(() -> enrollments.authorize(Route.STEP_CA, manyNames))
                    .isInstanceOf(Refusal.class))) {
      long before = stored();
      IntStream.range(0, ROWS).forEach(i -> refused.run());
      assertThat(stored() - before).isBetween(100_000L, 1L << 20);
    }
  }

  @Test
  void aKeyThatTheIssuerKeepsRefusingIsBoundedToo() {
    Code outside = service.newCode("bank.test", 1);
    Prover.Result result = service.request(outside);
    for (int i = 0; i <= ROWS; i++) {
      Calls.enroll(service.as(outside), result).assertProblem(502, "issuer-refused");
    }
    long full = stored();

    Calls.enroll(service.as(outside), result).assertProblem(429, "rate-limited");

    assertThat(stored()).isEqualTo(full);
    service.clock().advance(Duration.ofDays(1));
    Calls.enroll(service.as(outside), result).assertProblem(502, "issuer-refused");
  }

  /** The numbers of those refusals that became decisions. */
  private static List<Long> withEvidence(int count, IntFunction<Reply> call) {
    return IntStream.range(0, count)
        .mapToObj(i -> call.apply(i).assertProblem(422, "not-verified"))
        .filter(reply -> reply.json().has("enrollment"))
        .map(Ledgers::number)
        .toList();
  }

  private static long stored() {
    return service
        .bean(JdbcClient.class)
        .sql(
            """
            select (select sum(octet_length(body)) from ledger)
              + (select coalesce(sum(octet_length(subject)), 0) from enrollments)
              + (select coalesce(sum(2 * (octet_length(name) + 8)), 0) from enrollment_names)
            """)
        .query(Long.class)
        .single();
  }

  private static byte[] request(String subject, int names, int length) throws IOException {
    JcaPKCS10CertificationRequestBuilder request =
        new JcaPKCS10CertificationRequestBuilder(new X500Name(subject), KEY.getPublic());
    if (names > 0) {
      GeneralName[] all =
          IntStream.range(0, names)
              .mapToObj(i -> "n" + i + ".abcdefghi".repeat(length / 10))
              .map(name -> new GeneralName(GeneralName.dNSName, name))
              .toArray(GeneralName[]::new);
      ExtensionsGenerator extensions = new ExtensionsGenerator();
      extensions.addExtension(Extension.subjectAlternativeName, false, new GeneralNames(all));
      request.addAttribute(PKCSObjectIdentifiers.pkcs_9_at_extensionRequest, extensions.generate());
    }
    return request.build(Pki.signer(KEY.getPrivate())).getEncoded();
  }
}
