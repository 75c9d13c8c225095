package org.kegver.web.internal.enroll;

import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.kegver.evidence.sibling.ledger.LedgerAction;
import org.kegver.web.internal.issuer.RevocationReason;
import org.kegver.web.internal.ledger.Ledger;
import org.kegver.web.internal.requester.Actor;
import org.kegver.web.internal.requester.Requesters;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * Records revocations and compromised keys. {@link OwedRevocations} then makes them take effect.
 */
@Component
public record Revocations(
    Ledger ledger,
    Decisions decisions,
    KeyHistory keys,
    Requesters requesters,
    OwedRevocations owed,
    RevocationHistory history,
    JdbcClient db,
    TeamLimits limits,
    Clock clock) {
  /**
   * A certificate that a revocation reaches.
   *
   * @param already whether it was revoked before this call
   */
  public record Reached(EnrollmentRow row, RevocationReason reason, boolean already) {
    public String serial() {
      return row.certificate().orElseThrow().serial();
    }
  }

  /**
   * What came of a revocation, or would.
   *
   * @param elsewhere enrollments whose certificate the service has not seen, to be revoked by hand
   * @param changes whether it adds anything to the ledger
   */
  public record Outcome(List<Reached> certificates, long elsewhere, boolean changes) {
    public long owed() {
      return certificates.stream().filter(one -> one.row().revocationOwed()).count();
    }

    public long revoked() {
      return certificates.stream()
          .filter(one -> one.row().revokedAt().isPresent() && !one.row().revocationOwed())
          .count();
    }
  }

  /** What {@link #revoke} would reach now. */
  public Outcome preview(Actor actor, RevocationTargets.Target target) {
    limits.confine(actor, target);
    boolean changes =
        !toMark(target).isEmpty()
            || target.enrollments().stream().anyMatch(row -> needsOrder(row, target.reason()))
            || target.requester().filter(id -> !requesters.get(id).disabled()).isPresent();
    return describe(target, row -> row, changes);
  }

  /**
   * Revokes for good. The target is worked out under the ledger's lock, so that no renewal can slip
   * in between.
   *
   * @param note the actor's own words, for the rows that mark a key
   */
  public Outcome revoke(Actor by, String note, Supplier<RevocationTargets.Target> choice) {
    String actor = by.name();
    record Written(RevocationTargets.Target target, boolean changes) {}
    Written written =
        ledger.write(
            writer -> {
              RevocationTargets.Target chosen = limits.confine(by, choice.get());
              long before = writer.head().seq();
              chosen.requester().ifPresent(id -> requesters.disable(writer, actor, id));
              toMark(chosen)
                  .forEach(
                      key -> writer.append(new LedgerAction.MarkCompromised(actor, key, note)));
              chosen.enrollments().forEach(row -> record(writer, actor, row, chosen.reason()));
              return new Written(chosen, writer.head().seq() > before);
            });
    RevocationTargets.Target target = written.target();
    owed.settle(target.enrollments().stream().map(EnrollmentRow::seq).toList());
    return describe(target, row -> decisions.get(row.seq()), written.changes());
  }

  /** Why an enrollment's certificate is revoked, if it is. */
  public Optional<RevocationReason> reason(long enrollment) {
    return db.sql("select reason from revocations where enrollment = ?")
        .param(enrollment)
        .query(String.class)
        .optional()
        .map(RevocationReason::parse);
  }

  /** The first enrollment of each key that an older release marked without the rest of its line. */
  public List<Long> uncutLines() {
    return db.sql(
            """
            select distinct first_seq from uncut_lines marked
            join verified_keys on verified_keys.key_hash = marked.key_hash
            join key_lines own on own.key_hash = marked.key_hash
            join key_lines other on other.line = own.line
            where not exists (select 1 from compromised_keys too where too.key_hash = other.key_hash)
            order by first_seq
            """)
        .query((row, number) -> row.getLong(1))
        .list();
  }

  /** Marking a key again is how an administrator decides on a line that is still uncut. */
  private List<String> toMark(RevocationTargets.Target target) {
    List<Long> uncut = target.keys().isEmpty() ? List.of() : uncutLines();
    return target.keys().stream()
        .filter(
            hash ->
                !keys.isCompromised(hash)
                    || keys.find(hash).filter(key -> uncut.contains(key.firstSeq())).isPresent())
        .toList();
  }

  /** The first reason stands, except that a later key compromise outweighs any other. */
  private boolean needsOrder(EnrollmentRow row, RevocationReason reason) {
    return row.state() != EnrollmentState.HANDED_OVER
        && !(row.route().takesCertificatesBack() && hasExpired(row))
        && reason(row.seq()).filter(first -> outweighs(first, reason) == first).isEmpty();
  }

  private void record(
      Ledger.Writer writer, String actor, EnrollmentRow row, RevocationReason reason) {
    if (!needsOrder(row, reason)) {
      return;
    }
    writer.append(
        new LedgerAction.Revoke(
            actor,
            row.seq(),
            row.certificate().map(EnrollmentRow.Issued::serial),
            reason.toString()));
  }

  private boolean hasExpired(EnrollmentRow row) {
    return row.certificate().filter(held -> clock.instant().isAfter(held.notAfter())).isPresent();
  }

  private static RevocationReason outweighs(RevocationReason first, RevocationReason later) {
    return later == RevocationReason.KEY_COMPROMISE ? later : first;
  }

  /** The second argument gives a row of the target as it is now. */
  private Outcome describe(
      RevocationTargets.Target target, UnaryOperator<EnrollmentRow> now, boolean changes) {
    List<Reached> reached = new ArrayList<>();
    long unseen = 0;
    for (EnrollmentRow before : target.enrollments()) {
      EnrollmentRow row = now.apply(before);
      for (EnrollmentRow one : decisions.withEachCertificate(row)) {
        if (row.route().takesCertificatesBack() && hasExpired(one)) {
          continue;
        }
        RevocationReason first = reason(row.seq()).orElse(target.reason());
        reached.add(
            new Reached(one, outweighs(first, target.reason()), before.revokedAt().isPresent()));
      }
      if (!row.revocationOwed() && history.recorded(row.seq()).isPresent()) {
        continue;
      }
      // An outside CA whose answer was lost may have issued a certificate that we never saw.
      // The same holds for a key that another CA may certify many times.
      if (row.state() == EnrollmentState.HANDED_OVER
          || row.route() == Route.ANY_CA
          || (row.state() == EnrollmentState.PENDING && owed.isIssuerOutside())) {
        unseen++;
      }
    }
    return new Outcome(List.copyOf(reached), unseen, changes);
  }
}
