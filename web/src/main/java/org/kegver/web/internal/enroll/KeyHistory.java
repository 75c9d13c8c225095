package org.kegver.web.internal.enroll;

import java.util.List;
import java.util.Optional;
import org.kegver.Report;
import org.kegver.internal.Bytes;
import org.kegver.internal.Json;
import org.kegver.internal.format.FormatException;
import org.kegver.internal.format.ReceiptCodec;
import org.kegver.web.internal.issuer.ImpliedName;
import org.kegver.web.internal.ledger.Ledger;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Each verified key, with the requester and the names that it belongs to for good. */
@Component
public final class KeyHistory {
  /**
   * A verified key.
   *
   * @param firstSeq the decision that holds its transcript
   * @param latestSeq the last decision that allowed it
   */
  public record Known(
      String requesterId, String namesHash, long firstSeq, long latestSeq, Bytes receipt) {
    /** A renewal may also ask for the name that the built-in CA took from the key's subject. */
    boolean isFor(Report report) {
      return namesHash.equals(KeyHistory.namesHash(report))
          || (ImpliedName.isAllOf(report.names(), report.subject().orElse(""))
              && namesHash.equals(KeyHistory.namesHash(report, List.of())));
    }
  }

  private final JdbcClient db;

  KeyHistory(JdbcClient db) {
    this.db = db;
  }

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

  public boolean isCompromised(String keyHash) {
    return db.sql("select seq from compromised_keys where key_hash = ?")
        .param(keyHash)
        .query(Long.class)
        .optional()
        .isPresent();
  }

  /** The same for two requests that differ only in the order or the string types of their names. */
  public static String namesHash(Report report) {
    return namesHash(report, report.names());
  }

  private static String namesHash(Report report, List<String> altNames) {
    Json names =
        new Json()
            .put("subject", report.subject())
            .put("names", altNames.stream().distinct().sorted().toList());
    return Bytes.utf8(names.toString()).sha256().hex();
  }

  /** The fields of a Receipt that the service made. */
  public static ReceiptCodec.Value fields(Bytes receipt) {
    try {
      return ReceiptCodec.decode(receipt);
    } catch (FormatException e) {
      throw new IllegalStateException("a stored Receipt is damaged", e);
    }
  }

  void noteAllowed(
      Ledger.Writer writer, long seq, String requesterId, Report report, Bytes receipt) {
    String keyHash = report.keyHash().orElseThrow();
    if (db.sql("update verified_keys set latest_seq = ? where key_hash = ?")
            .params(seq, keyHash)
            .update()
        == 0) {
      db.sql(
              "insert into verified_keys (key_hash, requester_id, names_hash, first_seq, latest_seq, receipt) values (?, ?, ?, ?, ?, ?)")
          .params(keyHash, requesterId, namesHash(report), seq, seq, receipt.hex())
          .update();
    }
  }
}
