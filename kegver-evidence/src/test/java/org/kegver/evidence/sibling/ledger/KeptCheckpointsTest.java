package org.kegver.evidence.sibling.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.kegver.sibling.base.FormatException;

/** Rows 40 and 52 were signed before the restore, and row 47 after it. */
class KeptCheckpointsTest {
  private static final Instant RESTORED = Instant.parse("2026-06-01T00:00:00Z");

  private final KeptCheckpoints kept = new KeptCheckpoints();

  @BeforeEach
  void keep() throws FormatException {
    for (long seq : new long[] {38, 40, 47, 52}) {
      Instant time = RESTORED.plusSeconds(seq == 47 ? 1 : -1);
      kept.add(Checkpoint.sign(seq, LedgerEntry.GENESIS, time, WrittenLedger.SECRET));
    }
  }

  @Test
  void aRestoreJustAfterTheFaultNamesTheLostCheckpoints() {
    contradict(40);
    assertThat(kept.awaitsRestore()).isTrue();
    restore(41);
    assertThat(kept.advice()).contains("Row 41", "beyond row 38", "(seq 40, 52)");
  }

  @Test
  void aRestoreExplainsACutTail() {
    restore(39);
    assertThat(kept.advice()).isEmpty();
    kept.cutAfter(50);
    assertThat(kept.advice()).contains("Row 39");
  }

  @Test
  void aRestoreExplainsNoCheckpointOfItsBackupOrOfALaterTime() {
    restore(39);
    contradict(38);
    assertThat(kept.advice()).isEmpty();
    contradict(47);
    assertThat(kept.advice()).isEmpty();
  }

  @Test
  void aRestoreFarFromItsLastRowExplainsNothing() {
    contradict(40);
    restore(500);
    assertThat(kept.awaitsRestore()).isFalse();
    assertThat(kept.advice()).isEmpty();
  }

  private void contradict(long seq) {
    assertThat(kept.agree(seq, WrittenLedger.SECRET)).isFalse();
  }

  private void restore(long seq) {
    kept.note(
        LedgerEntry.of(
            seq, RESTORED, new LedgerAction.AcceptRestore("(restore)", 38, Optional.empty())));
  }
}
