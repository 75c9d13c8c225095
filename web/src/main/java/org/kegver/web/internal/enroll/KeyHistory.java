package org.kegver.web.internal.enroll;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.kegver.Report;
import org.kegver.internal.Bytes;
import org.kegver.internal.Json;
import org.kegver.internal.format.FormatException;
import org.kegver.internal.format.ReceiptCodec;
import org.kegver.internal.pkix.NameMatching;
import org.kegver.web.internal.Subjects;
import org.kegver.web.internal.issuer.ImpliedName;
import org.kegver.web.internal.ledger.Bodies;
import org.kegver.web.internal.ledger.Ledger;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import tools.jackson.databind.JsonNode;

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
      String requesterId, String namesHash, long firstSeq, long latestSeq, Bytes receipt) {}

  private final Bodies bodies;
  private final JdbcClient db;

  KeyHistory(JdbcClient db, Bodies bodies) {
    this.bodies = bodies;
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

  /**
   * Whether a request has the names that the key was verified for. A renewal takes its names from
   * the certificate, in which a CA may have sorted the subject or repeated its host as a name.
   */
  boolean isFor(Known key, Report report) {
    if (key.namesHash().equals(namesHash(report))) {
      return true;
    }
    JsonNode first = bodies.of(key.firstSeq()).path("report");
    String subject = report.subject().orElse("");
    Set<String> names =
        first.path("names").valueStream().map(JsonNode::asString).collect(Collectors.toSet());
    return sorted(first.path("subject").asString("")).equals(sorted(subject))
        && (names.equals(Set.copyOf(report.names()))
            || (names.isEmpty() && ImpliedName.isAllOf(report.names(), subject)));
  }

  /** Whether the key was verified for a subject and no alternative name. */
  public boolean hasOnlyASubject(String keyHash) {
    return find(keyHash)
        .filter(key -> bodies.of(key.firstSeq()).at("/report/names").isEmpty())
        .isPresent();
  }

  private static List<String> sorted(String subject) {
    return Subjects.attributes(NameMatching.foldCase(subject)).stream().sorted().toList();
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
    Json names =
        new Json()
            .put("subject", report.subject())
            .put("names", report.names().stream().distinct().sorted().toList());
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
