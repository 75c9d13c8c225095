package org.kegver.web.internal.ledger;

import java.time.Instant;
import java.util.Optional;
import org.kegver.evidence.sibling.ledger.LedgerEntry;
import org.kegver.evidence.sibling.ledger.LedgerRow;
import org.kegver.sibling.base.FormatException;

/**
 * A line of the journal: a ledger row, with what is needed to repeat it in a database that lacks
 * it. The components are the stored format.
 *
 * @param time in milliseconds since 1970
 * @param kind empty for a line that only says that all rows up to this one have been read
 * @param decision for a revocation, the hash of its enrollment's row, or else empty
 * @param issued for a revocation, the body of its certificate's row, or else empty
 */
public record JournalEntry(
    long seq,
    String hash,
    long time,
    String kind,
    String body,
    String annex,
    String decision,
    String issued) {

  /** What the row says. It is empty for a line that holds no row. */
  public Optional<LedgerRow> row() {
    return kind.isEmpty()
        ? Optional.empty()
        : FormatException.asInput(new LedgerEntry(seq, recordedAt(), kind, body)::row);
  }

  public Instant recordedAt() {
    return Instant.ofEpochMilli(time);
  }

  public Optional<LedgerRow.Issued> certificate() {
    return issued.isEmpty()
        ? Optional.empty()
        : Optional.of(
            FormatException.asInput(
                () ->
                    new LedgerEntry(seq, recordedAt(), "certificate", issued)
                        .readAs(LedgerRow.Issued.class)));
  }

  /** Whether this revokes a certificate that had not been issued yet. */
  boolean awaitsCertificate() {
    return !decision.isEmpty() && issued.isEmpty();
  }

  /** Leaves out the annex. */
  @Override
  public String toString() {
    return "JournalEntry[" + seq + "]";
  }
}
