package org.kegver.web.internal.ledger;

import com.zaxxer.hikari.HikariDataSource;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.h2.engine.Database;
import org.h2.engine.SessionLocal;
import org.h2.jdbc.JdbcConnection;
import org.h2.message.DbException;
import org.h2.mvstore.DataUtils;
import org.h2.mvstore.MVStore;
import org.h2.mvstore.MVStoreException;
import org.h2.store.fs.FileUtils;
import org.kegver.InputException;
import org.kegver.sibling.io.DurableFiles;
import org.kegver.sibling.io.OwnerOnly;
import org.springframework.dao.DataAccessResourceFailureException;
import org.springframework.jdbc.core.ConnectionCallback;
import org.springframework.jdbc.core.JdbcTemplate;

/**
 * The workarounds that make an H2 commit survive a kill intact. CHECKPOINT SYNC is not enough: H2
 * 2.5 still loses commits and tears transactions. Run CrashTrial before changing this or H2.
 */
public final class H2Files {
  private static final Pattern URL = Pattern.compile("jdbc:h2:(?:file:)?([^;]+)(?:;.*)?");
  private static final int WRITES_BETWEEN_COMPACTIONS = 64;
  private static final int TARGET_FILL_PERCENT = 50;
  private static final int COMPACTION_BYTES = 2 << 20;

  /** Several times what the largest write and a compaction take together. */
  private static final long RESERVE_BYTES = 16 << 20;

  private final JdbcTemplate jdbc;
  private final Path file;
  private final Optional<Object> identity;
  private volatile boolean overwritten;
  private long writes;

  H2Files(JdbcTemplate jdbc) {
    this.jdbc = jdbc;
    this.file = Path.of(FileUtils.unwrap(database().getDatabasePath()) + ".mv.db");
    this.identity = identity();
  }

  /**
   * Must run before the database is opened. After a crash, H2 follows a chain of hints to its last
   * write; once it reuses space, that chain can end early, and later commits vanish silently. Its
   * recovery mode reads the whole file instead, and closing then records what it found.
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
      // A locked file is reported later, when the database is opened.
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
   * Keeps the database's file to its owner, where H2 would follow the umask. A new file is made
   * here, so that nobody can open it before its mode is set.
   */
  static void restrict(String url) throws IOException {
    Matcher path = URL.matcher(url);
    if (!path.matches() || path.group(1).matches("(mem|tcp|ssl):.*")) {
      return;
    }
    Path file = Path.of(FileUtils.toRealPath(FileUtils.unwrap(path.group(1) + ".mv.db")));
    if (!Files.exists(file)) {
      Files.createDirectories(DurableFiles.folderOf(file));
      OwnerOnly.createFile(file);
    } else if (OwnerOnly.hasPosixModes(file) && !OwnerOnly.hasPrivateMode(file)) {
      Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
    }
  }

  /**
   * Runs a transaction while no other thread can write the file. H2 saves its tables one after
   * another, so a save during a commit would hold a part of it. The caller holds the ledger's lock.
   */
  void alone(MVStore open, Runnable transaction) {
    // H2 closes the database if the operation throws, so a FutureTask catches the exception.
    FutureTask<Boolean> task = new FutureTask<>(transaction, true);
    withStore(
        open,
        store -> {
          // This stops the background writer, and with it the compaction that it would do.
          store.setAutoCommitDelay(0);
          store.executeFilestoreOperation(() -> compareLength(store));
          if (++writes % WRITES_BETWEEN_COMPACTIONS == 0) {
            store.compact(TARGET_FILL_PERCENT, COMPACTION_BYTES);
          }
          store.executeFilestoreOperation(task);
        });
    try {
      task.get();
    } catch (ExecutionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
    } catch (InterruptedException e) {
      throw new IllegalStateException("the task has ended, so nothing waited", e);
    }
  }

  /**
   * Syncs all commits so far to the disk. A writer passes the store that it wrote to, since a store
   * that was opened later may lack its commit.
   */
  void force(MVStore open) {
    withStore(
        open,
        store -> {
          store.commit();
          store.sync();
        });
  }

  /** The open store. If H2 has closed it, this throws and makes the pool reopen it. */
  MVStore store() {
    MVStore store = database().getStore().getMvStore();
    withStore(store, open -> {});
    return store;
  }

  /** Writes stop before the disk is full, so that H2 stays open for readers, such as the CRL. */
  boolean hasRoom() {
    File disk = file.toFile();
    // A file system that does not tell its size says zero.
    return disk.getTotalSpace() == 0 || disk.getUsableSpace() >= RESERVE_BYTES;
  }

  /** Reports a deleted, replaced or overwritten file, which H2 would go on writing to. */
  Optional<String> loss() {
    return overwritten || !identity().equals(identity)
        ? Optional.of(file + " was replaced or deleted")
        : Optional.empty();
  }

  static Database database(Connection connection) throws SQLException {
    if (connection.unwrap(JdbcConnection.class).getSession() instanceof SessionLocal session
        && session.getDatabase().isPersistent()) {
      return session.getDatabase();
    }
    throw new InputException("H2 is supported only as a file; for a server, use PostgreSQL");
  }

  private Database database() {
    ConnectionCallback<Database> find = H2Files::database;
    return Objects.requireNonNull(jdbc.execute(find));
  }

  private void compareLength(MVStore store) {
    long length = file.toFile().length();
    // Zero also stands for an error, and H2's file always has a header.
    if (length > 0 && length < store.getFileStore().size()) {
      overwritten = true;
    }
  }

  private Optional<Object> identity() {
    try {
      return Optional.ofNullable(Files.readAttributes(file, BasicFileAttributes.class).fileKey());
    } catch (NoSuchFileException deleted) {
      return Optional.empty();
    } catch (IOException e) {
      throw new DataAccessResourceFailureException("the ledger's file cannot be read", e);
    }
  }

  private void withStore(MVStore store, Consumer<MVStore> work) {
    try {
      if (store.isClosed()) {
        throw new DataAccessResourceFailureException("H2 has closed the ledger's file");
      }
      work.accept(store);
    } catch (MVStoreException | DbException e) {
      // After a failed sync, only reading the file again can tell what it holds.
      store.closeImmediately();
      throw new DataAccessResourceFailureException("the ledger's file cannot be written", e);
    } finally {
      // The connections to a closed store still pass for valid, so the pool would keep them.
      if (store.isClosed() && jdbc.getDataSource() instanceof HikariDataSource pool) {
        pool.getHikariPoolMXBean().softEvictConnections();
      }
    }
  }
}
