package org.kegver.web.internal.search;

import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.kegver.web.internal.Tally;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Counts the certificates of each status. It reads tallies, except for a single requester. */
@Component
public record InventoryCounts(JdbcClient db, LiveCertificates live) {
  /** Some certificates of one status, profile and team. The number may correct another cell. */
  public record Cell(InventoryStatus status, LiveCertificates.Group group, long count) {}

  /**
   * Empty for a requester with too many certificates to count. The query's status plays no part.
   */
  public Optional<List<Cell>> cells(InventoryQuery query, Instant now) {
    long millis = now.toEpochMilli();
    if (query.requester().isPresent()) {
      return CertificateScan.few(db, "requester_id = ?", query.requester().orElseThrow())
          .map(rows -> rows.stream().flatMap(row -> cellsOf(row, query, millis)).toList());
    }
    return Optional.of(fromTallies(query, now, live.at(now)));
  }

  /** For a caller that already has the counts of the certificates that are live now. */
  public List<Cell> fromTallies(
      InventoryQuery query, Instant now, Map<LiveCertificates.Group, ProofCounts> current) {
    long later = Tally.EXPIRES.bucket(InventoryStatus.endOfSoon(now.toEpochMilli()));
    return Stream.of(
            signed(query, InventoryStatus.LIVE, 1, current),
            signed(query, InventoryStatus.EXPIRING, 1, current),
            signed(query, InventoryStatus.EXPIRING, -1, live.from(Tally.EXPIRES, later)),
            signed(query, InventoryStatus.EXPIRED, 1, live.from(Tally.EXPIRES, Long.MIN_VALUE)),
            signed(query, InventoryStatus.EXPIRED, -1, current),
            signed(query, InventoryStatus.REVOKED, 1, live.from(Tally.REVOKED, Long.MIN_VALUE)),
            signed(
                query,
                InventoryStatus.COMPROMISED,
                1,
                live.from(Tally.COMPROMISED, Long.MIN_VALUE)))
        .flatMap(List::stream)
        .toList();
  }

  public static long sum(List<Cell> cells, InventoryStatus status) {
    return cells.stream().filter(cell -> cell.status() == status).mapToLong(Cell::count).sum();
  }

  private static Stream<Cell> cellsOf(CertificateRow row, InventoryQuery query, long now) {
    LiveCertificates.Group group = new LiveCertificates.Group(row.profile(), row.team());
    long count = query.among(group, ProofCounts.of(row.assurance(), 1));
    return Arrays.stream(InventoryStatus.values())
        .filter(status -> count > 0 && row.is(status, now))
        .map(status -> new Cell(status, group, count));
  }

  private static List<Cell> signed(
      InventoryQuery query,
      InventoryStatus status,
      int sign,
      Map<LiveCertificates.Group, ProofCounts> totals) {
    return totals.entrySet().stream()
        .map(
            total ->
                new Cell(
                    status, total.getKey(), sign * query.among(total.getKey(), total.getValue())))
        .filter(cell -> cell.count() != 0)
        .toList();
  }
}
