package org.kegver.web.internal.tables;

import java.util.Optional;
import org.kegver.evidence.sibling.ledger.LedgerRow;
import org.kegver.evidence.sibling.ledger.WorkloadIdentity;
import org.kegver.sibling.pkix.Names;
import org.kegver.web.internal.enroll.KeyHistory;
import org.kegver.web.internal.ledger.SealedRow;

/** The tables of allowed keys and of their lines of renewals. */
record KeyTables(Sql sql, SealedRow stored) {
  /** The enrollment whose certificate asked for another. */
  private record Earlier(long seq, String keyHash) {}

  /** Takes a decision that allowed a key. A key that is renewed stays in its line. */
  void add(LedgerRow.Decision row, Names names, Optional<String> binding) {
    String key = row.report().keyHash().orElseThrow();
    Optional<Earlier> earlier =
        row.clientCertificate()
            .flatMap(
                hash ->
                    sql.first(
                        Earlier.class,
                        "select seq, key_hash from enrollments where certificate_hash = ? order by seq limit 1",
                        hash));
    earlier.ifPresent(
        found ->
            sql.update(
                "insert into replacements (seq, replaces) values (?, ?)",
                stored.seq(),
                found.seq()));
    String table = row.receipt().isPresent() ? "verified_keys" : "unproved_keys";
    if (sql.changes(
        "update " + table + " set latest_seq = ? where key_hash = ?", stored.seq(), key)) {
      return;
    }
    insert(row, key, names);
    // An import can verify a key that was allowed without proof, which then keeps its line.
    if (row.imported().isPresent() && sql.exists("key_lines where key_hash = ?", key)) {
      return;
    }
    if (WorkloadIdentity.owns(row.requester())) {
      sql.update(
          "insert into workload_keys (requester_id, seq, added_at) values (?, ?, ?)",
          row.requester(),
          stored.seq(),
          stored.entry().time());
    }
    // An adopted row names only the certificate that asked, and not its key.
    Optional<String> parent =
        row.clientKey()
            .or(() -> earlier.map(Earlier::keyHash))
            .or(() -> binding.flatMap(this::askedFor));
    sql.update(
        "insert into key_lines (key_hash, line, added_at) values (?, ?, ?)",
        key,
        parent.map(this::lineOf).orElse(key),
        row.decidedAt(stored.entry().time()));
  }

  private void insert(LedgerRow.Decision row, String key, Names names) {
    String namesHash = KeyHistory.namesHash(row.report());
    if (row.receipt().isEmpty()) {
      sql.update(
          "insert into unproved_keys (key_hash, requester_id, names_hash, first_seq, latest_seq) values (?, ?, ?, ?, ?)",
          key,
          row.requester(),
          namesHash,
          stored.seq(),
          stored.seq());
      return;
    }
    sql.update(
        "insert into verified_keys (key_hash, requester_id, names_hash, first_seq, latest_seq, receipt) values (?, ?, ?, ?, ?, ?)",
        key,
        row.requester(),
        namesHash,
        stored.seq(),
        stored.seq(),
        row.receipt().orElseThrow().hex());
    for (String holder : KeyHistory.holders(Optional.of(row.requester()), names)) {
      sql.update(
          "insert into verified_holders (holder, seq) select cast(? as varchar), cast(? as bigint)"
              + " where not exists (select 1 from verified_holders where holder = ?)",
          holder,
          stored.seq(),
          holder);
    }
  }

  private Optional<String> askedFor(String binding) {
    return sql.first(
        String.class, "select key_hash from ticket_clients where binding = ?", binding);
  }

  private String lineOf(String key) {
    return sql.first(String.class, "select line from key_lines where key_hash = ?", key)
        .orElse(key);
  }
}
