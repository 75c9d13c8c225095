package org.kegver.cli.internal.shell;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class StepLogTest {
  private Instant now = Instant.EPOCH;

  @Test
  void aStepGetsOneLineAndAnotherAfterHalfAMinute() {
    List<String> lines = new ArrayList<>();
    StepLog log = new StepLog(lines::add, () -> now);

    log.accept("Tried 0 candidates");
    now = now.plusSeconds(29);
    log.accept("Tried 1,000 candidates");
    now = now.plusSeconds(1);
    log.accept("Tried 2,000 candidates");
    log.accept("Tried 3,000 candidates");
    log.accept("Signing");

    assertThat(lines).containsExactly("Tried 0 candidates", "Tried 2,000 candidates", "Signing");
  }
}
