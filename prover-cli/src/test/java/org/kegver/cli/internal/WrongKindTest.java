package org.kegver.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.kegver.TestCa;

/** Wherever a file is read, each wrong kind is named. */
class WrongKindTest extends CommandFixture {
  private static final Map<String, String> KINDS =
      Map.of(
          "request.csr", "a certificate request",
          "certificate.pem", "a certificate",
          "ticket-key.pem", "a private key",
          "params.pem", "a set of KEGVER parameters",
          "ticket-request.pem", "a KEGVER ticket request",
          "ticket.pem", "a KEGVER ticket",
          "trapdoor.pem", "a KEGVER trapdoor",
          "state.pem", "the saved state of an unfinished key");

  @BeforeEach
  void collectEveryKind() throws IOException {
    samples(KINDS.keySet().toArray(String[]::new));
  }

  @ParameterizedTest
  @CsvSource({
    "params.pem, verify request.csr --params",
    "params.pem, inspect request.csr --params",
    "params.pem, request --key-out k --out r --params",
    "params.pem, ticket ask --state s --out a --params",
    "params.pem, ticket issue --out t ticket-request.pem --params",
    "certificate.pem, verify --params params.pem request.csr --cert",
    "certificate.pem, verify --params params.pem request.csr --cert certificate.pem --ca-cert",
    "ticket-request.pem, ticket issue --params params.pem --out t",
    "ticket-key.pem, ticket issue --params params.pem --out t ticket-request.pem --ticket-key",
    "ticket.pem, request --params params.pem --key-out k --out r --state state.pem --ticket",
    "state.pem, request --params params.pem --key-out k --out r --ticket ticket.pem --state"
  })
  void inPlaceOfTheUsersOwnFile(String right, String line) throws IOException {
    for (String wrong : others(right)) {
      kegver(line, wrong)
          .assertRefused(wrong + ": this is " + KINDS.get(wrong) + ", not " + KINDS.get(right));
      assertThat(file(wrong)).hasBinaryContent(TestCa.sample(wrong));
    }
    assertThat(files()).hasSameSizeAs(KINDS.keySet());
  }

  @Test
  void inPlaceOfARequestItIsAVerdict() {
    for (String wrong : others("request.csr")) {
      assertThat(kegver(VERIFY, wrong).assertStatus(1).prose())
          .contains("malformed-request", "This is " + KINDS.get(wrong) + ",");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "verify, ledger.jsonl, export",
    "inspect, ledger.jsonl, export",
    "verify, checkpoints.jsonl, checkpoints",
    "inspect, checkpoints.jsonl, checkpoints"
  })
  void aLedgersFileIsSentToItsOwnCommand(String command, String name, String kind)
      throws IOException {
    write(name, Files.readAllBytes(Path.of("../tests/src/test/resources/ledger/v1", name)));

    kegver(command, name).assertRefused(name, kind, "`kegver ledger verify");
  }

  @ParameterizedTest
  @CsvSource({"checkpoints.jsonl, --checkpoints`", "evidence.zip, `kegver verify`"})
  void ledgerVerifyNamesThePlaceOfTheOthers(String name, String place) throws IOException {
    write(name, Files.readAllBytes(Path.of("../tests/src/test/resources/ledger/v1", name)));

    kegver("ledger verify", name).assertRefused(name, place);
  }

  @Test
  void anUnpackedEvidenceArchiveIsNamed() throws IOException {
    try (ZipFile zip = new ZipFile("../tests/src/test/resources/ledger/v1/evidence.zip")) {
      for (ZipEntry entry : Collections.list(zip.entries())) {
        write("evidence-6/" + entry.getName(), zip.getInputStream(entry).readAllBytes());
      }
    }

    kegver("verify evidence-6").assertRefused("evidence-6: this is an unpacked evidence archive");
    kegver(VERIFY, "evidence-6").assertRefused("give its zip file");
  }

  private static List<String> others(String right) {
    return KINDS.keySet().stream().filter(name -> !name.equals(right)).sorted().toList();
  }

  @ParameterizedTest
  @CsvSource({
    "ledger.jsonl, `kegver ledger verify`",
    "checkpoints.jsonl, `kegver ledger verify --checkpoints`",
    "evidence.zip, `kegver verify`"
  })
  void anAuditNamesThatCommandOnce(String name, String command) throws IOException {
    write("archive/request.csr", bytes("request.csr"));
    write(name, Files.readAllBytes(Path.of("../tests/src/test/resources/ledger/v1", name)));

    Run run = kegver("audit --params params.pem --archive archive --json", name).assertStatus(2);

    assertThat(run.field("reason")).contains(command);
    kegver("audit --params params.pem certificate.pem --archive", name)
        .assertRefused("kegver ledger pack");
  }
}
