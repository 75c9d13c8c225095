package org.kegver.web.internal.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.kegver.InputException;
import org.kegver.evidence.sibling.ledger.Checkpoint;
import org.kegver.web.TestService;
import org.kegver.web.internal.RandomSecrets;
import org.kegver.web.internal.data.DataFolder;
import org.kegver.web.internal.data.StorageKey;
import org.springframework.jdbc.core.simple.JdbcClient;

/** The check at the start, against files of checkpoints that are not the service's own. */
class RestoreCheckTest {
  private final TestService service = TestService.shared();

  @TempDir Path folder;

  @Test
  void aDatabaseThatDiffersIsRefused() throws Exception {
    String other = Ledgers.signWithKeyOf(service, 1, RandomSecrets.random(32)).json().toString();
    assertThatThrownBy(() -> check(other))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("differs at row 1");
  }

  @Test
  void aLineThatACrashCutShortIsPassedOver() throws IOException {
    Checkpoint signed = service.bean(Checkpoints.class).sign().orElseThrow();
    String line = signed.json().toString();
    assertThat(check(line.substring(0, 40) + "\r\n" + line + "\n{").newest()).contains(signed);
  }

  @Test
  void aFileThatIsNotOneOfCheckpointsIsNamed() {
    String line = service.bean(Checkpoints.class).sign().orElseThrow().json().toString();
    assertThatThrownBy(() -> check(line + "\nhello")).hasMessageContaining("kept.jsonl: line 2");
    assertThatThrownBy(() -> check(line.replace("\"seq\":", "\"seq\":9")))
        .hasMessageContaining("signature");
  }

  private RestoreCheck check(String content) throws IOException {
    Files.writeString(folder.resolve("kept.jsonl"), content);
    return new RestoreCheck(
        service.bean(JdbcClient.class),
        new DataFolder(folder),
        new LedgerSettings(Duration.ZERO, "kept.jsonl", Duration.ofDays(1), ""),
        service.bean(StorageKey.class),
        service.clock());
  }
}
