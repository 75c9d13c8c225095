package org.kegver.web.internal.ledger;

import java.sql.Connection;
import java.sql.SQLException;
import org.h2.engine.SessionLocal;
import org.h2.jdbc.JdbcConnection;
import org.h2.mvstore.MVStore;
import org.h2.mvstore.MVStoreException;
import org.kegver.InputException;

/** H2 commits to memory, and would write half a second later without waiting for the disk. */
final class H2Files {
  private H2Files() {}

  /**
   * Puts everything committed so far on the disk. CHECKPOINT SYNC alone does not: if H2's
   * background writer has just taken the changes, it finds none, and returns while they are still
   * in a queue.
   */
  static boolean force(Connection connection) throws SQLException {
    if (!(connection.unwrap(JdbcConnection.class).getSession() instanceof SessionLocal session)) {
      throw new InputException("H2 is supported only as a file; for a server, use PostgreSQL");
    }
    try {
      MVStore store = session.getDatabase().getStore().getMvStore();
      store.commit();
      if (store.isPersistent()) {
        // This waits until those queues are empty.
        store.executeFilestoreOperation(() -> {});
        store.sync();
      }
      return true;
    } catch (MVStoreException e) {
      throw new SQLException("the ledger's file cannot be written", "58030", e);
    }
  }
}
