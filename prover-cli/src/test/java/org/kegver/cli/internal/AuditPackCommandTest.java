package org.kegver.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.kegver.KeyType;
import org.kegver.TestCa;
import org.kegver.Vectors;
import org.kegver.evidence.sibling.ledger.Checkpoint;
import org.kegver.sibling.base.Bytes;

/** Audits the frozen pack. */
class AuditPackCommandTest extends CommandFixture {
  private static final String AUDIT =
      "audit --pack pack.zip --ledger-key ledger.pem --ca-cert ca.pem ";

  @BeforeEach
  void copySample() throws IOException {
    for (String name :
        List.of("pack.zip", "ledger.pem", "ca.pem", "certificates.pem", "kept.jsonl")) {
      write(name, Vectors.resource("/samples/pack-v1/" + name));
    }
  }

  @Test
  void itPassesAndWritesAReport() throws IOException {
    assertThat(
            kegver(
                    AUDIT
                        + "--params . --checkpoints kept.jsonl --report report.html certificates.pem")
                .assertStatus(0)
                .out())
        .startsWith(
            "The audit of 2026-01-01 to 2026-12-31 passed: 2 requests verified again, 1 certificate compared")
        .doesNotContain("--params");
    assertThat(Files.readString(file("report.html"))).contains("100.0%").doesNotContain("pump-1");
    assertThat(kegver(AUDIT).assertStatus(0).out()).contains("NOT COMPARED");
  }

  @Test
  void aStrangeCertificateAnUnreadableExportOrOtherParametersFailIt() throws Exception {
    write("strange.pem", TestCa.certificatePem(TestCa.offline(KeyType.EC_P256)));
    write("other.pem", renamedParameters("another").pem());

    assertThat(
            kegver(AUDIT + "--json --params other.pem strange.pem absent.pem")
                .assertStatus(1)
                .out())
        .contains(
            "\"rejected\"", "not-in-ledger", "not-in-export", "unreadable", "unknown-parameters");
  }

  @Test
  void wrongFilesAndOptionsAreRefused() throws IOException {
    kegver("audit --pack pack.zip --ca-cert ca.pem").assertRefused("--ledger-key");
    kegver(AUDIT + "--require-ticket").assertRefused("not for it");
    kegver("audit --archive . --report report.html ca.pem").assertRefused("only for --pack");
    write("ledger.pem", Checkpoint.keyPem(Bytes.utf8("another key").sha256()));
    kegver(AUDIT).assertRefused("another key");
    write("pack.zip", Arrays.copyOf(bytes("pack.zip"), 5000));
    kegver(AUDIT).assertRefused("pack.zip", "cut short");
  }
}
