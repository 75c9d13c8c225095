package org.kegver.web.internal.search;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.springframework.jdbc.core.simple.JdbcClient;

/**
 * Reads one index in its own order, from a given place. Each query has only conditions that its
 * index answers, so the planner cannot turn it into a table scan.
 */
sealed interface IndexScan {
  /** An entry of the index: its sort key, and the enrollment. */
  record Place(String key, long seq) {}

  /** A name that is stable from page to page. */
  String id();

  List<Place> next(JdbcClient db, Optional<Place> after, int limit);

  /**
   * Newest first, among the rows with a value in a column, or among all if the column is empty.
   *
   * @param time the column that orders them
   */
  record ByTime(String column, Object value, String time, long from, long to) implements IndexScan {
    @Override
    public String id() {
      return column.isEmpty() ? "time" : column;
    }

    @Override
    public List<Place> next(JdbcClient db, Optional<Place> after, int limit) {
      long last = after.map(place -> Long.parseLong(place.key())).orElse(to);
      // H2 reads an index in order only if the ordering names its first column too.
      String sql =
          "select TIME, seq from enrollments where "
              + (column.isEmpty() ? "" : column + " = :value and ")
              + "TIME >= :first and TIME <= :last and (TIME < :last or seq < :seq) order by "
              + (column.isEmpty() ? "" : column + ", ")
              + "TIME desc, seq desc limit "
              + limit;
      return db.sql(sql.replace("TIME", time))
          .param("value", value)
          .param("first", from)
          .param("last", last)
          .param("seq", after.map(Place::seq).orElse(Long.MAX_VALUE))
          .query((row, number) -> new Place(Long.toString(row.getLong(1)), row.getLong(2)))
          .list();
    }
  }

  /** By name, and then oldest first, among the names with a prefix. */
  record ByName(String prefix) implements IndexScan {
    @Override
    public String id() {
      return "name";
    }

    /** Two queries, since H2 seeks on only the first column of a comparison of rows. */
    @Override
    public List<Place> next(JdbcClient db, Optional<Place> after, int limit) {
      Place place = after.orElse(new Place(prefix, 0));
      List<Place> found =
          new ArrayList<>(read(db, "name = ? and seq > ?", place.key(), place.seq(), limit));
      if (found.size() < limit) {
        // For "name > x", H2 steps over every x. No name holds a NUL, so x + U+0001 is the next.
        found.addAll(
            read(
                db,
                "name >= ? and name < ?",
                place.key() + '\1',
                Query.beyond(prefix),
                limit - found.size()));
      }
      return found;
    }

    private static List<Place> read(
        JdbcClient db, String condition, String name, Object bound, int limit) {
      return db.sql(
              "select name, seq from enrollment_names where "
                  + condition
                  + " order by name, seq limit "
                  + limit)
          .params(name, bound)
          .query((row, number) -> new Place(row.getString(1), row.getLong(2)))
          .list();
    }
  }
}
