package org.kegver.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.kegver.tests.Programs.words;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.kegver.TestCa;

/** An export and an archive that a service once wrote, which every later release must read. */
@Tag("slow")
class LedgerSamplesTest {
  private static final String ANCHORED =
      "ledger verify --ledger-key ledger.pem --checkpoints checkpoints.jsonl ";

  @TempDir Path folder;
  private Programs programs;

  @BeforeEach
  void copySamples() throws IOException {
    programs = Programs.in(folder);
    Files.writeString(folder.resolve("params.pem"), TestCa.paramsPem());
    for (String name :
        List.of("ledger.jsonl", "checkpoints.jsonl", "ledger.pem", "ca.pem", "evidence.zip")) {
      Files.copy(
          Build.ROOT.resolve("tests/src/test/resources/ledger/v1/" + name), folder.resolve(name));
    }
  }

  @Test
  void anArchiveNeedsNoOptionAndSaysWhatItTrusts() {
    assertThat(programs.kegver("verify", "evidence.zip").assertStatus(0).out())
        .startsWith("evidence.zip: ok (online); evidence of enrollment")
        .contains("partly on trust", "--ledger-key", "--params", "--ca-cert");
    assertThat(
            programs
                .kegver(
                    words(
                        "verify --json --ledger-key ledger.pem --params params.pem --ca-cert ca.pem evidence.zip"))
                .assertStatus(0)
                .out())
        .contains("\"verdict\":\"ok\"", "\"renewal\":true", "\"onTrust\":[]");
    assertThat(programs.kegver("inspect", "evidence.zip").assertStatus(0).out())
        .contains("This is an evidence archive", "first-request.pem");
  }

  @Test
  void aBrokenArchiveIsRejectedAndNoOptionIsIgnored() throws IOException {
    Files.write(
        folder.resolve("cut.zip"),
        Arrays.copyOf(Files.readAllBytes(folder.resolve("evidence.zip")), 5000));
    assertThat(
            programs
                .kegver(words("verify --json cut.zip evidence.zip"))
                .assertStatus(1)
                .column("evidence"))
        .containsExactly("rejected", "intact");
    assertThat(programs.kegver(words("verify --at 2030-01-01 evidence.zip")).assertStatus(2).err())
        .contains("--at");
    assertThat(
            programs
                .kegver(words("verify --params params.pem --ledger-key ledger.pem ca.pem"))
                .assertStatus(2)
                .err())
        .contains("only for an evidence archive");
  }

  @Test
  void anExportVerifiesHoweverItWasSavedAndNamesAChangedRow() throws IOException {
    String export = Files.readString(folder.resolve("ledger.jsonl"));
    assertThat(programs.kegver(words(ANCHORED + "ledger.jsonl")).assertStatus(0).out())
        .startsWith("ok: 9 rows, 2 requests verified again");
    byte[] fromPowerShell = export.replace("\n", "\r\n").getBytes(StandardCharsets.UTF_16);
    assertThat(
            programs
                .withInput(fromPowerShell)
                .kegver(words(ANCHORED + "--chain-only -"))
                .assertStatus(0)
                .out())
        .containsIgnoringWhitespaces("no transcript was verified again");

    Files.writeString(folder.resolve("changed.jsonl"), export.replaceFirst("allowed", "refused"));
    assertThat(programs.kegver(words(ANCHORED + "changed.jsonl")).assertStatus(1).out())
        .startsWith("changed: row 6");
    assertThat(programs.kegver(words("ledger verify ledger.pem")).assertStatus(2).err())
        .contains("not an export");
  }
}
