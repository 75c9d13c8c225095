package org.kegver.web.internal.search;

import java.sql.ResultSet;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.kegver.evidence.sibling.ledger.Team;
import org.kegver.web.internal.enroll.Decisions;
import org.kegver.web.internal.enroll.EnrollmentRow;
import org.kegver.web.internal.enroll.TeamLimits;
import org.kegver.web.internal.requester.Actor;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Lists certificates. As in the search, a page looks at a bounded number of rows. */
@Component
public record Inventory(JdbcClient db, Decisions decisions, TeamLimits limits) {
  private static final int BATCH = 500;

  /** A certificate, with its enrollment's subject and its requester's label. */
  public record Item(
      CertificateRow certificate,
      String subject,
      String label,
      boolean revocationOwed,
      boolean handedBack) {}

  /**
   * Some certificates.
   *
   * @param next the {@link InventoryQuery#after} of the next page, unless the list is at its end
   */
  public record Listing(List<Item> items, Optional<String> next) {}

  /** A team's page is always whole and ends at its own last certificate, to tell of no others. */
  public Listing find(Actor actor, InventoryQuery query, int size, Instant now) {
    InventoryStatus status = query.status();
    CertificateScan scan = new CertificateScan(db, query, now.toEpochMilli());
    Optional<IndexScan.Place> after =
        query.after().map(text -> IndexScan.Place.parse(status.toString(), text));
    Optional<List<CertificateRow>> gathered = scan.gather();
    List<CertificateRow> hits = new ArrayList<>();
    Optional<IndexScan.Place> place = after;
    for (long seen = 0; actor.team().isPresent() || seen < CertificateScan.FEW; seen += BATCH) {
      List<CertificateRow> batch =
          gathered.isPresent() ? gathered.orElseThrow() : scan.next(place, BATCH);
      for (CertificateRow row : batch) {
        IndexScan.Place here = row.place(status);
        if (after.map(last -> scan.order().compare(here, last) > 0).orElse(true)
            && query.matches(row, now.toEpochMilli())
            && shows(actor, row)) {
          if (hits.size() == size) {
            return new Listing(
                describe(hits),
                Optional.of(hits.get(size - 1).place(status).text(status.toString())));
          }
          hits.add(row);
        }
        place = Optional.of(here);
      }
      if (gathered.isPresent() || batch.size() < BATCH) {
        return new Listing(describe(hits), Optional.empty());
      }
    }
    return new Listing(describe(hits), place.map(last -> last.text(status.toString())));
  }

  /** The patterns sort out most rows first. A certificate without SANs may still be the team's. */
  private boolean shows(Actor actor, CertificateRow row) {
    if (actor.team().isEmpty()) {
      return true;
    }
    Team team = actor.team().orElseThrow();
    if (!row.sans().stream()
        .map(san -> san.substring(san.indexOf(':') + 1).toLowerCase(Locale.ROOT))
        .allMatch(name -> team.patterns().stream().anyMatch(pattern -> pattern.mayMatch(name)))) {
      return false;
    }
    EnrollmentRow enrollment = decisions.get(row.enrollment());
    return limits.shows(actor, enrollment)
        && decisions.withEachCertificate(enrollment).stream()
            .filter(one -> one.certificate().orElseThrow().seq() == row.seq())
            .allMatch(one -> one.equals(enrollment) || limits.shows(actor, one));
  }

  private List<Item> describe(List<CertificateRow> rows) {
    Map<Long, Function<CertificateRow, Item>> items = new HashMap<>();
    if (!rows.isEmpty()) {
      db.sql(
              "select c.seq, e.subject, coalesce(r.label, ''), e.revocation_owed, h.seq from certificates c"
                  + " left join enrollments e on e.seq = c.enrollment left join handed_back h on h.seq = c.seq"
                  + " left join requesters r on r.id = e.requester_id where c.seq in (:numbers)")
          .param("numbers", rows.stream().map(CertificateRow::seq).toList())
          .query(
              (ResultSet found) -> {
                String subject = found.getString(2);
                String label = found.getString(3);
                boolean owed = found.getBoolean(4);
                boolean handedBack = found.getObject(5) != null;
                items.put(found.getLong(1), row -> new Item(row, subject, label, owed, handedBack));
              });
    }
    return rows.stream()
        .map(row -> Objects.requireNonNull(items.get(row.seq())).apply(row))
        .toList();
  }
}
