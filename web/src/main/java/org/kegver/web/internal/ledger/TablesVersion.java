package org.kegver.web.internal.ledger;

import java.util.Optional;
import org.kegver.evidence.sibling.ledger.LedgerAction;
import org.kegver.sibling.base.FormatException;
import org.springframework.jdbc.core.simple.JdbcClient;

/** The {@linkplain Projection#version version} of the tables, as the sealed rows have it. */
final class TablesVersion {
  /** The version of release 0.1.0, whose rows had no seals. */
  private static final int BEFORE_SEALS = 0;

  /** The version with which every sealed ledger begins, until a rebuild's row names another. */
  private static final int FIRST = 1;

  private TablesVersion() {}

  /**
   * Reads the newest rebuild's row, which these tables point to. Someone who changes them can make
   * the answer too low, but cannot make it a version that no instance has recorded.
   */
  static int read(JdbcClient tables, Seals seals, Ledger.Head head) {
    return tables
        .sql("select seq from rebuilds order by seq desc limit 1")
        .query(Long.class)
        .optional()
        .flatMap(seq -> sealed(seals, seq))
        .flatMap(
            row -> FormatException.orEmpty(() -> row.entry().readAs(LedgerAction.Rebuild.class)))
        .flatMap(LedgerAction.Rebuild::tablesVersion)
        .orElseGet(
            () ->
                sealed(seals, head.seq()).filter(SealedRow::adopted).isPresent()
                    ? BEFORE_SEALS
                    : FIRST);
  }

  private static Optional<SealedRow> sealed(Seals seals, long seq) {
    return FormatException.orEmpty(() -> seals.read(seq, seq).get(0));
  }
}
