package org.kegver.web.internal.search;

import java.sql.ResultSet;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.kegver.web.internal.Refusal;
import org.kegver.web.internal.enroll.EnrollmentRow;
import org.kegver.web.internal.enroll.TeamLimits;
import org.kegver.web.internal.params.ParameterSets;
import org.kegver.web.internal.requester.Actor;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * Walks the narrowest index that a query names, and tests the rest of the query on what that finds.
 * A page looks at a bounded number of rows, so it may be short although more follow.
 */
@Component
public record EnrollmentSearch(JdbcClient db, ParameterSets sets, TeamLimits limits, Clock clock) {
  public static final int PAGE = 50;
  private static final int BUDGET = 1000;
  private static final int BATCH = 250;

  /**
   * An enrollment, and what has happened to its key since.
   *
   * @param unreturned whether the key went to another CA with it, and no certificate has come back
   * @param sans those of its certificate, or without one those that it asked for
   */
  public record Hit(
      EnrollmentRow row,
      boolean distrusted,
      boolean unreturned,
      List<String> sans,
      boolean expired,
      boolean compromised) {}

  /**
   * Some hits, newest first.
   *
   * @param next the {@link Query#after} of the next page, unless the search is at its end
   */
  public record Page(List<Hit> hits, Optional<String> next) {}

  public Hit get(Actor actor, long enrollment) {
    limits.requireShown(actor, enrollment);
    return Optional.ofNullable(load(List.of(enrollment), distrust()).get(enrollment))
        .orElseThrow(() -> Refusal.notFound("enrollment"));
  }

  /**
   * A team's page is always whole and ends at its own last hit, since a short page or another place
   * would tell of the enrollments of others.
   */
  public Page find(Actor actor, Query query, int size) {
    boolean whole = actor.team().isPresent();
    Map<String, Instant> distrust = distrust();
    List<IndexScan> walks = walks(query, distrust);
    IndexScan walk =
        query
            .after()
            .map(place -> resumed(walks, place))
            .orElseGet(() -> whole ? walks.get(0) : narrowest(walks));
    Optional<IndexScan.Place> place =
        query.after().map(text -> IndexScan.Place.parse(walk.id(), text));
    List<Hit> hits = new ArrayList<>();
    Optional<IndexScan.Place> lastHit = place;
    for (long seen = 0; whole || seen < BUDGET; ) {
      int limit = seen == 0 ? size + 1 : BATCH;
      List<IndexScan.Place> batch = walk.next(db, place, limit);
      List<Long> numbers = batch.stream().map(IndexScan.Place::seq).toList();
      Map<Long, Hit> rows = load(candidates(actor, query, numbers), distrust);
      for (IndexScan.Place candidate : batch) {
        Hit hit = rows.get(candidate.seq());
        if (hit != null && matches(query, hit) && limits.shows(actor, hit.row())) {
          if (hits.size() == size) {
            return new Page(hits, (whole ? lastHit : place).map(last -> last.text(walk.id())));
          }
          hits.add(hit);
          lastHit = Optional.of(candidate);
        }
        place = Optional.of(candidate);
      }
      if (batch.size() < limit) {
        return new Page(hits, Optional.empty());
      }
      seen += limit;
    }
    return new Page(hits, place.map(last -> last.text(walk.id())));
  }

  private List<IndexScan> walks(Query query, Map<String, Instant> distrust) {
    long from = query.from().orElse(Long.MIN_VALUE);
    long to = query.to().orElse(Long.MAX_VALUE);
    List<IndexScan> walks = new ArrayList<>();
    BiConsumer<String, Object> addByTime =
        (column, value) -> walks.add(new IndexScan.ByTime(column, value, "decided_at", from, to));
    query.keyHash().ifPresent(hash -> addByTime.accept("key_hash", hash));
    query.name().flatMap(name -> IndexScan.Gathered.named(db, name)).ifPresent(walks::add);
    query.only().ifPresent(only -> addByTime.accept(only.column, only.value));
    query.verdict().ifPresent(verdict -> addByTime.accept("verdict", verdict));
    if (query.distrusted().isPresent()) {
      String fingerprint = query.distrusted().orElseThrow();
      Instant since = distrust.get(fingerprint);
      if (since == null) {
        throw Refusal.notFound("distrusted parameter set");
      }
      walks.add(
          new IndexScan.ByTime(
              "parameters", fingerprint, "verified_at", since.toEpochMilli(), Long.MAX_VALUE));
    }
    if (walks.isEmpty()
        || query.name().isPresent()
        || query.from().isPresent()
        || query.to().isPresent()) {
      addByTime.accept("", "");
    }
    // Only this walk knows each serial number of an enrollment, so no other may stand in.
    return query.serials().isEmpty()
        ? walks
        : List.of(IndexScan.Gathered.numbered(db, query.serials()));
  }

  private IndexScan narrowest(List<IndexScan> walks) {
    if (walks.size() > 1) {
      for (IndexScan walk : walks) {
        if (walk.next(db, Optional.empty(), BUDGET).size() < BUDGET) {
          return walk;
        }
      }
    }
    return walks.get(0);
  }

  private static boolean matches(Query query, Hit hit) {
    EnrollmentRow row = hit.row();
    long time = row.decidedAt().toEpochMilli();
    return is(query.keyHash(), row.keyHash())
        && is(query.verdict(), row.verdict())
        && is(
            query.distrusted(),
            row.origin().filter(origin -> hit.distrusted()).map(EnrollmentRow.Origin::parameters))
        && query.only().map(only -> only.holds(row, hit.unreturned())).orElse(true)
        && time >= query.from().orElse(time)
        && time <= query.to().orElse(time);
  }

  private static boolean is(Optional<String> wanted, Optional<String> actual) {
    return wanted.isEmpty() || wanted.equals(actual);
  }

  private Map<String, Instant> distrust() {
    Map<String, Instant> distrust = new HashMap<>();
    for (ParameterSets.Stored set : sets.all()) {
      set.distrustedFrom().ifPresent(from -> distrust.put(set.parameters().fingerprint(), from));
    }
    return distrust;
  }

  private Map<Long, Hit> load(List<Long> numbers, Map<String, Instant> distrust) {
    Map<Long, Hit> hits = new HashMap<>();
    if (!numbers.isEmpty()) {
      db.sql(
              "select e.*, coalesce(c.names, e.names) as sans, k.seq as mark from enrollments e"
                  + " left join certificates c on c.seq = e.certificate_seq"
                  + " left join compromised_keys k on k.key_hash = e.key_hash where e.seq in (:numbers)")
          .param("numbers", numbers)
          .query(
              (found, number) -> {
                EnrollmentRow row = EnrollmentRow.read(found, number);
                return new Hit(
                    row,
                    isDistrusted(row, distrust),
                    found.getString("unreturned") != null,
                    found.getString("sans").lines().toList(),
                    row.certificate()
                        .filter(one -> clock.instant().isAfter(one.notAfter()))
                        .isPresent(),
                    found.getObject("mark") != null);
              })
          .list()
          .forEach(hit -> hits.put(hit.row().seq(), hit));
    }
    return hits;
  }

  private static boolean isDistrusted(EnrollmentRow row, Map<String, Instant> distrust) {
    Instant from =
        row.origin().map(origin -> distrust.get(origin.parameters())).orElse(Instant.MAX);
    return row.origin().filter(origin -> !origin.verifiedAt().isBefore(from)).isPresent();
  }

  /** A team's patterns sort out most rows, which saves reading their ledger rows. */
  private List<Long> candidates(Actor actor, Query query, List<Long> numbers) {
    List<Long> found = new ArrayList<>(numbers);
    query.name().ifPresent(name -> found.retainAll(named(found, name::matches)));
    actor
        .team()
        .ifPresent(
            team ->
                found.retainAll(
                    named(
                        found,
                        name ->
                            team.patterns().stream().anyMatch(pattern -> pattern.mayMatch(name)))));
    return found;
  }

  private Set<Long> named(List<Long> numbers, Predicate<String> wanted) {
    Set<Long> found = new HashSet<>();
    if (!numbers.isEmpty()) {
      db.sql("select seq, name from enrollment_names where seq in (:numbers)")
          .param("numbers", numbers)
          .query(
              (ResultSet row) -> {
                if (wanted.test(row.getString(2))) {
                  found.add(row.getLong(1));
                }
              });
    }
    return found;
  }

  private static IndexScan resumed(List<IndexScan> walks, String place) {
    return walks.stream()
        .filter(walk -> place.startsWith(walk.id() + "."))
        .findFirst()
        .orElseThrow(IndexScan.Place::unknown);
  }
}
