package org.kegver.evidence.sibling.ledger;

import static org.kegver.sibling.base.FormatException.require;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;

/**
 * The checkpoints that were kept outside the service. If a chain contradicts one, this finds the
 * restore that may be the cause. That only adds advice to the fault, and never excuses it.
 */
public final class KeptCheckpoints {
  /** A start writes only a few rows before it accepts a restore. */
  private static final int ROWS_OF_A_START = 32;

  private static final int MAX_ROWS_SHOWN = 20;

  private record Signed(Bytes hash, Instant time) {}

  private record Restore(long row, Instant time, long lastRow) {
    boolean lost(long seq, Signed signed) {
      return seq > lastRow && signed.time.isBefore(time);
    }
  }

  private final NavigableMap<Long, Signed> kept = new TreeMap<>();
  private final List<Restore> restores = new ArrayList<>();
  private long contradicted;
  private long lastNoted;

  /** The caller must have checked the signature. */
  public void add(Checkpoint checkpoint) throws FormatException {
    Signed earlier =
        kept.putIfAbsent(checkpoint.seq(), new Signed(checkpoint.hash(), checkpoint.time()));
    require(
        earlier == null || earlier.hash.equals(checkpoint.hash()),
        "another signed checkpoint gives row "
            + checkpoint.seq()
            + " another hash, so the ledger was restored or rewritten, or these are of two ledgers."
            + " After a restore, set aside the checkpoints that are older than its accept-restore"
            + " row and lie beyond that row's lastRow");
  }

  public boolean has(long seq) {
    return kept.containsKey(seq);
  }

  /** The row of the newest checkpoint, or 0. */
  long last() {
    return kept.isEmpty() ? 0 : kept.lastKey();
  }

  /** Whether no checkpoint gives this row another hash. One that does is remembered. */
  public boolean agree(long seq, Bytes hash) {
    Signed signed = kept.get(seq);
    boolean agrees = signed == null || signed.hash.equals(hash);
    contradicted = agrees ? contradicted : seq;
    return agrees;
  }

  /** Remembers that the chain ends at this row, although it should be longer. */
  public void cutAfter(long rows) {
    Long next = kept.higherKey(rows);
    contradicted = next == null ? contradicted : next;
  }

  /** Takes note of a row, if it accepts a restore. */
  public void note(LedgerEntry entry) {
    lastNoted = entry.seq();
    if (!kept.isEmpty() && entry.body().contains("accept-restore")) {
      FormatException.orEmpty(() -> entry.read(LedgerAction.AcceptRestore.class))
          .flatMap(row -> row)
          .filter(row -> row.lastRow() >= entry.seq() - ROWS_OF_A_START)
          .ifPresent(row -> restores.add(new Restore(entry.seq(), entry.time(), row.lastRow())));
    }
  }

  /** Whether a checkpoint is contradicted, and a row to come could still explain that. */
  public boolean awaitsRestore() {
    return contradicted > 0 && lastNoted < contradicted + ROWS_OF_A_START;
  }

  /** Sentences to append to the fault, or nothing if no restore explains it. */
  public String advice() {
    Signed signed = kept.get(contradicted);
    return restores.stream()
        .filter(restore -> signed != null && restore.lost(contradicted, signed))
        .findFirst()
        .map(this::advice)
        .orElse("");
  }

  private String advice(Restore restore) {
    List<Long> lost =
        kept.entrySet().stream()
            .filter(entry -> restore.lost(entry.getKey(), entry.getValue()))
            .map(entry -> entry.getKey())
            .toList();
    String rows =
        lost.stream().limit(MAX_ROWS_SHOWN).map(String::valueOf).collect(Collectors.joining(", "));
    return (" Row %s records a restore, at %s, of a backup that ended at row %s. A forger with the"
            + " ledger key could write that too, so have the restore confirmed. Then set aside the"
            + " kept checkpoints that lie beyond row %s and are older than that time (seq %s), and"
            + " run this again.")
        .formatted(
            restore.row,
            restore.time,
            restore.lastRow,
            restore.lastRow,
            lost.size() > MAX_ROWS_SHOWN ? rows + " and more" : rows);
  }
}
