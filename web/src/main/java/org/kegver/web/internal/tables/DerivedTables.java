package org.kegver.web.internal.tables;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.kegver.evidence.sibling.ledger.LedgerAction;
import org.kegver.evidence.sibling.ledger.LedgerRow;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.pkix.Request;
import org.kegver.web.internal.ledger.Projection;
import org.kegver.web.internal.ledger.SealedRow;
import org.kegver.web.internal.ledger.Statements;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Hands each ledger row to the tables that it concerns. No other code writes those tables. */
@Component
public final class DerivedTables implements Projection {
  /** Raise this whenever a row that is already stored would lead to other entries. */
  private static final int VERSION = 1;

  private static final List<String> TABLES =
      List.of(
          """
          rebuilds policies imports parameter_sets accounts account_rows requesters grants tickets ticket_clients
          enrollments enrollment_names daily_counts verified_keys key_lines replacements issuing_cas
          workload_keys unproved_keys verified_holders handed_back
          compromised_keys uncut_lines revocations certificate_cas stops ticket_ends lost_revocations
          grant_details
          certificates unproved_clients tallies
          """
              .split("\\s+"));

  @Override
  public List<String> tables() {
    return TABLES;
  }

  @Override
  public int version() {
    return VERSION;
  }

  @Override
  public void apply(Statements statements, SealedRow stored, LedgerRow row) throws FormatException {
    Sql sql = new Sql(statements);
    if (row instanceof LedgerRow.ParameterSet set) {
      // A set that gets its statements later has a second row, which keeps any distrust.
      sql.updateOrInsert(
          "update parameter_sets set seq = ?, pem = ?, ticket_key = ? where fingerprint = ?",
          "insert into parameter_sets (seq, pem, ticket_key, fingerprint) values (?, ?, ?, ?)",
          stored.seq(),
          set.pem(),
          Optional.of(stored.annex()).filter(ticketKey -> !ticketKey.isEmpty()),
          set.fingerprint());
    } else if (row instanceof LedgerAction.DistrustParameters distrust) {
      sql.update(
          "update parameter_sets set distrusted_from = ? where fingerprint = ?",
          distrust.from(),
          distrust.fingerprint());
    } else if (row instanceof LedgerRow.PolicyVersion policy) {
      sql.update(
          "insert into %s (seq, digest) values (?, ?)"
              .formatted(policy.requireTicket().isPresent() ? "imports" : "policies"),
          stored.seq(),
          Bytes.utf8(stored.entry().body()).sha256().hex());
    } else if (row instanceof LedgerAction.StopIssuing stop) {
      sql.update("insert into stops (seq, reason) values (?, ?)", stored.seq(), stop.reason());
    } else if (row instanceof LedgerAction.Rebuild) {
      sql.update("delete from stops");
      sql.update("insert into rebuilds (seq) values (?)", stored.seq());
    }
    new AccountTables(sql, stored).apply(row);
    new RequesterTables(sql, stored).apply(row);
    if (row instanceof LedgerRow.Decision decision) {
      // A request is large, so it is read once for all tables.
      Optional<Request> request = decision.request().flatMap(der -> Request.tryRead(der.toArray()));
      new EnrollmentTables(sql, stored).decided(decision, request);
      new UnprovedClientTables(sql, stored).decided(decision, request);
    }
    new EnrollmentTables(sql, stored).apply(row);
    new RevocationTables(sql, stored).apply(row);
    new CertificateTables(sql, stored).apply(row);
    new UnprovedClientTables(sql, stored).apply(row);
    new UnreturnedKeyTables(sql, stored).apply(row);
    Optional<RecordedCertificate> certificate = RecordedCertificate.of(sql, row);
    if (certificate.isPresent()) {
      new CertificateTables(sql, stored).add(certificate.orElseThrow());
      new UnprovedClientTables(sql, stored).add(certificate.orElseThrow());
      new UnreturnedKeyTables(sql, stored).add(certificate.orElseThrow());
    }
  }

  @Override
  public Map<Long, String> earlierAnnexes(Statements statements) throws FormatException {
    JdbcClient db = statements.db();
    Map<Long, String> annexes = new HashMap<>();
    RowCallbackHandler add = row -> annexes.put(row.getLong(1), row.getString(2));
    db.sql("select seq, ticket_key from parameter_sets where ticket_key is not null").query(add);
    db.sql("select seq, code_hash from requesters where code_hash is not null").query(add);
    db.sql("select seq, '" + RequesterTables.BY_CERTIFICATE + "' from tickets where not by_code")
        .query(add);
    annexes.putAll(AccountTables.earlierAnnexes(new Sql(statements)));
    return annexes;
  }
}
