package org.kegver.web.internal;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Optional;
import org.kegver.sibling.base.Bytes;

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

  /** A value that is no hash, as someone may have put there, equals no real one. */
  public Bytes hash(String name) throws SQLException {
    return text(name)
        .filter(hex -> hex.matches("[0-9a-f]{64}"))
        .map(Bytes::fromHex)
        .orElse(Bytes.EMPTY);
  }

  public Optional<String> text(String name) throws SQLException {
    return Optional.ofNullable(row.getString(name));
  }
}
