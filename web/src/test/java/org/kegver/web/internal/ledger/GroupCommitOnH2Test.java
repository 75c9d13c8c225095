package org.kegver.web.internal.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.h2.store.fs.FilePath;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.kegver.web.internal.ledger.FailingFiles.Fault;
import org.springframework.dao.DataAccessException;

class GroupCommitOnH2Test extends GroupCommitRules {
  private static BareLedger database;

  @BeforeAll
  static void create(@TempDir Path folder) {
    FilePath.register(new FailingFiles());
    database = onFailingFiles(folder);
  }

  @AfterAll
  static void close() {
    database.close();
  }

  @Override
  BareLedger database() {
    return database;
  }

  @Test
  void oneSyncServesTheGroupAndNobodyIsAnsweredBeforeIt() {
    AtomicInteger syncs = new AtomicInteger();
    ledger.afterEachWrite(rows -> assertThat(syncs).hasValue(1));
    FailingFiles.afterSync = syncs::incrementAndGet;
    try {
      together(List.of(mark(), mark(), mark())).forEach(CompletableFuture::join);
    } finally {
      FailingFiles.afterSync = () -> {};
    }
    assertThat(syncs).hasValue(1);
  }

  @Test
  void aFailedSyncFailsEveryWrite(@TempDir Path folder) {
    Ledger sound = ledger;
    try (BareLedger doomed = onFailingFiles(folder)) {
      ledger = doomed.open();
      FailingFiles.fault = Fault.SYNC;
      together(List.of(mark(), mark(), mark()))
          .forEach(write -> assertFails(write, DataAccessException.class));
    } finally {
      FailingFiles.fault = Fault.NONE;
      ledger = sound;
    }
  }

  private static BareLedger onFailingFiles(Path folder) {
    return new BareLedger(
        folder, "jdbc:h2:file:failing:" + folder.resolve("ledger") + ";TRACE_LEVEL_FILE=0");
  }
}
