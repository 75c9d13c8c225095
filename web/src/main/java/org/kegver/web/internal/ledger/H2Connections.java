package org.kegver.web.internal.ledger;

import com.zaxxer.hikari.HikariDataSource;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import org.h2.engine.Database;
import org.jspecify.annotations.Nullable;
import org.kegver.InputException;
import org.kegver.sibling.io.FileErrors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.stereotype.Component;

/**
 * Opens the pool's connections to H2. When a write fails, H2 closes its file as if it had crashed.
 * The next connection opens it again, and would lose commits unless {@link H2Files#recover} ran
 * first.
 */
public final class H2Connections extends DriverManagerDataSource {
  private static final Logger LOG = LoggerFactory.getLogger(H2Connections.class);

  private final String url;
  private volatile int loginTimeout;
  private @Nullable Database database;

  private H2Connections(HikariDataSource pool) {
    this.url = pool.getJdbcUrl();
    setUrl(url);
    setUsername(pool.getUsername());
    setPassword(pool.getPassword());
    try {
      H2Files.restrict(url);
    } catch (IOException e) {
      LOG.atWarn()
          .addKeyValue("reason", FileErrors.cause(e))
          .log("the ledger's file cannot be kept to its owner");
    }
  }

  /** The pool sets this, and waits this long at its close for a connection that is being made. */
  @Override
  public void setLoginTimeout(int seconds) {
    loginTimeout = seconds;
  }

  @Override
  public int getLoginTimeout() {
    return loginTimeout;
  }

  @Override
  protected synchronized Connection getConnectionFromDriver(
      @Nullable String username, @Nullable String password) throws SQLException {
    if (database != null && database.getStore().getMvStore().isClosed()) {
      recover(database);
    }
    Connection connection = super.getConnectionFromDriver(username, password);
    database = H2Files.database(connection);
    return connection;
  }

  /** Recovers the closed file. If this fails, the pool retries by itself. */
  private void recover(Database closed) throws SQLException {
    closed.shutdownImmediately();
    try {
      H2Files.recover(url);
    } catch (InputException e) {
      throw new SQLException(e.getMessage(), e);
    }
    LOG.warn("H2 had closed the ledger's file, which is opened again");
  }

  /** Runs before the pool has made its first connection. */
  @Component
  public static final class Installer implements BeanPostProcessor {
    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
      if (bean instanceof HikariDataSource pool && pool.getJdbcUrl().startsWith("jdbc:h2:")) {
        pool.setDataSource(new H2Connections(pool));
      }
      return bean;
    }
  }
}
