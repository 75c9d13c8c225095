package org.kegver.web.internal.ledger;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.kegver.sibling.base.Text;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.simple.JdbcClient;

/** One table of our schema, which can be compared and copied between two databases. */
public record DatabaseTable(String name, List<String> columns, List<String> key) {
  private static final int BATCH = 200;

  /** A lease is no fact of the ledger. It only keeps two calls from asking the issuer at once. */
  private static final String NOT_DERIVED = "lease_until";

  /** Reads the table's shape from an H2 database, which stores names in capitals. */
  public static DatabaseTable of(JdbcTemplate h2, String name) {
    JdbcClient db = JdbcClient.create(h2);
    String stored = name.toUpperCase(Locale.ROOT);
    return new DatabaseTable(
        name,
        db.sql(
                "select lower(column_name) from information_schema.columns where table_schema = 'PUBLIC' and table_name = ?"
                    + " and lower(column_name) <> ? order by ordinal_position")
            .params(stored, NOT_DERIVED)
            .query((row, number) -> row.getString(1))
            .list(),
        db.sql(
                "select lower(column_name) from information_schema.index_columns c join information_schema.indexes i on i.index_name = c.index_name"
                    + " where i.table_name = ? and index_type_name = 'PRIMARY KEY' order by ordinal_position")
            .param(stored)
            .query((row, number) -> row.getString(1))
            .list());
  }

  /** Replaces the target's rows with the source's, and returns how many there are. */
  public long copy(JdbcTemplate source, JdbcTemplate target) {
    target.update("delete from " + name);
    String insert =
        "insert into %s (%s) values (%s)"
            .formatted(
                name,
                String.join(", ", columns),
                String.join(", ", Collections.nCopies(columns.size(), "?")));
    long count = 0;
    List<@Nullable Object[]> batch = new ArrayList<>();
    try (Stream<List<@Nullable Object>> rows = rows(source)) {
      for (Iterator<List<@Nullable Object>> rest = rows.iterator(); rest.hasNext(); count++) {
        batch.add(rest.next().toArray());
        if (batch.size() == BATCH || !rest.hasNext()) {
          target.batchUpdate(insert, batch);
          batch.clear();
        }
      }
    }
    return count;
  }

  /** The first way in which the stored table differs from the right one. It quotes only keys. */
  Optional<String> difference(JdbcTemplate stored, JdbcTemplate right) {
    Optional<String> wrong =
        firstUnmatched(stored, right, "which no row of the ledger accounts for");
    // Someone who drops the primary key could hide a missing entry behind a repeated one.
    if (wrong.isPresent()
        || (count(stored, name) == count(right, name)
            && count(
                    stored,
                    "(select distinct " + String.join(", ", key) + " from " + name + ") entries")
                == count(right, name))) {
      return wrong;
    }
    return firstUnmatched(right, stored, "which it should have but lacks")
        .or(() -> Optional.of("The table " + name + " has an entry twice."));
  }

  private Optional<String> firstUnmatched(JdbcTemplate one, JdbcTemplate other, String ifAbsent) {
    String lookUp = select() + " where " + String.join(" = ? and ", key) + " = ?";
    try (Stream<List<@Nullable Object>> rows = rows(one)) {
      for (Iterator<List<@Nullable Object>> rest = rows.iterator(); rest.hasNext(); ) {
        List<@Nullable Object> row = rest.next();
        @Nullable Object[] id =
            key.stream().map(column -> row.get(columns.indexOf(column))).toArray();
        List<List<@Nullable Object>> match = other.query(lookUp, this::values, id);
        if (!match.equals(List.of(row))) {
          String entry = Arrays.stream(id).map(String::valueOf).collect(Collectors.joining(" "));
          return Optional.of(
              "The table %s differs at the entry %s, %s."
                  .formatted(
                      name,
                      Text.printable(entry.substring(0, Math.min(entry.length(), 100))),
                      match.isEmpty() ? ifAbsent : "in " + changed(row, match.get(0))));
        }
      }
    }
    return Optional.empty();
  }

  private String changed(List<@Nullable Object> one, List<@Nullable Object> other) {
    return IntStream.range(0, columns.size())
        .filter(i -> !Objects.equals(one.get(i), other.get(i)))
        .mapToObj(columns::get)
        .collect(Collectors.joining(", "));
  }

  private static long count(JdbcTemplate db, String from) {
    return JdbcClient.create(db).sql("select count(*) from " + from).query(Long.class).single();
  }

  /** With a fetch size, PostgreSQL's driver streams rows inside a transaction. */
  private Stream<List<@Nullable Object>> rows(JdbcTemplate db) {
    return db.queryForStream(select(), statement -> statement.setFetchSize(BATCH), this::values);
  }

  private String select() {
    return "select " + String.join(", ", columns) + " from " + name;
  }

  private List<@Nullable Object> values(ResultSet row, int number) throws SQLException {
    List<@Nullable Object> values = new ArrayList<>();
    for (int i = 1; i <= columns.size(); i++) {
      values.add(row.getObject(i));
    }
    return values;
  }
}
