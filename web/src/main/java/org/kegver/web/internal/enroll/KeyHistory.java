package org.kegver.web.internal.enroll;

import java.util.Optional;
import java.util.stream.Stream;
import org.kegver.evidence.sibling.ledger.LedgerRow;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Json;
import org.kegver.sibling.pkix.Names;
import org.kegver.sibling.pkix.Request;
import org.kegver.web.internal.ledger.Ledger;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Each verified key, with the requester and the names that it is permanently bound to. */
@Component
public record KeyHistory(JdbcClient db, Ledger ledger) {
  /**
   * A verified key.
   *
   * @param firstSeq the decision that holds its transcript
   * @param latestSeq the last decision that allowed it
   */
  public record Known(
      String requesterId, String namesHash, long firstSeq, long latestSeq, Bytes receipt) {}

  public Optional<Known> find(String keyHash) {
    return db.sql("select * from verified_keys where key_hash = ?")
        .param(keyHash)
        .query(
            (row, number) ->
                new Known(
                    row.getString("requester_id"),
                    row.getString("names_hash"),
                    row.getLong("first_seq"),
                    row.getLong("latest_seq"),
                    Bytes.fromHex(row.getString("receipt"))))
        .optional();
  }

  /**
   * Whether a request has the names that the key was verified for. A renewal takes its names from
   * the certificate, in which a CA may have sorted the subject or repeated its host as a name.
   */
  boolean isFor(Known key, Submission submission) {
    if (key.namesHash().equals(namesHash(LedgerRow.Decision.Facts.of(submission.report())))) {
      return true;
    }
    Names first = firstNames(key);
    return Stream.of(first, first.withImpliedName()).anyMatch(submission.names()::isSameAs);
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

  /** The names in the request that the key was verified with. */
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
