package org.kegver.web.internal.migration;

import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.kegver.evidence.sibling.ledger.LedgerEntry;
import org.kegver.evidence.sibling.ledger.LedgerRow;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.web.internal.enroll.EnrollmentRow;
import org.kegver.web.internal.issuer.IssuingCas;
import org.kegver.web.internal.issuer.RevocationReason;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Fills the tables of V3__revocation.sql from the rows that a ledger already has. */
@Component
final class V3_1__fill_revocation_tables extends DataMigration {
  private static final int PAGE = 1000;

  /** A quote inside a value is escaped, so nobody's text can pass for this field. */
  private static final String FIELD = "\"clientCertificate\":\"";

  /** The enrollment whose certificate asked for another. */
  private record Earlier(long seq, String line) {}

  V3_1__fill_revocation_tables() {
    super("issuing_cas", "revocations", "key_lines", "replacements", "uncut_lines");
  }

  @Override
  void fill(JdbcClient db) throws FormatException {
    for (List<EnrollmentRow> page = after(db, 0);
        !page.isEmpty();
        page = after(db, page.get(page.size() - 1).seq())) {
      for (EnrollmentRow enrollment : page) {
        if (enrollment.origin().isPresent()) {
          addToLine(db, enrollment);
        }
        if (enrollment.certificate().isPresent()) {
          addCertificate(db, enrollment, enrollment.certificate().orElseThrow().seq());
        }
      }
    }
    db.sql(
            """
        insert into uncut_lines
        select distinct marked.key_hash from compromised_keys marked
        join key_lines own on own.key_hash = marked.key_hash
        join key_lines other on other.line = own.line
        where not exists (select 1 from compromised_keys too where too.key_hash = other.key_hash)
        """)
        .update();
  }

  private static List<EnrollmentRow> after(JdbcClient db, long seq) {
    return db.sql(
            "select * from enrollments where seq > ? and (first_seq is not null or certificate_seq is not null) order by seq limit ?")
        .params(seq, PAGE)
        .query(EnrollmentRow::read)
        .list();
  }

  /** Adds the key to its line. SQL extracts the one field, as a decision has tens of kilobytes. */
  private static void addToLine(JdbcClient db, EnrollmentRow enrollment) {
    Optional<Earlier> earlier =
        db.sql(
                "select substring(body from position(? in body) + ? for 64) from ledger where seq = ?")
            .params(FIELD, FIELD.length(), enrollment.seq())
            .query(String.class)
            .optional()
            .filter(hash -> hash.matches("[0-9a-f]{64}"))
            .flatMap(hash -> withCertificate(db, hash));
    earlier.ifPresent(
        found ->
            db.sql("insert into replacements (seq, replaces) values (?, ?)")
                .params(enrollment.seq(), found.seq())
                .update());
    String key = enrollment.keyHash().orElseThrow();
    if (db.sql("select line from key_lines where key_hash = ?")
        .param(key)
        .query(String.class)
        .optional()
        .isEmpty()) {
      db.sql("insert into key_lines (key_hash, line, added_at) values (?, ?, ?)")
          .params(
              key, earlier.map(Earlier::line).orElse(key), enrollment.decidedAt().toEpochMilli())
          .update();
    }
  }

  private static Optional<Earlier> withCertificate(JdbcClient db, String hash) {
    return db.sql(
            "select seq, line from enrollments join key_lines on key_lines.key_hash = enrollments.key_hash where certificate_hash = ? limit 1")
        .param(hash)
        .query((row, number) -> new Earlier(row.getLong(1), row.getString(2)))
        .optional();
  }

  /** Before schema version 3, a key compromise was the only reason for a revocation. */
  private static void addCertificate(JdbcClient db, EnrollmentRow enrollment, long row)
      throws FormatException {
    String body =
        db.sql("select body from ledger where seq = ?").param(row).query(String.class).single();
    LedgerRow.Issued issued =
        new LedgerEntry(row, Instant.EPOCH, "certificate", body).readAs(LedgerRow.Issued.class);
    List<Bytes> chain = issued.chain();
    Optional<String> caId = IssuingCas.id(chain);
    if (caId.isPresent()) {
      Certificate certificate = Certificate.decode(issued.certificate());
      new IssuingCas(db, Clock.systemUTC())
          .note(IssuingCas.signerOf(certificate, issued.issuer(), chain));
    }
    if (enrollment.revokedAt().isPresent()) {
      db.sql("insert into revocations (enrollment, reason, seq, ca_id) values (?, ?, ?, ?)")
          .params(enrollment.seq(), RevocationReason.KEY_COMPROMISE.toString(), row)
          .param(caId.orElse(null))
          .update();
    }
  }
}
