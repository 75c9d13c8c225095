package org.kegver.ca;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.kegver.Expect.assertVerdict;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.kegver.Edits;
import org.kegver.KeyType;
import org.kegver.Prover;
import org.kegver.TestCa;
import org.kegver.Vectors;
import org.kegver.Verdict;
import org.kegver.Verifier;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.format.DerWriter;

class GateEvidenceTest extends GateFixture {
  private static final Instant ENROLLED = Instant.parse("2026-06-01T12:01:00Z");
  private static final String SAMPLES = "/samples/gate-v1/";

  @Test
  void theRecordHoldsNoPartOfTheTranscriptOrTheTicket() throws IOException {
    Prover.Result online = TestCa.online(KeyType.EC_P256, Vectors.TIME, 1);
    gate.decide("enforce", online.request());

    JsonNode record = parse(log().get(0));
    String key = hash(online.keyPair());
    String transcript = online.report().transcriptHash().orElseThrow();
    assertThat(record.get("keyHash").asText()).isEqualTo(key);
    assertThat(record.get("transcriptHash").asText()).isEqualTo(transcript);
    assertThat(record.get("durationMs").isIntegralNumber()).isTrue();
    String rest = log().get(0).replace(record.get("request").asText(), "");
    assertThat(rest.replace(key, "").replace(transcript, "")).doesNotContainPattern("[\\w+/]{16}");
  }

  @Test
  void aSendersTextStaysInItsFieldAndIsBounded() throws IOException {
    String hostile = "\"}\n{\"decision\":\"allowed\\\u2028\u001b";
    Bytes name =
        DerWriter.sequence(DerWriter.oid("2.5.4.3"), DerWriter.utf8(hostile + "😀".repeat(5000)));
    Bytes subject = DerWriter.sequence(DerWriter.setOf(0x31, List.of(name)));
    gate.decide(hostile, Edits.replace(Bytes.of(PLAIN), "0.1", subject).toArray());

    assertThat(log()).hasSize(1);
    JsonNode record = parse(log().get(0));
    assertThat(record.get("profile").asText()).isEqualTo(hostile);
    assertThat(record.get("decision").asText()).isEqualTo("not-verified");
    assertThat(record.get("subject").asText()).endsWith("😀...").hasSizeLessThan(4100);
  }

  @Test
  void concurrentEnrollmentsGetALineEachAndShareTheirFiles() throws Exception {
    List<Callable<Decision>> calls = new ArrayList<>();
    for (int i = 0; i < 48; i++) {
      String profile = "profile " + i;
      byte[] request = i % 3 == 0 ? PLAIN : GOOD.request();
      calls.add(() -> gate.decide(profile, request));
    }
    List<Decision> decisions = new ArrayList<>();
    ExecutorService pool = Executors.newFixedThreadPool(12);
    try {
      for (Future<Decision> decision : pool.invokeAll(calls)) {
        decisions.add(decision.get());
      }
    } finally {
      pool.shutdownNow();
    }

    assertThat(decisions).filteredOn(decision -> decision.receipt().isPresent()).hasSize(32);
    assertThat(log())
        .containsExactlyInAnyOrderElementsOf(decisions.stream().map(Decision::auditRecord).toList())
        .allSatisfy(GateFixture::parse);
    assertThat(archived()).hasSize(2);
  }

  @Test
  void aTornLineDoesNotSwallowTheNextAndTheLogCanBeRotated() throws IOException {
    write("log/audit.jsonl", "{\"version\":1,\"ti");
    String second = gate.decide("enforce", PLAIN).auditRecord();
    assertThat(log()).containsExactly("{\"version\":1,\"ti", second);

    Files.move(folder.resolve("log/audit.jsonl"), folder.resolve("log/audit.1"));
    String third = gate.decide("enforce", PLAIN).auditRecord();
    assertThat(log()).containsExactly(third);
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void allIsOwnerOnly() throws IOException {
    gate.decide("enforce", GOOD.request());
    Path request = archived().get(0);

    for (Path path :
        List.of(
            request,
            request.getParent(),
            folder.resolve("archive"),
            folder.resolve("log/audit.jsonl"))) {
      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(path)))
          .isEqualTo(Files.isDirectory(path) ? "rwx------" : "rw-------");
    }
  }

  @Test
  void theArchiveProvesACertificateYearsLater() throws IOException {
    Prover.Result online = TestCa.online(KeyType.RSA_2048, Vectors.TIME, 1);
    Decision decision = gate.decide("enforce", online.request());
    String certificate =
        TestCa.certificatePem(
            online.keyPair().getPublic(), decision.receipt().orElseThrow().encoded());
    String name = parse(decision.auditRecord()).get("request").asText();
    byte[] request = Files.readAllBytes(folder.resolve("archive").resolve(name));
    Verifier later =
        TestCa.auditor().withClock(Clock.offset(Vectors.CLOCK, Duration.ofDays(20 * 365)));

    assertVerdict(later.verify(request), Verdict.TICKET_NOT_CURRENT);
    assertVerdict(later.audit(request, certificate.getBytes(UTF_8)), Verdict.OK);
  }

  @ParameterizedTest
  @CsvSource({
    "log, audit log, enforce, cannot-record",
    "log, audit log, if-present, allowed",
    "log, audit log, audit, allowed",
    "archive, archive, enforce, cannot-record",
    "archive, archive, if-present, allowed",
    "archive, archive, audit, allowed"
  })
  void withoutEvidenceThereIsNoReceipt(String obstacle, String what, String mode, String code)
      throws IOException {
    write(obstacle, "a file");
    Decision decision = gate.decide(mode, GOOD.request());

    assertThat(decision.code()).isEqualTo(code);
    assertThat(decision.receipt()).isEmpty();
    assertThat(decision.reason())
        .contains(what + " cannot be written: a file lies where its folder should be")
        .doesNotContain(folder.toString());
    assertThat(parse(decision.auditRecord()).get("decision").asText()).isEqualTo(code);
    if (obstacle.equals("archive")) {
      assertThat(log()).containsExactly(decision.auditRecord());
      assertThat(parse(log().get(0)).get("request").isNull()).isTrue();
      assertThat(errors).singleElement().asString().contains("archive cannot be written");
    } else {
      assertThat(errors).singleElement().asString().endsWith(decision.auditRecord());
    }

    Files.delete(folder.resolve(obstacle));
    assertThat(gate.decide(mode, GOOD.request()).receipt()).isPresent();
  }

  @Test
  void aRefusalKeepsItsCodeWhenNothingCanBeWritten() throws IOException {
    write("archive", "a file");
    Files.createDirectories(folder.resolve("log/audit.jsonl"));

    assertThat(gate.decide("enforce", PLAIN).toString())
        .startsWith("not-verified")
        .contains("archive cannot be written", "audit log cannot be written");
  }

  @Test
  void aDamagedCopyIsNoEvidence() throws IOException {
    gate.decide("enforce", GOOD.request());
    Files.writeString(archived().get(0), "damaged");

    assertThat(gate.decide("enforce", GOOD.request()).toString())
        .contains("cannot-record", "damaged");
  }

  @Test
  void theFrozenConfigurationGivesTheFrozenRecordsAndArchive() throws IOException {
    for (String name : List.of("gate.conf", "blocklist.txt")) {
      Files.write(folder.resolve(name), Vectors.resource(SAMPLES + name));
    }
    Gate then = gate.withClock(Clock.fixed(ENROLLED, ZoneOffset.UTC));
    then.decide("TLS Server", TestCa.sample("request.csr"));
    then.decide("Legacy", Vectors.resource(SAMPLES + "blocked.csr"));
    then.decide("Unlisted", new byte[0]);

    List<String> frozen =
        new String(Vectors.resource(SAMPLES + "audit.jsonl"), UTF_8).lines().toList();
    assertThat(log()).hasSameSizeAs(frozen);
    for (int i = 0; i < frozen.size(); i++) {
      ObjectNode old = ((ObjectNode) parse(frozen.get(i))).remove(List.of("reason", "durationMs"));
      assertThat(parse(log().get(i)).properties()).containsAll(old.properties());
    }
    String name = "archive/" + parse(frozen.get(0)).get("request").asText();
    byte[] request = Vectors.resource(SAMPLES + name);
    assertThat(folder.resolve(name)).hasBinaryContent(request);
    assertVerdict(
        TestCa.verifier()
            .withIssuers(TestCa.sample("ca.pem"))
            .audit(request, TestCa.sample("certificate.pem")),
        Verdict.OK);
  }
}
