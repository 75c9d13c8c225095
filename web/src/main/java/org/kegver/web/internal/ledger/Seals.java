package org.kegver.web.internal.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.kegver.evidence.sibling.ledger.LedgerEntry;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.web.internal.Columns;
import org.kegver.web.internal.data.StorageKey;
import org.springframework.jdbc.core.simple.JdbcClient;

/**
 * Tells the rows that an instance of the service wrote from those that someone put into the
 * database. A seal is a MAC under the storage key, which is not in the database. It covers the
 * row's hash, and so all earlier rows too.
 */
public record Seals(JdbcClient db, StorageKey key) {
  private static final String SELECT =
      "select l.seq, l.hash, s.adopted, s.annex, s.seal from ledger l join ledger_seals s on s.seq = l.seq ";

  void add(Statements to, long seq, String hash, String annex, boolean adopted) {
    to.add(
        "insert into ledger_seals (seq, adopted, annex, seal) values (?, ?, ?, ?)",
        seq,
        adopted,
        annex,
        seal(seq, hash, annex, adopted));
  }

  /** Whether an instance wrote this head. */
  boolean cover(Ledger.Head head) {
    return head.equals(Ledger.Head.EMPTY)
        || db.sql(SELECT + "where l.seq = ? and l.hash = ?")
            .params(head.seq(), head.hash().hex())
            .query((row, number) -> holds(row))
            .optional()
            .orElse(false);
  }

  /** The newest row that an instance wrote. */
  Ledger.Head newest() {
    for (long before = Long.MAX_VALUE; ; ) {
      Optional<Map.Entry<Ledger.Head, Boolean>> found =
          db.sql(SELECT + "where l.seq < ? order by l.seq desc limit 1")
              .param(before)
              .query((row, number) -> Map.entry(Ledger.Head.read(row), holds(row)))
              .optional();
      if (found.isEmpty() || found.orElseThrow().getValue()) {
        return found.map(Map.Entry::getKey).orElse(Ledger.Head.EMPTY);
      }
      before = found.orElseThrow().getKey().seq();
    }
  }

  boolean areAbsent() {
    return areAbsent(db);
  }

  static boolean areAbsent(JdbcClient db) {
    return db.sql("select seq from ledger_seals limit 1").query(Long.class).optional().isEmpty();
  }

  /** The rows from first to last. It throws at the first that is missing, changed or unsealed. */
  public List<SealedRow> read(long first, long last) throws FormatException {
    List<Optional<SealedRow>> found =
        db.sql(
                """
                select l.*, s.adopted, s.annex, s.seal, (select p.hash from ledger p where p.seq = l.seq - 1) as previous
                from ledger l join ledger_seals s on s.seq = l.seq where l.seq between ? and ? order by l.seq
                """)
            .params(first, last)
            .query((row, number) -> verified(row))
            .list();
    List<SealedRow> rows = found.stream().flatMap(Optional::stream).toList();
    for (long seq = first; seq <= last; seq++) {
      int place = (int) (seq - first);
      FormatException.require(
          place < rows.size() && rows.get(place).seq() == seq,
          "row " + seq + " is missing, or is not as the service wrote it");
    }
    return rows;
  }

  private Optional<SealedRow> verified(ResultSet row) throws SQLException {
    LedgerEntry entry = Ledger.Row.read(row).entry();
    Bytes previous = entry.seq() == 1 ? LedgerEntry.GENESIS : new Columns(row).hash("previous");
    Bytes hash = LedgerEntry.link(previous, entry.digest());
    return holds(row) && hash.hex().equals(row.getString("hash"))
        ? Optional.of(new SealedRow(entry, hash, row.getString("annex"), row.getBoolean("adopted")))
        : Optional.empty();
  }

  private boolean holds(ResultSet row) throws SQLException {
    String expected =
        seal(
            row.getLong("seq"),
            row.getString("hash"),
            row.getString("annex"),
            row.getBoolean("adopted"));
    return MessageDigest.isEqual(expected.getBytes(UTF_8), row.getString("seal").getBytes(UTF_8));
  }

  private String seal(long seq, String hash, String annex, boolean adopted) {
    return key.mac("ledger-seal", Long.toString(seq), hash, annex, Boolean.toString(adopted));
  }
}
