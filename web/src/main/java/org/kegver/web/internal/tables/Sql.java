package org.kegver.web.internal.tables;

import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.kegver.sibling.base.FormatException;
import org.kegver.web.internal.enroll.EnrollmentRow;
import org.kegver.web.internal.ledger.Statements;
import org.springframework.dao.support.DataAccessUtils;
import org.springframework.jdbc.core.RowMapper;
import org.springframework.jdbc.core.SimplePropertyRowMapper;
import org.springframework.jdbc.core.SingleColumnRowMapper;

/** Runs statements whose values may be optional, times or constants, as our columns store them. */
record Sql(Statements statements) {
  /** Making a record's mapper inspects its class, which costs more than the query. */
  private static final Map<Class<?>, RowMapper<?>> MAPPERS = new ConcurrentHashMap<>();

  void update(String sql, Object... values) {
    statements.add(sql, columns(values));
  }

  /** As {@link #update}, and returns whether a row changed. That costs a round trip. */
  boolean changes(String sql, Object... values) {
    return statements.count(sql, columns(values)) > 0;
  }

  void updateOrInsert(String update, String insert, Object... values) {
    statements.updateOrInsert(update, insert, columns(values));
  }

  <T> List<T> list(Class<T> type, String sql, Object... values) {
    RowMapper<?> mapper = MAPPERS.computeIfAbsent(type, Sql::mapper);
    return list((row, number) -> type.cast(mapper.mapRow(row, number)), sql, values);
  }

  <T> List<T> list(RowMapper<T> mapper, String sql, Object... values) {
    return statements.query(mapper, sql, columns(values));
  }

  <T> Optional<T> first(Class<T> type, String sql, Object... values) {
    return DataAccessUtils.optionalResult(list(type, sql, values));
  }

  boolean exists(String from, Object... values) {
    return !list((row, number) -> true, "select 1 from " + from + " limit 1", values).isEmpty();
  }

  EnrollmentRow enrollment(long seq) throws FormatException {
    return list(EnrollmentRow::read, "select * from enrollments where seq = ?", seq).stream()
        .findFirst()
        .orElseThrow(() -> new FormatException("there is no enrollment " + seq));
  }

  private static RowMapper<?> mapper(Class<?> type) {
    return type.isRecord()
        ? new SimplePropertyRowMapper<>(type)
        : new SingleColumnRowMapper<>(type);
  }

  private static @Nullable Object[] columns(Object[] values) {
    return Arrays.stream(values).map(Sql::stored).toArray();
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
