package org.kegver.web.internal.enroll;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.kegver.evidence.sibling.ledger.WorkloadIdentity;
import org.kegver.sibling.base.Text;
import org.kegver.web.internal.issuer.RevocationReason;
import org.kegver.web.internal.requester.Caller;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * Tracks lines, which are chains of renewals. Using a code begins a line, and a key enrolled with a
 * client certificate joins the line of that certificate's key. So a line holds one host's keys over
 * the years, and any keys that a thief enrolled with a stolen one.
 */
@Component
public record RenewalLines(
    JdbcClient db,
    Decisions decisions,
    KeyHistory keys,
    PolicySettings policy,
    LostRevocations lost) {
  private static final Duration WEEK = Duration.ofDays(7);

  /** This key and all others of its line. A key from another CA has no row, but can begin one. */
  public Set<String> keysWith(String keyHash) {
    String line = lineOf(keyHash);
    Set<String> found = new LinkedHashSet<>(List.of(keyHash, line));
    found.addAll(
        db.sql("select key_hash from key_lines where line = ? order by added_at")
            .param(line)
            .query((row, number) -> row.getString(1))
            .list());
    return found;
  }

  /** The allowed enrollments of this key's line, newest first. */
  public List<EnrollmentRow> enrollmentsWith(String keyHash) {
    return keysWith(keyHash).stream()
        .flatMap(
            key ->
                db
                    .sql("select * from enrollments where key_hash = ? and state <> ?")
                    .params(key, EnrollmentState.REFUSED.toString())
                    .query(EnrollmentRow::read)
                    .list()
                    .stream())
        .sorted(Comparator.comparingLong(EnrollmentRow::seq).reversed())
        .toList();
  }

  /** Why a certificate no longer proves who its holder is, as a clause; empty if it does. */
  public Optional<String> flaw(Caller.ClientCertificate shown) {
    if (keys.isCompromised(shown.keyHash())) {
      return Optional.of("is for a key that is marked as compromised");
    }
    return decisions
        .withCertificate(shown.hash())
        .flatMap(this::flaw)
        .or(() -> lost.find(shown.hash()).map(entry -> "is revoked"));
  }

  /** Checks the client certificate again inside a write, as it may have been revoked meanwhile. */
  Optional<Objection> toCredential(Caller caller) {
    // Otherwise a certificate would renew for ever after its service account is gone.
    if (WorkloadIdentity.owns(caller.requesterId()) && caller.certificate().isPresent()) {
      return Optional.of(
          Objection.forbidden(
              "jwt-required",
              "A workload renews with a JWT, not with its certificate. Give --jwt-file."));
    }
    return caller
        .certificate()
        .flatMap(this::flaw)
        .map(
            clause ->
                Objection.revoked("The client certificate " + clause + ". Enroll with a code."));
  }

  /** Why the holder of a client certificate for this key may not enroll another key now. */
  Optional<Objection> toNewKey(String clientKey, Instant now) {
    if (keys.isCompromised(clientKey)) {
      return Optional.of(
          Objection.flagged(
              "key-compromised",
              "The ticket was given for a key that is marked as compromised. Enroll with a code."));
    }
    long recent =
        db.sql("select count(*) from key_lines where line = ? and added_at > ?")
            .params(lineOf(clientKey), now.minus(WEEK).toEpochMilli())
            .query(Long.class)
            .single();
    return toRecentKeys(recent);
  }

  /** Each of a workload's keys begins a line, so the limit on new keys holds for its instance. */
  Optional<Objection> toWorkloadKey(String requesterId, Instant now) {
    return WorkloadIdentity.owns(requesterId)
        ? toRecentKeys(
            db.sql("select count(*) from workload_keys where requester_id = ? and added_at > ?")
                .params(requesterId, now.minus(WEEK).toEpochMilli())
                .query(Long.class)
                .single())
        : Optional.empty();
  }

  private Optional<Objection> toRecentKeys(long recent) {
    return recent < policy.maxNewKeys()
        ? Optional.empty()
        : Optional.of(
            Objection.forbidden(
                "too-many-keys",
                "This host has enrolled "
                    + Text.count(recent, "new key")
                    + " in 7 days, which is the limit. Renew the present key, or wait."));
  }

  /**
   * A certificate stays usable after one replacement, because its holder may have lost the answer.
   * Once the replacement has itself been replaced, the holder must have received it.
   */
  Optional<String> flaw(EnrollmentRow row) {
    if (row.revokedAt().isPresent()) {
      return Optional.of("is revoked");
    }
    if (exists(
        "join replacements later on later.replaces = newer.seq join enrollments on enrollments.seq = later.seq"
            + " where newer.replaces = ? and certificate_seq is not null",
        row.seq())) {
      return Optional.of(
          "has been replaced twice. If that was not you, someone has a copy of its key, and an administrator should revoke its serial number for keyCompromise");
    }
    // Otherwise a retired host could enroll again with its previous certificate.
    return exists(
            "join revocations on enrollment = newer.seq where newer.replaces = ? and reason <> ?",
            row.seq(),
            RevocationReason.SUPERSEDED.toString())
        ? Optional.of("was replaced by one that is revoked")
        : Optional.empty();
  }

  private boolean exists(String rest, Object... values) {
    return db.sql("select newer.seq from replacements newer " + rest + " limit 1")
        .params(values)
        .query(Long.class)
        .optional()
        .isPresent();
  }

  private String lineOf(String keyHash) {
    return db.sql("select line from key_lines where key_hash = ?")
        .param(keyHash)
        .query(String.class)
        .optional()
        .orElse(keyHash);
  }
}
