package org.kegver.web.internal.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.kegver.web.TestPostgres;
import org.springframework.dao.DataAccessException;

@Tag("slow")
class GroupCommitOnPostgresTest extends GroupCommitRules {
  private static TestPostgres postgres;
  private static BareLedger database;

  @BeforeAll
  static void create(@TempDir Path folder) {
    postgres = TestPostgres.start();
    database = new BareLedger(folder, postgres.newDatabase());
  }

  @AfterAll
  static void close() throws IOException {
    if (postgres != null) {
      database.close();
      postgres.close();
    }
  }

  @Override
  BareLedger database() {
    return database;
  }

  @Test
  void anotherInstanceWritesOnlyAfterTheWholeGroup() {
    Ledger other = database.open();
    List<CompletableFuture<Long>> outside = new ArrayList<>();
    Function<Ledger.Writer, Long> overtaken =
        writer -> {
          outside.add(async(() -> other.write(mark())));
          while (database
              .jdbc()
              .queryForList("select 1 from pg_locks where not granted")
              .isEmpty()) {
            LockSupport.parkNanos(1_000_000);
          }
          throw new IllegalStateException("undoing this write must not release the lock");
        };

    List<CompletableFuture<Long>> group = together(List.of(mark(), overtaken, mark()));

    assertThat(group.get(0).join()).isEqualTo(start + 1);
    assertThat(group.get(2).join()).isEqualTo(start + 2);
    assertThat(outside.get(0).join()).isEqualTo(start + 3);
    assertSound();
  }

  @Test
  void aWriteThatHidesItsErrorFailsAlone() {
    Function<Ledger.Writer, Long> hiding =
        writer -> {
          try {
            return database.jdbc().queryForObject("select 1 / 0", Long.class);
          } catch (DataAccessException hidden) {
            return 0L;
          }
        };

    List<CompletableFuture<Long>> group = together(List.of(mark(), hiding));

    assertThat(group.get(0).join()).isEqualTo(start + 1);
    assertFails(group.get(1), DataAccessException.class);
    assertThat(ledger.head().seq()).isEqualTo(start + 1);
  }
}
