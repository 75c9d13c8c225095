package org.kegver.web.internal.enroll;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.kegver.Receipt;
import org.kegver.Report;
import org.kegver.ca.sibling.keys.Finding;
import org.kegver.evidence.sibling.ledger.LedgerRow;
import org.kegver.evidence.sibling.ledger.PluginRecord;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.sibling.pkix.Names;
import org.kegver.sibling.pkix.Request;
import org.kegver.web.internal.Refusal;
import org.kegver.web.internal.SearchTerms;
import org.kegver.web.internal.ledger.Ledger;
import org.kegver.web.internal.requester.Caller;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Writes decisions and certificates into the ledger and its indexes, and finds them again. */
@Component
public record Decisions(JdbcClient db, KeyHistory keys, Ledger ledger) {
  public static final String ALLOWED = "allowed";

  private static final int MAX_SUBJECT = 2000;
  private static final int MAX_TERM = 255;
  private static final int MAX_TERMS = 1000;

  /**
   * A decision to record.
   *
   * @param request its DER, if it could be read
   * @param receipt what the certificate is to carry, if the key is verified and allowed
   * @param policy the row of the policy in force
   */
  public record Decided(
      Instant time,
      Route route,
      String requesterId,
      boolean usedCode,
      Optional<Bytes> request,
      Report report,
      String decision,
      String reason,
      boolean flagged,
      Optional<Bytes> receipt,
      EnrollmentState state,
      long policy,
      Optional<Caller> caller,
      List<Finding> findings,
      Optional<Imported> imported) {}

  /** Who imported a plugin's record, and how it differs from what its request shows. */
  public record Imported(String actor, PluginRecord record, Optional<String> disagreement) {}

  public Optional<EnrollmentRow> find(long seq) {
    return db.sql("select * from enrollments where seq = ?")
        .param(seq)
        .query(EnrollmentRow::read)
        .optional();
  }

  public EnrollmentRow get(long seq) {
    return find(seq).orElseThrow(() -> Refusal.notFound("enrollment"));
  }

  public Optional<EnrollmentRow> withCertificate(String certificateHash) {
    return db
        .sql("select * from enrollments where certificate_hash = ?")
        .param(certificateHash)
        .query(EnrollmentRow::read)
        .list()
        .stream()
        .findFirst();
  }

  /** Whether the ledger has a certificate with this one's key and serial number. */
  public boolean hasSerialAndKeyOf(Certificate certificate) {
    return db.sql(
                "select count(*) from enrollments where serial = ? and key_hash = ? and route <> ?")
            .params(
                certificate.serialHex(), certificate.key().hash().hex(), Route.IMPORT.toString())
            .query(Long.class)
            .single()
        > 0;
  }

  LedgerRow.Issued certificateOf(EnrollmentRow row) {
    return ledger.read(row.certificate().orElseThrow().seq(), LedgerRow.Issued.class);
  }

  /** Returns the number of the decision. */
  public long record(Ledger.Writer writer, Decided decided) {
    Report report = decided.report();
    Optional<Long> earlier =
        decided
            .receipt()
            .flatMap(receipt -> report.keyHash())
            .flatMap(keys::find)
            .map(KeyHistory.Known::firstSeq);
    long seq =
        writer.append(
            new LedgerRow.Decision(
                decided.route().toString(),
                decided.requesterId(),
                decided.decision(),
                decided.reason(),
                decided.flagged(),
                earlier,
                decided.receipt(),
                decided.policy(),
                decided.caller().flatMap(Caller::certificateHash),
                decided.caller().flatMap(Caller::clientKey),
                decided.findings().stream().map(LedgerRow.Decision.KeyFinding::of).toList(),
                decided.imported().map(Imported::actor),
                decided.imported().flatMap(Imported::disagreement),
                decided.imported().map(Imported::record),
                LedgerRow.Decision.Facts.of(report),
                decided.request()));
    index(seq, decided, earlier.orElse(seq));
    decided
        .receipt()
        .ifPresent(
            receipt -> keys.noteAllowed(writer, seq, decided.requesterId(), report, receipt));
    return seq;
  }

  /** Indexes a decision that has no request under the subject and key in the plugin's record. */
  public void describe(long seq, String subject, Optional<String> keyHash) {
    db.sql("update enrollments set subject = ?, key_hash = ? where seq = ?")
        .param(cut(subject, MAX_SUBJECT))
        .param(keyHash.orElse(null))
        .param(seq)
        .update();
    indexNames(seq, SearchTerms.ofSubjectText(subject));
  }

  public void recordCertificate(
      Ledger.Writer writer,
      long enrollment,
      String issuer,
      Certificate certificate,
      List<Bytes> chain) {
    long seq =
        writer.append(
            new LedgerRow.Issued(
                enrollment, issuer, certificate.serialHex(), certificate.encoded(), chain));
    db.sql(
            "update enrollments set state = ?, lease_until = null, certificate_seq = ?, certificate_hash = ?, serial = ?, not_after = ?"
                + " where seq = ? and certificate_seq is null")
        .params(
            EnrollmentState.ISSUED.toString(),
            seq,
            certificate.encoded().sha256().hex(),
            cut(certificate.serialHex(), 130))
        .params(certificate.notAfter().toEpochMilli(), enrollment)
        .update();
  }

  private void index(long seq, Decided decided, long firstSeq) {
    Report report = decided.report();
    Optional<Receipt> receipt = decided.receipt().map(Bytes::toArray).map(Receipt::read);
    String subject = report.subject().orElse("");
    String title = subject.isEmpty() && !report.names().isEmpty() ? report.names().get(0) : subject;
    db.sql(
            "insert into enrollments (seq, decided_at, route, requester_id, subject, key_hash, request_hash, verdict, decision,"
                + " flagged, first_seq, verified_at, parameters, online, used_code, state, revocation_owed)"
                + " values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, false)")
        .params(
            seq,
            decided.time().toEpochMilli(),
            decided.route().toString(),
            decided.requesterId(),
            cut(title, MAX_SUBJECT))
        .param(report.keyHash().orElse(null))
        .param(decided.request().map(der -> der.sha256().hex()).orElse(null))
        .params(report.verdict().code(), decided.decision(), decided.flagged())
        .param(receipt.map(present -> firstSeq).orElse(null))
        .param(receipt.map(fields -> fields.verifiedAt().toEpochMilli()).orElse(null))
        .param(receipt.map(Receipt::parametersFingerprint).orElse(null))
        .param(receipt.map(Receipt::online).orElse(null))
        .params(decided.usedCode(), decided.state().toString())
        .update();
    indexNames(
        seq,
        SearchTerms.of(
            decided
                .request()
                .flatMap(der -> Request.tryRead(der.toArray()))
                .map(Names::of)
                .orElse(Names.NONE)));
    count(decided, receipt.map(fields -> fields.online() ? "online" : "offline").orElse("none"));
  }

  private void indexNames(long seq, List<String> values) {
    for (String term : terms(values)) {
      db.sql("insert into enrollment_names (name, seq) values (?, ?)").params(term, seq).update();
    }
  }

  private void count(Decided decided, String assurance) {
    long day = Math.floorDiv(decided.time().getEpochSecond(), Duration.ofDays(1).toSeconds());
    List<Object> key =
        List.of(day, decided.report().verdict().code(), decided.decision(), assurance);
    int updated =
        db.sql(
                "update daily_counts set total = total + 1 where epoch_day = ? and verdict = ? and decision = ? and assurance = ?")
            .params(key)
            .update();
    if (updated == 0) {
      db.sql(
              "insert into daily_counts (epoch_day, verdict, decision, assurance, total) values (?, ?, ?, ?, 1)")
          .params(key)
          .update();
    }
  }

  private static List<String> terms(List<String> values) {
    return values.stream()
        .filter(term -> !term.isEmpty())
        .map(term -> cut(term.toLowerCase(Locale.ROOT), MAX_TERM))
        .distinct()
        .limit(MAX_TERMS)
        .toList();
  }

  private static String cut(String text, int length) {
    if (text.length() <= length) {
      return text;
    }
    return text.substring(
        0, Character.isHighSurrogate(text.charAt(length - 1)) ? length - 1 : length);
  }
}
