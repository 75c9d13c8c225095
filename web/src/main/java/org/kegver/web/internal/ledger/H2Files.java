package org.kegver.web.internal.ledger;

import java.net.URL;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.h2.engine.SessionLocal;
import org.h2.jdbc.JdbcConnection;
import org.h2.mvstore.DataUtils;
import org.h2.mvstore.MVStore;
import org.h2.mvstore.MVStoreException;
import org.h2.store.fs.FileUtils;
import org.kegver.InputException;
import org.springframework.dao.DataAccessResourceFailureException;
import org.springframework.jdbc.core.ConnectionCallback;
import org.springframework.jdbc.core.JdbcTemplate;

/**
 * What H2 needs so that a commit survives a kill, whole. CHECKPOINT SYNC is not enough: with it, H2
 * 2.5 loses commits and tears transactions. Run CrashTrial before changing this or H2's version.
 */
public final class H2Files {
  private static final Pattern URL = Pattern.compile("jdbc:h2:(?:file:)?([^;]+)(?:;.*)?");
  private static final int WRITES_BETWEEN_COMPACTIONS = 64;
  private static final int TARGET_FILL_PERCENT = 50;
  private static final int COMPACTION_BYTES = 2 << 20;

  private final JdbcTemplate jdbc;
  private long writes;

  H2Files(JdbcTemplate jdbc) {
    this.jdbc = jdbc;
  }

  /**
   * Must run before the database is opened. After a crash, H2 follows a chain of hints to its last
   * write; once it reuses space, that chain can end early, and later commits vanish without a word.
   * Its recovery mode reads the whole file instead, and closing then records what it found.
   */
  public static void recover(String url) {
    Matcher path = URL.matcher(url);
    if (!path.matches()) {
      return;
    }
    String file = path.group(1) + ".mv.db";
    if (!FileUtils.exists(file) || FileUtils.size(file) == 0) {
      return;
    }
    try {
      try (MVStore look = new MVStore.Builder().fileName(file).readOnly().open()) {
        if (look.getStoreHeader().containsKey("clean")) {
          return;
        }
      }
      new MVStore.Builder().fileName(file).recoveryMode().autoCommitDisabled().open().close();
    } catch (MVStoreException e) {
      // A lock is reported when the database is opened.
      if (e.getErrorCode() != DataUtils.ERROR_FILE_LOCKED) {
        throw new InputException(
            file
                + " cannot be opened (H2's error "
                + e.getErrorCode()
                + "); check its permissions, or restore it from a backup");
      }
    }
  }

  /**
   * Runs a transaction while no other thread can write the file. H2 saves its tables one after
   * another, so a save during a commit would hold a part of it. The caller has the ledger's turn.
   */
  <T> T alone(Supplier<T> transaction) {
    // H2 closes the database if the operation throws, so a task carries the outcome past it.
    FutureTask<T> task = new FutureTask<>(transaction::get);
    withStore(
        store -> {
          // This stops the background writer, and with it the compaction that it would do.
          store.setAutoCommitDelay(0);
          if (++writes % WRITES_BETWEEN_COMPACTIONS == 0) {
            store.compact(TARGET_FILL_PERCENT, COMPACTION_BYTES);
          }
          store.executeFilestoreOperation(task);
        });
    try {
      return task.get();
    } catch (ExecutionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
    } catch (InterruptedException e) {
      throw new IllegalStateException("the task has ended, so nothing waited", e);
    }
  }

  /** Puts everything committed so far on the disk. */
  void force() {
    withStore(
        store -> {
          store.commit();
          store.sync();
        });
  }

  private void withStore(Consumer<MVStore> work) {
    ConnectionCallback<MVStore> find = H2Files::store;
    try {
      work.accept(Objects.requireNonNull(jdbc.execute(find)));
    } catch (MVStoreException e) {
      throw new DataAccessResourceFailureException("the ledger's file cannot be written", e);
    }
  }

  private static MVStore store(Connection connection) throws SQLException {
    if (connection.unwrap(JdbcConnection.class).getSession() instanceof SessionLocal session
        && session.getDatabase().isPersistent()) {
      return session.getDatabase().getStore().getMvStore();
    }
    throw new InputException("H2 is supported only as a file; for a server, use PostgreSQL");
  }
}
