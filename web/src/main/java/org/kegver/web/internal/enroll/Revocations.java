package org.kegver.web.internal.enroll;

import java.io.IOException;
import java.math.BigInteger;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.kegver.internal.Json;
import org.kegver.internal.format.FormatException;
import org.kegver.internal.pkix.Certificate;
import org.kegver.web.internal.Refusal;
import org.kegver.web.internal.issuer.Issuer;
import org.kegver.web.internal.ledger.Bodies;
import org.kegver.web.internal.ledger.Ledger;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;
import tools.jackson.databind.JsonNode;

/** Compromised keys, and the revocation of their certificates. */
@Component
public final class Revocations {
  private static final Logger LOG = LoggerFactory.getLogger(Revocations.class);

  /**
   * What came of marking a key.
   *
   * @param revoked certificates that their issuer has revoked
   * @param owed those whose issuer has not confirmed it yet; the service keeps trying
   * @param elsewhere enrollments whose certificate the service never saw, to be revoked by hand
   */
  public record Marked(String keyHash, long revoked, long owed, long elsewhere) {}

  private final Ledger ledger;
  private final Bodies bodies;
  private final KeyHistory keys;
  private final Issuer issuer;
  private final JdbcClient db;

  Revocations(Ledger ledger, Bodies bodies, KeyHistory keys, Issuer issuer, JdbcClient db) {
    this.ledger = ledger;
    this.bodies = bodies;
    this.keys = keys;
    this.issuer = issuer;
    this.db = db;
  }

  /**
   * Refuses the key for good, also one that the service has not seen, and revokes its certificates.
   */
  public Marked markCompromised(String actor, String givenHash, String reason) {
    String keyHash = givenHash.strip().toLowerCase(Locale.ROOT);
    if (!keyHash.matches("[0-9a-f]{64}")) {
      throw Refusal.badInput("A key hash has 64 hexadecimal digits.");
    }
    ledger.run(
        writer -> {
          if (!keys.isCompromised(keyHash)) {
            long seq =
                writer.action(
                    actor,
                    "mark-compromised",
                    new Json().put("keyHash", keyHash).put("reason", reason));
            db.sql("insert into compromised_keys (key_hash, seq, marked_at) values (?, ?, ?)")
                .params(keyHash, seq, writer.now().toEpochMilli())
                .update();
            revokeIfCompromised(writer, keyHash);
          }
        });
    tell(rows("key_hash = ? and revocation_owed", keyHash));
    long owed = rows("key_hash = ? and revocation_owed", keyHash).size();
    return new Marked(
        keyHash,
        rows("key_hash = ? and revoked_at is not null", keyHash).size() - owed,
        owed,
        rows("key_hash = ? and state = ?", keyHash, State.HANDED_OVER.toString()).size());
  }

  /** The serial numbers that the present issuer has revoked, and when. */
  public Map<BigInteger, Instant> revokedSerials() {
    Map<BigInteger, Instant> serials = new LinkedHashMap<>();
    for (EnrollmentRow row : rows("revoked_at >= 0 and not revocation_owed")) {
      serials.put(
          new BigInteger(row.certificate().orElseThrow().serial(), 16),
          row.revokedAt().orElseThrow());
    }
    return serials;
  }

  void revokeIfCompromised(Ledger.Writer writer, String keyHash) {
    if (keys.isCompromised(keyHash)) {
      db.sql(
              "update enrollments set revoked_at = ?, revocation_owed = true where key_hash = ? and certificate_seq is not null and revoked_at is null")
          .params(writer.now().toEpochMilli(), keyHash)
          .update();
    }
  }

  @Scheduled(fixedDelay = 1, timeUnit = TimeUnit.MINUTES)
  void retry() {
    tell(rows("revoked_at >= 0 and revocation_owed"));
  }

  /** A certificate of an earlier issuer stays owed, since nobody here can revoke it. */
  private void tell(List<EnrollmentRow> owed) {
    for (EnrollmentRow row : owed) {
      JsonNode body = bodies.of(row.certificate().orElseThrow().seq());
      if (!body.path("issuer").asString().equals(issuer.name())) {
        continue;
      }
      try {
        issuer.revoke(Certificate.decode(Bodies.der(body.path("certificate"))));
        ledger.run(writer -> confirm(writer, row));
      } catch (IOException | FormatException e) {
        LOG.atWarn()
            .addKeyValue("enrollment", row.seq())
            .addKeyValue("reason", e.getMessage())
            .log("the issuer did not revoke");
      }
    }
  }

  private void confirm(Ledger.Writer writer, EnrollmentRow row) {
    if (db.sql("update enrollments set revocation_owed = false where seq = ? and revocation_owed")
            .param(row.seq())
            .update()
        == 1) {
      writer.append(
          "revocation",
          new Json()
              .put("enrollment", row.seq())
              .put("serial", row.certificate().orElseThrow().serial()));
    }
  }

  private List<EnrollmentRow> rows(String condition, Object... values) {
    return db.sql("select * from enrollments where " + condition)
        .params(values)
        .query(EnrollmentRow::read)
        .list();
  }
}
