package org.kegver.web.internal.ledger;

import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.ArgumentPreparedStatementSetter;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.PreparedStatementCallback;
import org.springframework.jdbc.core.RowMapper;
import org.springframework.jdbc.core.RowMapperResultSetExtractor;
import org.springframework.jdbc.core.simple.JdbcClient;

/**
 * Runs statements in order, in few round trips, since every writer waits for each trip that is made
 * under the ledger's lock. On PostgreSQL a change is held back until the next statement whose
 * answer is needed, and the driver sends them together. H2 runs each at once.
 */
public final class Statements {
  /** Keeps a batch far below the driver's limit of 65,535 parameters. */
  private static final int MAX_HELD = 64;

  private final JdbcTemplate jdbc;
  private final JdbcClient db;
  private final boolean embedded;
  private final List<String> held = new ArrayList<>();
  private final List<@Nullable Object> heldValues = new ArrayList<>();

  Statements(JdbcTemplate jdbc, JdbcClient db, boolean embedded) {
    this.jdbc = jdbc;
    this.db = db;
    this.embedded = embedded;
  }

  /** Makes a change. If it fails, a later call may be the one that throws. */
  public void add(String sql, @Nullable Object... values) {
    hold(sql, values);
    if (embedded || held.size() >= MAX_HELD) {
      flush();
    }
  }

  /** Updates the row with a primary key, or inserts it if there is none. Both take these values. */
  public void updateOrInsert(String update, String insert, @Nullable Object... values) {
    if (!embedded) {
      add(update, values);
      add(insert + " on conflict do nothing", values);
    } else if (count(update, values) == 0) {
      add(insert, values);
    }
  }

  /** Makes a change now, and returns how many rows it changed. */
  public int count(String sql, @Nullable Object... values) {
    hold(sql, values);
    return send(PreparedStatement::getUpdateCount);
  }

  public <T> List<T> query(RowMapper<T> mapper, String sql, @Nullable Object... values) {
    hold(sql, values);
    return send(
        statement -> {
          try (ResultSet rows = statement.getResultSet()) {
            return new RowMapperResultSetExtractor<>(mapper).extractData(rows);
          }
        });
  }

  /** The database, with every change made. */
  public JdbcClient db() {
    flush();
    return db;
  }

  void flush() {
    if (!held.isEmpty()) {
      send(PreparedStatement::getUpdateCount);
    }
  }

  void discard() {
    held.clear();
    heldValues.clear();
  }

  private void hold(String sql, @Nullable Object[] values) {
    held.add(sql);
    heldValues.addAll(Arrays.asList(values));
  }

  /** Runs all that is held, and reads the answer to the last statement. */
  private <T> T send(PreparedStatementCallback<T> lastAnswer) {
    int earlier = held.size() - 1;
    String sql = earlier == 0 ? held.get(0) : String.join(";", held);
    ArgumentPreparedStatementSetter values =
        new ArgumentPreparedStatementSetter(heldValues.toArray());
    discard();
    PreparedStatementCallback<T> all =
        statement -> {
          values.setValues(statement);
          statement.execute();
          for (int i = 0; i < earlier; i++) {
            statement.getMoreResults();
          }
          return lastAnswer.doInPreparedStatement(statement);
        };
    return Objects.requireNonNull(jdbc.execute(sql, all));
  }
}
