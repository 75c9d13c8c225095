package org.kegver.web.internal.tables;

import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.kegver.sibling.base.FormatException;
import org.kegver.web.internal.enroll.EnrollmentRow;
import org.springframework.jdbc.core.simple.JdbcClient;

/** Runs statements whose values may be optional, times or constants, as our columns store them. */
record Sql(JdbcClient db) {
  int update(String sql, Object... values) {
    return statement(sql, values).update();
  }

  <T> Optional<T> first(Class<T> type, String sql, Object... values) {
    return statement(sql, values).query(type).optional();
  }

  boolean exists(String from, Object... values) {
    return first(Integer.class, "select 1 from " + from + " limit 1", values).isPresent();
  }

  EnrollmentRow enrollment(long seq) throws FormatException {
    return statement("select * from enrollments where seq = ?", seq)
        .query(EnrollmentRow::read)
        .optional()
        .orElseThrow(() -> new FormatException("there is no enrollment " + seq));
  }

  JdbcClient.StatementSpec statement(String sql, Object... values) {
    JdbcClient.StatementSpec statement = db.sql(sql);
    for (Object value : values) {
      statement = statement.param(stored(value));
    }
    return statement;
  }

  private static @Nullable Object stored(Object value) {
    if (value instanceof Optional<?> optional) {
      return optional.map(Sql::stored).orElse(null);
    }
    if (value instanceof Instant time) {
      return time.toEpochMilli();
    }
    return value instanceof Enum<?> constant ? constant.toString() : value;
  }
}
