package org.kegver.web.internal.evidence;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.PublicKey;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.kegver.Edits;
import org.kegver.Prover;
import org.kegver.Seeded;
import org.kegver.TestCa;
import org.kegver.Verdict;
import org.kegver.ca.Decision;
import org.kegver.ca.Gate;
import org.kegver.evidence.sibling.archive.EvidenceArchive;
import org.kegver.evidence.sibling.archive.EvidenceArchive.Findings;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Json;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.sibling.pkix.Request;
import org.kegver.web.TestService;
import org.kegver.web.internal.data.Pki;
import org.kegver.web.internal.enroll.Decisions;
import org.kegver.web.internal.enroll.EnrollmentFlow;
import org.kegver.web.internal.enroll.EnrollmentRow;
import org.kegver.web.internal.enroll.EnrollmentState;
import org.kegver.web.internal.enroll.Route;
import org.kegver.web.internal.issuer.Issuer;
import org.kegver.web.internal.ledger.Ledger;
import org.kegver.web.internal.ledger.Ledgers;
import org.kegver.web.internal.security.Role;
import tools.jackson.databind.JsonNode;

/** Imports what a real gate has recorded. */
class ImportTest {
  /** The test CA's certificates begin with its parameters. */
  private static final Instant THEN = TestCa.parameters().notBefore().plusSeconds(3600);

  private static final TestService SERVICE = TestService.shared();

  @TempDir Path folder;
  private Gate gate;

  @BeforeEach
  void configure() throws IOException {
    Files.writeString(folder.resolve("params.pem"), TestCa.paramsPem());
    Path config =
        Files.writeString(
            folder.resolve("kegver.conf"),
            "parameters = params.pem\naudit-log = audit.jsonl\narchive = archive\nrequire-ticket = false\nprofile.Old = if-present\n");
    gate = Gate.of(config).withClock(Clock.fixed(THEN, ZoneOffset.UTC));
  }

  @AfterAll
  static void theLedgerIsStillSound() throws IOException {
    Ledgers.assertSound(SERVICE);
  }

  @Test
  void aRecordIsVerifiedAsOfItsTimeAndImportedOnce() throws Exception {
    Prover.Pending pending = prover().commit();
    Prover.Result made = pending.finish(TestCa.ticket(pending.ticketRequest(), THEN, 0));
    Decision decision = gate.decide(null, made.request());
    String certificate =
        TestCa.certificatePem(
            made.keyPair().getPublic(), decision.receipt().orElseThrow().encoded());

    long seq = record(decision.auditRecord(), made.request(), "added");
    assertThat(certificate(certificate, "added")).isEqualTo(seq);
    long head = SERVICE.bean(Ledger.class).head().seq();
    assertThat(record(decision.auditRecord().replace("\":", "\" : "), made.request(), "known"))
        .isEqualTo(seq);
    assertThat(certificate(certificate, "known")).isEqualTo(seq);
    assertThat(SERVICE.bean(Ledger.class).head().seq()).isEqualTo(head);

    EnrollmentRow row = SERVICE.bean(Decisions.class).get(seq);
    assertThat(row.decidedAt()).isEqualTo(THEN);
    assertThat(row.state()).isEqualTo(EnrollmentState.ISSUED);
    assertThat(evidence(seq).report().verdict()).isEqualTo(Verdict.ISSUER_NOT_CHECKED);
    List<Certificate> ca = Certificate.readAll(TestCa.caCertificatePem().getBytes(UTF_8));
    EvidenceArchive.Pins pins =
        new EvidenceArchive.Pins(List.of(), List.of(), ca, Optional.empty());
    assertThat(EvidenceArchivesTest.intact(EvidenceArchivesTest.fetch(SERVICE, seq), pins).isGood())
        .isTrue();
    assertThat(evidence(seq).onTrust()).anyMatch(text -> text.contains("imported"));

    assertThatThrownBy(
            () -> SERVICE.bean(EnrollmentFlow.class).authorize(Route.STEP_CA, made.request()))
        .hasMessageContaining("certified outside the service");

    Decision retry =
        gate.withClock(Clock.fixed(THEN.plusSeconds(9), ZoneOffset.UTC))
            .decide(null, made.request());
    assertThat(evidence(record(retry.auditRecord(), made.request(), "added")).isGood()).isTrue();
  }

  @Test
  void unverifiedKeysStayUnverified() throws Exception {
    KeyPair plain = Seeded.keyPair("EC", 256, "an imported plain key");
    byte[] request = TestCa.plainRequest(plain);
    assertThat(
            evidence(record(gate.decide(null, request).auditRecord(), request, "added"))
                .decision()
                .isAllowed())
        .isFalse();
    certificate(TestCa.certificatePem(plain.getPublic()), "unmatched");
    long seq = record(gate.decide("Old", request).auditRecord(), request, "added");
    assertThat(certificate(TestCa.certificatePem(plain.getPublic()), "added")).isEqualTo(seq);
    assertThat(evidence(seq).report().verdict()).isEqualTo(Verdict.NO_TRANSCRIPT);

    PublicKey bare = Seeded.keyPair("EC", 256, "an imported bare key").getPublic();
    long without = record(gate.decideWithoutRequest("Old", bare).auditRecord(), null, "added");
    certificate(TestCa.certificatePem(bare), "added");
    assertThat(evidence(without).isGood()).isFalse();
  }

  @Test
  void everyDisagreementIsFlagged() throws Exception {
    byte[] request = prover().proveOffline().request();
    String line = gate.decide(null, request).auditRecord();
    byte[] plain = TestCa.plainRequest(Seeded.keyPair("EC", 256, "a key that a plugin lied about"));
    String refused = gate.decide(null, plain).auditRecord();
    byte[] ours = SERVICE.enroll().result().request();

    for (long seq :
        List.of(
            record(line, null, "flagged"),
            record(line, prover().proveOffline().request(), "flagged"),
            record(
                line.replaceFirst("\"keyHash\":\"\\w+", "\"keyHash\":\"" + "0".repeat(64)),
                request,
                "flagged"),
            record(refused.replace("no-transcript", "ok"), plain, "flagged"),
            record(refused.replace("not-verified", "allowed"), plain, "flagged"),
            record(
                gate.withClock(SERVICE.clock()).decide(null, ours).auditRecord(),
                ours,
                "flagged"))) {
      EnrollmentRow row = SERVICE.bean(Decisions.class).get(seq);
      assertThat(row.flagged()).isTrue();
      assertThat(row.origin()).isEmpty();
      assertThat(evidence(seq).warnings()).hasSize(1);
    }
    record(line, request, "added");
  }

  @Test
  void aRecordWhoseRequestIsLostIsShownAndFoundByItsSubject() {
    Prover.Result made = prover().withSubject("CN=mislaid-7,O=Example").proveOffline();
    String line = gate.decide(null, made.request()).auditRecord();
    long seq = record(line, null, "flagged");

    JsonNode found = SERVICE.admin().get("/api/v1/enrollments?name=Mislaid").json();
    assertThat(found.at("/enrollments/0/enrollment").asLong()).isEqualTo(seq);
    assertThat(found.at("/enrollments/0/subject").asString()).isEqualTo("CN=mislaid-7,O=Example");
    assertThat(found.at("/enrollments/0/keyHash").asString())
        .isEqualTo(made.report().keyHash().orElseThrow());

    // PostgreSQL stores no NUL.
    long odd = record(line.replace("mislaid-7", "a\\u0000b"), null, "flagged");
    assertThat(SERVICE.bean(Decisions.class).get(odd).subject())
        .isEqualTo("CN=a\\u0000b,O=Example");
  }

  @Test
  void aCertificateOfTheIssuerIsNoCredentialForBeingImported() throws Exception {
    Prover.Result made = prover().proveOffline();
    Decision decision = gate.decide(null, made.request());
    record(decision.auditRecord(), made.request(), "added");
    Issuer.Order order =
        new Issuer.Order(
            0,
            "",
            Request.read(made.request()),
            Bytes.of(decision.receipt().orElseThrow().encoded()),
            false);
    String pem =
        Pki.pem(List.of(((Issuer.Issued) SERVICE.bean(Issuer.class).issue(order)).certificate()));
    certificate(pem, "added");
    SERVICE
        .as(made.keyPair().getPrivate(), Pki.certificates(pem.getBytes(UTF_8)))
        .get("/api/v1/requester")
        .assertStatus(401);
  }

  @Test
  void aGateUnderItsDefaultsNeedsNoPolicyToBeImported() throws IOException {
    Files.writeString(
        folder.resolve("kegver.conf"),
        "parameters = params.pem\naudit-log = audit.jsonl\narchive = archive\n");
    byte[] offline = prover().proveOffline().request();
    Prover.Pending pending = prover().commit();
    byte[] online = pending.finish(TestCa.ticket(pending.ticketRequest(), THEN, 0)).request();

    long seq = record(gate.decide(null, offline).auditRecord(), offline, "added");

    assertThat(evidence(seq).report().verdict()).isEqualTo(Verdict.TICKET_REQUIRED);
    String allowed = gate.decide(null, online).auditRecord();
    record(allowed.replace("\"ok\"", "\"ticket-required\""), online, "flagged");
    record(allowed.replace("\"ok\"", "\"malformed-transcript\""), online, "flagged");
  }

  @Test
  void onlyARefusalMayHaveLeftItsRequestOut() {
    String[] names =
        IntStream.range(0, 1500)
            .mapToObj(i -> "a".repeat(50) + i + ".example.org")
            .toArray(String[]::new);
    Bytes request = Bytes.of(prover().withNames(names).proveOffline().request());
    String line = gate.decide(null, Edits.flipLastBit(request).toArray()).auditRecord();

    assertThat(line).contains("\"request\":null");
    assertThat(evidence(record(line, null, "added")).isGood()).isFalse();
    record(line.replace("not-verified", "allowed"), null, "flagged");
  }

  @Test
  void badInputIsNamed() {
    byte[] request = prover().proveOffline().request();
    String line = gate.decide(null, request).auditRecord();
    record("{}", request, "skipped");
    record(line.replace("\"mode\":\"offline", "\"mode\":\"enforce"), request, "skipped");
    record(line.replaceFirst("\"request\":\"", "\"request\":\"../"), request, "skipped");
    record(line.replaceFirst("\"time\":\"\\d{4}", "\"time\":\"2099"), request, "skipped");
    for (String batch :
        List.of(
            "",
            "[]",
            "{\"record\":[]}",
            "{\"records\":[1]}",
            "{\"parameters\":\"x\"}",
            "{\"policy\":{}}")) {
      SERVICE.admin().post("/api/v1/admin/import", batch).assertProblem(400, "bad-input");
    }
    SERVICE.as(Role.OFFICER).post("/api/v1/admin/import", "{}").assertStatus(403);
  }

  private static Prover prover() {
    return SERVICE.prover(TestCa.NAME).withClock(Clock.fixed(THEN, ZoneOffset.UTC));
  }

  private static Findings.Intact evidence(long seq) {
    return EvidenceArchivesTest.intact(
        EvidenceArchivesTest.fetch(SERVICE, seq), EvidenceArchivesTest.NONE);
  }

  private static long record(String line, byte[] request, String outcome) {
    String file =
        request == null ? "" : ",\"request\":\"" + Ledgers.base64(Bytes.of(request)) + "\"";
    return send("{\"records\":[{\"record\":" + line + file + "}]}", outcome);
  }

  private static long certificate(String pem, String outcome) throws FormatException {
    return send(
        new Json()
            .put(
                "certificates",
                List.of(Ledgers.base64(EvidenceArchivesTest.der(FileKind.CERTIFICATE, pem))))
            .toString(),
        outcome);
  }

  private static long send(String batch, String outcome) {
    JsonNode result =
        SERVICE
            .admin()
            .post("/api/v1/admin/import", batch)
            .assertStatus(200)
            .json()
            .at("/results/0");
    assertThat(result.path("outcome").asString()).as("%s", result).isEqualTo(outcome);
    return result.path("enrollment").asLong(0);
  }
}
