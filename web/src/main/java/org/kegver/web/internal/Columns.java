package org.kegver.web.internal;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Optional;

/** Reads the columns that may be null, and times, which are stored as milliseconds. */
public record Columns(ResultSet row) {
  public Instant time(String name) throws SQLException {
    return Instant.ofEpochMilli(row.getLong(name));
  }

  public Optional<Instant> optionalTime(String name) throws SQLException {
    return number(name).map(Instant::ofEpochMilli);
  }

  public Optional<Long> number(String name) throws SQLException {
    long value = row.getLong(name);
    return row.wasNull() ? Optional.empty() : Optional.of(value);
  }

  public Optional<String> text(String name) throws SQLException {
    return Optional.ofNullable(row.getString(name));
  }
}
