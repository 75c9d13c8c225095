package org.kegver.web.internal.search;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.kegver.web.internal.Refusal;
import org.springframework.jdbc.core.simple.JdbcClient;

/**
 * Reads one index in its own order, from a given place. Each query has only conditions that its
 * index answers, so the planner cannot turn it into a table scan.
 */
sealed interface IndexScan {
  /** An entry of the index: its sort key, and the enrollment. */
  record Place(long time, long seq) {
    static Place read(ResultSet row, int number) throws SQLException {
      return new Place(row.getLong(1), row.getLong(2));
    }

    /** Reads what {@link #text} wrote for the same list. */
    static Place parse(String list, String text) {
      Matcher parts = Pattern.compile(list + "\\.(\\d{1,18})\\.(-?\\d{1,18})").matcher(text);
      if (!parts.matches()) {
        throw unknown();
      }
      return new Place(Long.parseLong(parts.group(2)), Long.parseLong(parts.group(1)));
    }

    static Refusal unknown() {
      return Refusal.badInput(
          "The value of after does not come from this search. Begin again at its first page.");
    }

    String text(String list) {
      return list + "." + seq + "." + time;
    }
  }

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
      long last = after.map(Place::time).orElse(to);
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
          .query(Place::read)
          .list();
    }
  }

  /** The matches of a name or a serial number, which were few enough to read and sort at once. */
  record Gathered(String id, List<Place> newestFirst) implements IndexScan {
    private static final int MAX_NAMES = 10_000;
    private static final Comparator<Place> ORDER =
        Comparator.comparingLong(Place::time).thenComparingLong(Place::seq).reversed();

    /**
     * Empty if too many names match. Its places are those of the walk by time, which can then take
     * over between two pages.
     */
    static Optional<IndexScan> named(JdbcClient db, NameQuery name) {
      String sql =
          "select decided_at, seq from enrollment_names where name >= ? and name < ? order by name, decided_at limit "
              + MAX_NAMES;
      List<Place> found = new ArrayList<>();
      for (String prefix : name.prefixes()) {
        found.addAll(
            db.sql(sql).params(prefix, NameQuery.beyond(prefix)).query(Place::read).list());
      }
      for (String whole : name.whole()) {
        // No name holds a NUL, so x + U+0001 is the next after x.
        found.addAll(db.sql(sql).params(whole, whole + '\1').query(Place::read).list());
      }
      return found.size() < MAX_NAMES ? Optional.of(sorted("time", found)) : Optional.empty();
    }

    /** An enrollment shows only one of the certificates that were handed back for it. */
    static Gathered numbered(JdbcClient db, List<String> serials) {
      return sorted(
          "serial",
          db.sql(
                  "select decided_at, seq from enrollments where serial in (:serials) union all"
                      + " select e.decided_at, e.seq from handed_back h join enrollments e on e.seq = h.enrollment where h.serial in (:serials)")
              .param("serials", serials)
              .query(Place::read)
              .list());
    }

    private static Gathered sorted(String id, List<Place> places) {
      return new Gathered(id, places.stream().distinct().sorted(ORDER).toList());
    }

    @Override
    public List<Place> next(JdbcClient db, Optional<Place> after, int limit) {
      return newestFirst.stream()
          .filter(place -> after.map(last -> ORDER.compare(place, last) > 0).orElse(true))
          .limit(limit)
          .toList();
    }
  }
}
