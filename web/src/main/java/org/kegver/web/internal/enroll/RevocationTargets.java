package org.kegver.web.internal.enroll;

import java.time.Clock;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.kegver.evidence.sibling.ledger.WorkloadIdentity;
import org.kegver.web.internal.HexInput;
import org.kegver.web.internal.Refusal;
import org.kegver.web.internal.issuer.RevocationReason;
import org.kegver.web.internal.requester.Actor;
import org.kegver.web.internal.requester.Caller;
import org.kegver.web.internal.requester.Requesters;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Works out which keys and certificates a revocation reaches. It changes nothing. */
@Component
public record RevocationTargets(
    JdbcClient db, RenewalLines lines, Requesters requesters, Clock clock, TeamLimits limits) {
  /**
   * What to revoke.
   *
   * @param keys the hashes of the keys to mark as compromised
   * @param enrollments those that have a certificate, or may yet get one, in the ledger's order
   * @param requester the one to disable
   */
  public record Target(
      RevocationReason reason,
      Set<String> keys,
      List<EnrollmentRow> enrollments,
      Optional<String> requester) {}

  /** A compromised key, which the service need not have seen. */
  public Target key(String keyHash, boolean wholeLine) {
    Set<String> keys = wholeLine ? lines.keysWith(keyHash) : Set.of(keyHash);
    return new Target(
        RevocationReason.KEY_COMPROMISE, keys, unexpired(withKeys(keys)), Optional.empty());
  }

  /** One certificate, by its serial number as OpenSSL prints it. */
  public Target serial(Actor actor, String serial, RevocationReason reason, boolean wholeLine) {
    return one(withSerial(serial, row -> limits.shows(actor, row)), reason, wholeLine);
  }

  /** The certificate of one enrollment, or for a compromise its key and line of renewals. */
  public Target enrollment(EnrollmentRow row, RevocationReason reason) {
    if (row.certificate().isEmpty()) {
      throw Refusal.badInput("This enrollment has no certificate, so there is nothing to revoke.");
    }
    return one(row, reason, true);
  }

  /** Every certificate of a requester. The requester is disabled too, or it could enroll anew. */
  public Target requester(Actor actor, String id, RevocationReason reason) {
    Optional<String> requester = Optional.of(requesters.get(actor, id.strip()).id());
    List<EnrollmentRow> held =
        WorkloadIdentity.owns(requester.orElseThrow())
            ? allowed("requester_id like ?", requester.orElseThrow() + "%")
            : allowed("requester_id = ?", requester.orElseThrow());
    Set<String> keys = new LinkedHashSet<>();
    if (reason != RevocationReason.KEY_COMPROMISE) {
      return new Target(reason, keys, unexpired(held), requester);
    }
    held.stream()
        .flatMap(row -> row.keyHash().stream())
        .forEach(key -> keys.addAll(keys.contains(key) ? Set.of() : lines.keysWith(key)));
    return new Target(reason, keys, unexpired(withKeys(keys)), requester);
  }

  /**
   * What a certificate's holder may revoke: its own line of renewals, or one certificate in it. The
   * requester would be too wide a limit, since other hosts may share it.
   */
  public Target own(
      Caller.ClientCertificate shown,
      Optional<String> serial,
      RevocationReason reason,
      boolean wholeLine) {
    if (reason == RevocationReason.PRIVILEGE_WITHDRAWN) {
      throw Refusal.badInput("Only an administrator can give the reason " + reason + ".");
    }
    Set<String> own = lines.keysWith(shown.keyHash());
    if (serial.isPresent()) {
      return one(
          withSerial(serial.orElseThrow(), row -> row.keyHash().filter(own::contains).isPresent()),
          reason,
          wholeLine);
    }
    return reason == RevocationReason.KEY_COMPROMISE
        ? key(shown.keyHash(), wholeLine)
        : new Target(reason, Set.of(), unexpired(withKeys(own)), Optional.empty());
  }

  private Target one(EnrollmentRow row, RevocationReason reason, boolean wholeLine) {
    if (reason == RevocationReason.KEY_COMPROMISE) {
      return key(row.keyHash().orElseThrow(), wholeLine);
    }
    Instant end = row.certificate().orElseThrow().notAfter();
    if (clock.instant().isAfter(end)) {
      throw Refusal.badInput(
          "This certificate expired at " + end + ", so there is nothing to revoke.");
    }
    return new Target(reason, Set.of(), List.of(row), Optional.empty());
  }

  private EnrollmentRow withSerial(String serial, Predicate<EnrollmentRow> visible) {
    List<EnrollmentRow> found =
        allowed("serial = ?", HexInput.serial(serial)).stream()
            .filter(row -> !row.route().takesCertificatesBack())
            .filter(visible)
            .toList();
    // A forgery can copy any serial number, so it must not hide a certificate of the service's.
    if (found.isEmpty()) {
      found =
          allowed(
                  "seq in (select enrollment from handed_back where serial = ?)",
                  HexInput.serial(serial))
              .stream()
              .filter(visible)
              .toList();
    }
    if (found.size() > 1) {
      throw Refusal.badInput(
          "Several CAs have given out this serial number. Name the requester, or mark the key.");
    }
    return found.stream()
        .findFirst()
        .orElseThrow(() -> Refusal.notFound("serial number among those that you may revoke"));
  }

  private List<EnrollmentRow> withKeys(Set<String> keys) {
    return keys.stream().flatMap(key -> allowed("key_hash = ?", key).stream()).toList();
  }

  private List<EnrollmentRow> unexpired(List<EnrollmentRow> rows) {
    Instant now = clock.instant();
    return rows.stream()
        .filter(
            row ->
                row.route() == Route.ANY_CA
                    || row.certificate().filter(held -> now.isAfter(held.notAfter())).isEmpty())
        .sorted(Comparator.comparingLong(EnrollmentRow::seq))
        .toList();
  }

  private List<EnrollmentRow> allowed(String condition, String value) {
    return db.sql("select * from enrollments where " + condition + " and state not in (?, ?)")
        .params(value, EnrollmentState.REFUSED.toString(), EnrollmentState.FAILED.toString())
        .query(EnrollmentRow::read)
        .list();
  }
}
