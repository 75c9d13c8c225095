package org.kegver.web.internal.enroll;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.kegver.evidence.sibling.ledger.LedgerRow;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Json;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.sibling.pkix.Names;
import org.kegver.sibling.pkix.Request;
import org.kegver.web.internal.ledger.Ledger;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Each allowed key, with the requester and the names that it is permanently bound to. */
@Component
public record KeyHistory(JdbcClient db, Ledger ledger) {
  /** A key is in both tables if an import has verified it later, and then counts as verified. */
  private static final String FIND =
      """
      select requester_id, names_hash, first_seq, latest_seq, true as verified from verified_keys where key_hash = ?
      union all select requester_id, names_hash, first_seq, latest_seq, false from unproved_keys where key_hash = ?
      """;

  /**
   * A key that is verified, or was allowed without proof.
   *
   * @param firstSeq the decision that first allowed it, which holds its transcript if it is
   *     verified
   * @param latestSeq the last decision that allowed it
   */
  public record Known(
      String requesterId, String namesHash, long firstSeq, long latestSeq, boolean verified) {}

  public Optional<Known> find(String keyHash) {
    return db
        .sql(FIND)
        .params(keyHash, keyHash)
        .query(
            (row, number) ->
                new Known(
                    row.getString("requester_id"),
                    row.getString("names_hash"),
                    row.getLong("first_seq"),
                    row.getLong("latest_seq"),
                    row.getBoolean("verified")))
        .list()
        .stream()
        .max(Comparator.comparing(Known::verified));
  }

  /** Whether this requester, or one of these names, has had a verified key. */
  boolean hadVerifiedKey(Optional<String> requesterId, Names names) {
    return holders(requesterId, names).stream()
        .anyMatch(
            holder ->
                db.sql("select 1 from verified_holders where holder = ?")
                    .param(holder)
                    .query(Integer.class)
                    .optional()
                    .isPresent());
  }

  /** Whether a request for this key was refused because its parameters were distrusted. */
  boolean wasDistrusted(String keyHash) {
    return db.sql("select seq from enrollments where key_hash = ? and decision = ? limit 1")
        .params(keyHash, Objection.distrusted().code())
        .query(Long.class)
        .optional()
        .isPresent();
  }

  /** A hash for the requester and for each name. Hosts may share a subject, so it comes last. */
  public static List<String> holders(Optional<String> requesterId, Names names) {
    List<String> all = new ArrayList<>();
    names.withImpliedName().altNames().forEach(name -> all.add("name " + name.comparable()));
    if (all.isEmpty() && !names.subject().isEmpty()) {
      all.add("subject " + names.subject().text());
    }
    requesterId.ifPresent(id -> all.add("requester " + id));
    return all.stream().map(text -> Bytes.utf8(text).sha256().hex()).toList();
  }

  /**
   * Whether a request has the names that the key was allowed for. A renewal takes its names from
   * the certificate, in which a CA may have sorted the subject, dropped a part of it, or repeated
   * its host as a name.
   */
  boolean isFor(Known key, Submission submission) {
    if (key.namesHash().equals(namesHash(LedgerRow.Decision.Facts.of(submission.report())))) {
      return true;
    }
    Names first = firstNames(key);
    return Stream.of(first, first.withImpliedName()).anyMatch(submission.names()::isSameAs)
        || wasIssuedWith(submission.report().keyHash().orElseThrow(), submission.names());
  }

  /** Whether the newest certificate that the service gave out for the key has these names. */
  private boolean wasIssuedWith(String keyHash, Names asked) {
    return db.sql(
            "select certificate_seq from enrollments where key_hash = ? and certificate_seq is not null and route in (?, ?) order by seq desc limit 1")
        .params(keyHash, Route.API.toString(), Route.EST.toString())
        .query(Long.class)
        .optional()
        .map(seq -> ledger.read(seq, LedgerRow.Issued.class))
        .filter(issued -> !issued.wasHandedBack())
        .flatMap(issued -> FormatException.orEmpty(() -> Certificate.decode(issued.certificate())))
        .filter(certificate -> certificate.key().hash().hex().equals(keyHash))
        .flatMap(certificate -> FormatException.orEmpty(() -> Names.of(certificate)))
        .filter(asked::isSameAs)
        .isPresent();
  }

  /** The Receipt that the key earned, from its sealed row, so that no table can make one up. */
  Bytes earnedReceipt(Known key, String keyHash) {
    LedgerRow.Decision first = ledger.read(key.firstSeq(), LedgerRow.Decision.class);
    return first
        .receipt()
        .filter(earned -> first.report().keyHash().equals(Optional.of(keyHash)))
        .orElseThrow(
            () ->
                Ledger.damaged(key.firstSeq(), new FormatException("it did not verify this key")));
  }

  /** The names in the request that the key was first allowed with. */
  public Names firstNames(Known key) {
    byte[] first = ledger.read(key.firstSeq(), LedgerRow.Decision.class).requestFile();
    return Names.of(FormatException.asInput(() -> Request.read(first)));
  }

  public boolean isCompromised(String keyHash) {
    return markedIn(keyHash).isPresent();
  }

  /** The ledger row that marked the key as compromised. */
  public Optional<Long> markedIn(String keyHash) {
    return db.sql("select seq from compromised_keys where key_hash = ?")
        .param(keyHash)
        .query(Long.class)
        .optional();
  }

  /** A hash of the subject and names that ignores the names' order and string types. */
  public static String namesHash(LedgerRow.Decision.Facts report) {
    Json names =
        new Json()
            .put("subject", report.subject())
            .put("names", report.names().stream().distinct().sorted().toList());
    return Bytes.utf8(names.toString()).sha256().hex();
  }
}
