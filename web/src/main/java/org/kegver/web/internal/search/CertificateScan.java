package org.kegver.web.internal.search;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.springframework.jdbc.core.simple.JdbcClient;

/**
 * Reads the candidates for a list of certificates in the list's order. As in {@link IndexScan},
 * each query has only conditions that one index answers.
 */
record CertificateScan(JdbcClient db, InventoryQuery query, long now) {
  /** The most rows that are read and sorted at once. */
  static final int FEW = 2000;

  /** All that match, in order, if one of the query's indexes has few entries for it. */
  Optional<List<CertificateRow>> gather() {
    Map<String, Object> conditions = new LinkedHashMap<>();
    query.columns().forEach((column, value) -> conditions.put(column + " = ?", value));
    if (query.status() == InventoryStatus.LIVE) {
      conditions.put("not_after >= ?", query.until().orElse(now));
    }
    return conditions.entrySet().stream()
        .map(condition -> few(db, condition.getKey(), condition.getValue()))
        .filter(Optional::isPresent)
        .map(Optional::orElseThrow)
        .findFirst()
        .map(
            rows ->
                rows.stream()
                    .filter(row -> query.matches(row, now))
                    .sorted(Comparator.comparing(row -> row.place(query.status()), order()))
                    .toList());
  }

  static Optional<List<CertificateRow>> few(JdbcClient db, String condition, Object value) {
    String from = " from certificates where " + condition;
    return db.sql("select count(*) from (select 1 as one" + from + " limit " + FEW + ") capped")
                .param(value)
                .query(Integer.class)
                .single()
            < FEW
        ? Optional.of(db.sql("select *" + from).param(value).query(CertificateRow::read).list())
        : Optional.empty();
  }

  /** The latest time first, except that what expires next comes first. */
  Comparator<IndexScan.Place> order() {
    Comparator<IndexScan.Place> rising =
        Comparator.comparingLong(IndexScan.Place::time).thenComparingLong(IndexScan.Place::seq);
    return query.status() == InventoryStatus.EXPIRING ? rising : rising.reversed();
  }

  List<CertificateRow> next(Optional<IndexScan.Place> after, int limit) {
    InventoryStatus status = query.status();
    boolean rising = status == InventoryStatus.EXPIRING;
    Optional<Map.Entry<String, Object>> lead =
        query.columns().entrySet().stream()
            .findFirst()
            .filter(any -> status.order.equals("issued_at"));
    long start =
        switch (status) {
          case EXPIRING -> now;
          case EXPIRED -> now - 1;
          case LIVE, REVOKED, COMPROMISED -> query.until().orElse(Long.MAX_VALUE);
        };
    String sql =
        "select * from certificates where "
            + lead.map(column -> column.getKey() + " = :value and ").orElse("")
            + (rising
                ? "TIME >= :start and TIME < :end and (TIME > :start or seq > :seq) order by TIME, seq"
                : "TIME <= :start and TIME >= :end and (TIME < :start or seq < :seq) order by "
                    + lead.map(column -> column.getKey() + ", ").orElse("")
                    + "TIME desc, seq desc");
    return db.sql(sql.replace("TIME", status.order) + " limit " + limit)
        .param("value", lead.map(Map.Entry::getValue).orElse(""))
        .param("start", after.map(IndexScan.Place::time).orElse(start))
        .param(
            "end", rising ? InventoryStatus.endOfSoon(now) : query.since().orElse(Long.MIN_VALUE))
        .param("seq", after.map(IndexScan.Place::seq).orElse(rising ? 0 : Long.MAX_VALUE))
        .query(CertificateRow::read)
        .list();
  }
}
