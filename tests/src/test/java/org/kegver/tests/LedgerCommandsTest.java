package org.kegver.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.kegver.tests.Programs.words;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.kegver.KeyType;
import org.kegver.Prover;
import org.kegver.TestCa;
import org.kegver.ca.Gate;

/** The ledger's commands against a real service. */
@Tag("slow")
class LedgerCommandsTest {
  @TempDir Path folder;

  @Test
  void importsExportsVerifiesAndBacksUp() throws Exception {
    Programs programs = Programs.in(folder);
    recordWithAPlugin();
    try (Server server = Server.start(folder.resolve("data"))) {
      String[] importing =
          server.asAdmin(
              words(
                  "ledger import --params params.pem --archive archive --certificates issued.pem audit.jsonl"));
      assertThat(programs.kegver(importing).assertStatus(0).out())
          .contains("records: 60 added; certificates: 1 added");

      Files.writeString(
          folder.resolve("audit.jsonl"),
          "{\"version\":1,\"ti\nnot\nJSON",
          StandardOpenOption.APPEND);
      assertThat(programs.kegver(importing).assertStatus(2).out())
          .containsOnlyOnce("skipped: ")
          .contains(
              "audit.jsonl, line 61",
              "for 2 more, up to audit.jsonl, line 63",
              "0 added, 60 known, 3 skipped");

      assertThat(programs.kegver(server.asAdmin("ledger", "verify")).assertStatus(0).out())
          .startsWith("ok, but only against itself")
          .contains("60 requests verified again");
      programs.kegver(server.asAdmin(words("ledger export --out ledger.jsonl"))).assertStatus(0);
      String backup = programs.kegver(server.asAdmin("ledger", "backup")).assertStatus(0).out();
      assertThat(Path.of(backup.strip()).resolve("ledger.mv.db")).exists();
    }
    // The backup added a row, so the export is now older than the kept checkpoints.
    String verify =
        "ledger verify --json --ledger-key data/ledger.pem --checkpoints data/checkpoints.jsonl ledger.jsonl";
    assertThat(programs.kegver(words(verify)).assertStatus(1).out())
        .contains("\"fault\":\"tail-cut\"");
  }

  /** More records than one batch takes, and more bytes than one body. */
  private void recordWithAPlugin() throws IOException {
    Files.writeString(folder.resolve("params.pem"), TestCa.paramsPem());
    Path config =
        Files.writeString(
            folder.resolve("kegver.conf"),
            "parameters = params.pem\naudit-log = audit.jsonl\narchive = archive\nrequire-ticket = false\n");
    String[] names =
        IntStream.range(0, 300)
            .mapToObj(i -> "a".repeat(50) + i + ".example.org")
            .toArray(String[]::new);
    Prover.Result made = TestCa.prover(KeyType.EC_P256).withNames(names).proveOffline();
    Instant time = TestCa.parameters().notBefore();
    Gate gate = Gate.of(config);
    for (int i = 0; i < 60; i++) {
      byte[] receipt =
          gate.withClock(Clock.fixed(time.plusSeconds(i), ZoneOffset.UTC))
              .decide(null, made.request())
              .receipt()
              .orElseThrow()
              .encoded();
      Files.writeString(
          folder.resolve("issued.pem"), TestCa.certificatePem(made.keyPair().getPublic(), receipt));
    }
  }
}
