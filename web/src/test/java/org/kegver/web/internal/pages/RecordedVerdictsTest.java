package org.kegver.web.internal.pages;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.kegver.Expect.assertMalformed;
import static org.kegver.Expect.assertVerdict;

import java.io.IOException;
import java.time.Clock;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.kegver.Edits;
import org.kegver.Prover;
import org.kegver.Report;
import org.kegver.TestCa;
import org.kegver.Vectors;
import org.kegver.Verdict;
import org.kegver.evidence.internal.format.StrictJson;
import org.kegver.evidence.sibling.archive.EvidenceArchive;
import org.kegver.evidence.sibling.archive.EvidenceArchive.Findings;
import org.kegver.evidence.sibling.ledger.LedgerEntry;
import org.kegver.evidence.sibling.ledger.LedgerRow;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Json;
import org.kegver.web.TestService;
import org.kegver.web.internal.ledger.Ledgers;
import org.kegver.web.internal.security.Role;
import tools.jackson.databind.JsonNode;

/** Recorded verdicts, verified again: from an export, from an archive, and on the pages. */
class RecordedVerdictsTest {
  private static final TestService SERVICE = TestService.shared();
  private static final String BELIED = "The record does not hold up";
  private static final int POLICY_ROW = 10;
  private static final int HINTED_ROW = 11;

  @Test
  void bothRequestsVerify() {
    assertVerdict(TestCa.verifier().verify(sample("hinted.csr")), Verdict.OK);
    assertVerdict(TestCa.verifier().verify(sample("base64url.csr")), Verdict.OK);
  }

  @Test
  void theLedgerAndTheArchiveThatCallThemMalformedAreStillTrue() throws IOException {
    EvidenceArchive.Pins none =
        new EvidenceArchive.Pins(List.of(), List.of(), List.of(), Optional.empty());

    assertThat(Ledgers.faults(text("ledger.jsonl"), Ledgers.anchors(List.of(), ""))).isEmpty();
    assertThat(EvidenceArchive.check(sample("evidence.zip"), none))
        .isInstanceOfSatisfying(
            Findings.Intact.class,
            found -> {
              assertVerdict(found.report(), Verdict.MALFORMED_TRANSCRIPT);
              assertThat(found.isGood()).isFalse();
            });
  }

  @Test
  void noFalseRecordPassesForSuchARow() throws FormatException {
    String row = body(HINTED_ROW);
    Report good = TestCa.verifier().verify(sample("hinted.csr"));
    String receipt = Ledgers.base64(Bytes.of(good.receipt().orElseThrow().encoded()));
    String withoutHint = row.replace(der("hinted.csr"), der("base64url.csr"));
    String withReceipt =
        row.replace("not-verified", "allowed")
            .replace("\"receipt\":null", "\"receipt\":\"" + receipt + "\"");

    assertVerdict(confirm(row), Verdict.MALFORMED_TRANSCRIPT);
    assertMalformed(() -> confirm(withoutHint), "but its request gets");
    assertMalformed(() -> confirm(withReceipt), "its Receipt is not one that its request earns");
    assertMalformed(
        () -> confirm(row.replace("malformed-transcript", "bad-proof")), "but its request gets");
  }

  @Test
  void theGatesLogIsImportedUnflaggedAndItsPagesAgree() {
    for (String line : text("audit.jsonl").lines().toList()) {
      String request = line.contains("\"request\":null") ? "null" : '"' + der("hinted.csr") + '"';

      long seq = imported("{\"records\":[{\"record\":" + line + ",\"request\":" + request + "}]}");

      assertThat(page(seq)).contains("malformed").doesNotContain(BELIED);
    }
  }

  @Test
  void aPageChecksTheCertificateAgainstItsChain() {
    assertThat(page(SERVICE.enroll().number()))
        .contains("signed by the CA that this page names", "The signature is good")
        .doesNotContain(BELIED);
  }

  @Test
  void aPageSaysThatAnImportedCertificatesIssuerIsUnknownAndFindsAnAddedName() {
    assertThat(page(importedWithCertificateFor(TestCa.SUBJECT)))
        .contains("the ledger lacks the CA")
        .doesNotContain(BELIED);
    assertThat(page(importedWithCertificateFor("CN=bank.test")))
        .contains(BELIED, "CN=bank.test", "which the request lacks");
  }

  private static long importedWithCertificateFor(String subject) {
    Prover.Result made =
        SERVICE
            .prover(TestCa.NAME)
            .withClock(Clock.fixed(Vectors.TIME, ZoneOffset.UTC))
            .proveOffline();
    Bytes request = Bytes.of(made.request());
    String keyHash = made.report().keyHash().orElseThrow();
    Json record =
        new Json()
            .put("version", 1)
            .put("time", Vectors.TIME)
            .put("keyHash", keyHash)
            .put("verdict", "ok")
            .put("decision", "allowed")
            .put("reason", made.report().reason())
            .put("transcriptHash", made.report().transcriptHash())
            .put("receipt", true)
            .put("findings", List.of())
            .put("request", "00/" + keyHash + "-" + request.sha256().hex() + ".pem");
    Json item = new Json().put("record", record).put("request", Ledgers.base64(request));
    String certificate = Ledgers.base64(Edits.der(TestCa.certificatePem(made, subject)));
    imported(new Json().put("records", List.of(item)).toString());
    return imported(new Json().put("certificates", List.of(certificate)).toString());
  }

  private static long imported(String batch) {
    JsonNode result =
        SERVICE
            .admin()
            .post("/api/v1/admin/import", batch)
            .assertStatus(200)
            .json()
            .at("/results/0");
    assertThat(result.path("outcome").asString()).as("%s", result).isEqualTo("added");
    return result.path("enrollment").asLong();
  }

  private static String page(long seq) {
    return Visitor.signedIn(SERVICE, Visitor.hire(SERVICE, Role.OFFICER))
        .get("/enrollments/" + seq)
        .assertStatus(200)
        .text();
  }

  private static Report confirm(String body) throws FormatException {
    LedgerRow.Decision decision =
        new LedgerEntry(HINTED_ROW, Vectors.TIME, "decision", body)
            .readAs(LedgerRow.Decision.class);
    LedgerRow.PolicyVersion policy =
        new LedgerEntry(POLICY_ROW, Vectors.TIME, "policy", body(POLICY_ROW))
            .readAs(LedgerRow.PolicyVersion.class);
    LedgerRow.Decision.Replay replay = decision.verifyAgain(List.of(TestCa.parameters()), policy);
    FormatException.require(replay.contradiction().isEmpty(), replay.contradiction().orElse(""));
    return replay.report();
  }

  private static String body(int seq) throws FormatException {
    String start = "{\"seq\":" + seq + ",";
    String row =
        text("ledger.jsonl")
            .lines()
            .filter(line -> line.startsWith(start))
            .findFirst()
            .orElseThrow();
    return StrictJson.object(row).path("body").stringValue();
  }

  private static String der(String name) {
    return Ledgers.base64(Edits.der(sample(name)));
  }

  private static String text(String name) {
    return new String(sample(name), UTF_8);
  }

  private static byte[] sample(String name) {
    return Vectors.resource("/samples/malformed-v1/" + name);
  }
}
