package org.kegver.web.internal.evidence;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.security.KeyPair;
import java.security.PublicKey;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.kegver.KeyType;
import org.kegver.Parameters;
import org.kegver.Policy;
import org.kegver.Prover;
import org.kegver.TestCa;
import org.kegver.Verdict;
import org.kegver.evidence.internal.format.Zip;
import org.kegver.evidence.sibling.archive.EvidenceArchive;
import org.kegver.evidence.sibling.archive.EvidenceArchive.Findings;
import org.kegver.evidence.sibling.archive.EvidenceArchive.Findings.Check;
import org.kegver.evidence.sibling.ledger.LedgerEntry;
import org.kegver.evidence.sibling.ledger.LedgerRow;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Json;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.format.UserFile;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.web.TestService;
import org.kegver.web.internal.RandomSecrets;
import org.kegver.web.internal.enroll.Decisions;
import org.kegver.web.internal.enroll.EnrollmentFlow;
import org.kegver.web.internal.enroll.PolicyInForce;
import org.kegver.web.internal.enroll.Route;
import org.kegver.web.internal.ledger.Ledger;
import org.kegver.web.internal.ledger.Ledgers;
import org.kegver.web.internal.security.Role;

/** Archives from a real service, and a forgery for each check. */
class EvidenceArchivesTest {
  static final EvidenceArchive.Pins NONE =
      new EvidenceArchive.Pins(List.of(), List.of(), List.of(), Optional.empty());

  private static final TestService SERVICE = TestService.shared();
  private static TestService.Enrolled enrolled;
  private static TestService.Enrolled other;
  private static long renewal;
  private static byte[] archive;
  private static EvidenceArchive.Pins pinned;

  @BeforeAll
  static void enroll() throws Exception {
    enrolled = SERVICE.enroll();
    other = SERVICE.enroll();
    renewal = Ledgers.renew(SERVICE, enrolled);
    archive = fetch(SERVICE, renewal);
    pinned =
        new EvidenceArchive.Pins(
            Ledgers.keys(SERVICE),
            List.of(TestCa.parameters()),
            certificates(SERVICE.file("ca.pem")),
            Optional.empty());
  }

  @Test
  void withEveryPinNothingIsOnTrust() {
    Findings.Intact found = intact(fetch(SERVICE, enrolled.number()), pinned);
    assertThat(found.isGood()).isTrue();
    assertThat(found.passed())
        .containsExactlyElementsOf(EnumSet.complementOf(EnumSet.of(Check.STATEMENTS)));
    assertThat(found.onTrust()).isEmpty();
  }

  @Test
  void aRenewalRestsOnItsFirstRequest() {
    Findings.Intact found = intact(archive, NONE);
    assertThat(found.isGood()).isTrue();
    assertThat(found.report().transcriptHash())
        .isEqualTo(enrolled.result().report().transcriptHash());
    assertThat(found.sizes())
        .containsOnlyKeys(
            "README.txt",
            "report.json",
            "request.pem",
            "policy.json",
            "first-request.pem",
            "first-policy.json",
            "params.pem",
            "certificate.pem",
            "chain.pem",
            "proof.jsonl");
    assertThat(String.join(" ", found.onTrust())).contains("--ledger-key", "--params", "--ca-cert");
  }

  @Test
  void refusalsHaveEvidenceToo() {
    TestService.Code code = SERVICE.newCode();
    Map<Verdict, byte[]> requests =
        Map.of(
            Verdict.MALFORMED_REQUEST, new byte[] {1},
            Verdict.TICKET_REQUIRED, SERVICE.prover(code.name()).proveOffline().request(),
            Verdict.OK, other.result().request());
    requests.forEach(
        (verdict, request) -> {
          Findings.Intact found =
              intact(
                  fetch(
                      SERVICE,
                      Ledgers.number(SERVICE.as(code).post("/api/v1/enrollments", request))),
                  pinned);
          assertThat(found.report().verdict()).isEqualTo(verdict);
          assertThat(found.isGood()).isFalse();
        });
  }

  @Test
  void aHandedOverEnrollmentHasNoCertificate() {
    long seq =
        SERVICE
            .bean(EnrollmentFlow.class)
            .authorize(Route.STEP_CA, SERVICE.request(SERVICE.newCode()).request())
            .enrollment();
    Findings.Intact found = intact(fetch(SERVICE, seq), pinned);
    assertThat(found.isGood()).isTrue();
    assertThat(found.notProved()).anyMatch(text -> text.contains("the archive holds none"));
  }

  @Test
  void aCompromisedKeyIsNotGood() {
    TestService.Enrolled leaked = SERVICE.enroll();
    SERVICE
        .admin()
        .post("/api/v1/admin/keys/" + leaked.keyHash() + "/compromise", "{}")
        .assertStatus(200);
    Findings.Intact found = intact(fetch(SERVICE, leaked.number()), pinned);
    assertThat(found.isGood()).isFalse();
    assertThat(found.warnings()).singleElement().asString().contains("compromised");
  }

  @Test
  void theAuditorsOwnPolicyAppliesToo() {
    Policy rsa = Policy.DEFAULT.withKeyTypes(Set.of(KeyType.RSA_3072));
    assertThat(
            intact(
                    archive,
                    new EvidenceArchive.Pins(List.of(), List.of(), List.of(), Optional.of(rsa)))
                .report()
                .verdict())
        .isEqualTo(Verdict.KEY_NOT_ALLOWED);
  }

  @Test
  void onlyOfficersGetEvidence() {
    SERVICE.as(enrolled).get("/api/v1/enrollments/" + renewal + "/evidence").assertStatus(403);
    SERVICE.admin().get("/api/v1/enrollments/1/evidence").assertProblem(404, "not-found");
  }

  @Test
  void anyFileChangedMissingOrAdded() throws FormatException {
    for (String name : Zip.read(archive).keySet()) {
      if (!name.equals("proof.jsonl")) {
        assertRejected(
            edit(files -> files.compute(name, (key, text) -> text.replaceFirst("[a-z]", "0"))),
            NONE,
            Check.FILES);
        assertRejected(edit(files -> files.remove(name)), NONE, Check.FILES);
      }
    }
    assertRejected(edit(files -> files.put("approval.txt", "Fine.")), NONE, Check.FILES);
  }

  @Test
  void theProofChanged() throws FormatException {
    String ones = "1".repeat(64);
    assertRejected(editProof("allowed", "refused"), NONE, Check.LEDGER_PROOF);
    assertRejected(
        editProof("\"previous\":\"\\w+", "\"previous\":\"" + ones), NONE, Check.LEDGER_PROOF);
    assertRejected(
        editProof("\"digests\":\\[\"\\w+", "\"digests\":[\"" + ones), NONE, Check.LEDGER_PROOF);
    assertRejected(
        editProof("\"signature\":\"\\w{64}", "\"signature\":\"" + ones), NONE, Check.LEDGER_PROOF);
    assertRejected(
        editProof("\"enrollment\":\\d+", "\"enrollment\":" + other.number()),
        NONE,
        Check.LEDGER_PROOF);
    assertRejected(editProof("\"version\":1", "\"version\":2"), NONE, Check.ARCHIVE);
  }

  @Test
  void eachPinOfAnotherCa() throws FormatException {
    assertRejected(
        archive,
        new EvidenceArchive.Pins(
            List.of(RandomSecrets.random(32)), List.of(), List.of(), Optional.empty()),
        Check.LEDGER_KEY);
    assertRejected(
        archive,
        new EvidenceArchive.Pins(
            List.of(), List.of(), certificates(TestCa.caCertificatePem()), Optional.empty()),
        Check.ISSUER);
    String renamed =
        new String(
                der(FileKind.PARAMETERS, TestCa.paramsPem()).toArray(), StandardCharsets.ISO_8859_1)
            .replace(TestCa.parameters().name(), "x".repeat(TestCa.parameters().name().length()));
    List<Parameters> others =
        List.of(Parameters.read(renamed.getBytes(StandardCharsets.ISO_8859_1)));
    assertRejected(
        archive,
        new EvidenceArchive.Pins(List.of(), others, List.of(), Optional.empty()),
        Check.PARAMETERS);
  }

  @Test
  void rowsSignedWithTheStolenKeyThatTheTranscriptBelies() throws FormatException {
    long policy = SERVICE.bean(PolicyInForce.class).seq();
    assertRejected(forge(policy, "ec-p256", "ec-p384"), pinned, Check.TRANSCRIPT);
    assertRejected(
        forge(enrolled.number(), "\"verifiedAt\":\"\\d{4}", "\"verifiedAt\":\"2099"),
        pinned,
        Check.TRANSCRIPT);
    assertRejected(
        forge(
            enrolled.number(),
            "\"request\":\"[^\"]+",
            "\"request\":\"" + Ledgers.base64(Bytes.of(other.result().request()))),
        pinned,
        Check.TRANSCRIPT);
    String receipt =
        Ledgers.base64(
            SERVICE
                .bean(Ledger.class)
                .read(other.number(), LedgerRow.Decision.class)
                .receipt()
                .orElseThrow());
    assertRejected(
        forge(renewal, "\"receipt\":\"[^\"]+", "\"receipt\":\"" + receipt),
        pinned,
        Check.TRANSCRIPT);
  }

  @Test
  void aCertificateForAnotherKeyOrWithAnotherReceipt() throws FormatException {
    PublicKey key = enrolled.result().keyPair().getPublic();
    assertRejected(withCertificate(other.certificatePem()), NONE, Check.CERTIFICATE);
    assertRejected(
        withCertificate(
            TestCa.certificatePem(key, other.result().report().receipt().orElseThrow().encoded())),
        NONE,
        Check.CERTIFICATE);
  }

  @Test
  void withoutAPinTheCertificateMustStillBeItsChainsAndHaveNoOtherName() throws FormatException {
    KeyPair key = enrolled.result().keyPair();
    byte[] certificate = der(FileKind.CERTIFICATE, enrolled.certificatePem()).toArray();
    certificate[certificate.length - 1] ^= 1;
    Map<String, String> reasons =
        Map.of(
            FileKind.CERTIFICATE.pem(Bytes.of(certificate)), "not signed by the CA",
            TestCa.certificatePem(key.getPublic()), "which the request lacks");

    for (Map.Entry<String, String> forged : reasons.entrySet()) {
      Findings.Intact found = intact(withCertificate(forged.getKey()), NONE);
      assertThat(found.isGood()).isFalse();
      assertThat(found.report().reason()).contains(forged.getValue());
    }
  }

  @Test
  void aHandedBackCertificateMustFitTheKeysDates() throws FormatException {
    TestService.Code code = SERVICE.newCode();
    Prover.Result made = SERVICE.request(code);
    long id = Ledgers.number(SERVICE.as(code).post("/api/v1/keys", made.request()));
    List<String> dated = new ArrayList<>();
    for (int days : List.of(0, 729, 731, -3)) {
      Instant begins = SERVICE.clock().instant().plus(Duration.ofDays(days));
      String pem =
          TestCa.outsideCertificatePem(made.keyPair().getPublic(), "CN=" + code.name(), begins);
      dated.add(Ledgers.base64(der(FileKind.CERTIFICATE, pem)));
    }
    SERVICE
        .as(code)
        .post("/api/v1/certificates", new Json().put("certificates", dated.subList(0, 1)));
    long seq = SERVICE.bean(Decisions.class).get(id).certificate().orElseThrow().seq();
    byte[] real = fetch(SERVICE, id);
    IntFunction<String> field = index -> "\"certificate\":\"" + dated.get(index);
    String pattern = "\"certificate\":\"[^\"]+";

    intact(forge(real, id, seq, pattern, field.apply(1)), NONE);
    assertRejected(forge(real, id, seq, pattern, field.apply(2)), NONE, Check.CERTIFICATE);
    assertRejected(forge(real, id, seq, pattern, field.apply(3)), NONE, Check.CERTIFICATE);
  }

  static byte[] fetch(TestService service, long seq) {
    return service
        .as(Role.OFFICER)
        .get("/api/v1/enrollments/" + seq + "/evidence")
        .assertStatus(200)
        .bytes();
  }

  static Findings.Intact intact(byte[] zip, EvidenceArchive.Pins pins) {
    Findings findings = EvidenceArchive.check(zip, pins);
    assertThat(findings).isInstanceOf(Findings.Intact.class);
    return (Findings.Intact) findings;
  }

  static Bytes der(FileKind kind, String pem) throws FormatException {
    return UserFile.read(pem.getBytes(UTF_8)).one(kind);
  }

  private static void assertRejected(byte[] zip, EvidenceArchive.Pins pins, Check check) {
    assertThat(EvidenceArchive.check(zip, pins))
        .isInstanceOfSatisfying(
            Findings.Rejected.class,
            rejected -> assertThat(rejected.check()).as(rejected.reason()).isEqualTo(check));
  }

  private static List<Certificate> certificates(String pem) throws FormatException {
    return Certificate.readAll(pem.getBytes(UTF_8));
  }

  private static byte[] edit(Consumer<Map<String, String>> change) throws FormatException {
    Map<String, String> files = Zip.read(archive);
    change.accept(files);
    return Zip.write(files, Instant.EPOCH);
  }

  private static byte[] editProof(String pattern, String replacement) throws FormatException {
    return edit(
        files ->
            files.compute("proof.jsonl", (name, text) -> text.replaceFirst(pattern, replacement)));
  }

  private static byte[] withCertificate(String pem) throws FormatException {
    long seq = SERVICE.bean(Decisions.class).get(renewal).certificate().orElseThrow().seq();
    return forge(
        seq,
        "\"certificate\":\"[^\"]+",
        "\"certificate\":\"" + Ledgers.base64(der(FileKind.CERTIFICATE, pem)));
  }

  /** An archive whose proof and files all agree with a changed row. */
  private static byte[] forge(long seq, String pattern, String replacement) throws FormatException {
    return forge(archive, renewal, seq, pattern, replacement);
  }

  private static byte[] forge(
      byte[] zip, long enrollment, long seq, String pattern, String replacement)
      throws FormatException {
    List<LedgerEntry.Proof> proofs = new ArrayList<>();
    for (String line : Zip.read(zip).get("proof.jsonl").lines().skip(1).toList()) {
      LedgerEntry.Proof proof = LedgerEntry.Proof.read(line);
      if (proof.entry().seq() == seq) {
        LedgerEntry entry =
            Ledgers.withBody(
                proof.entry(), proof.entry().body().replaceFirst(pattern, replacement));
        proof =
            new LedgerEntry.Proof(
                entry,
                proof.previous(),
                List.of(),
                Ledgers.signWithKeyOf(
                    SERVICE, seq, LedgerEntry.link(proof.previous(), entry.digest())));
      }
      proofs.add(proof);
    }
    return EvidenceArchive.write(enrollment, proofs, Instant.EPOCH);
  }
}
