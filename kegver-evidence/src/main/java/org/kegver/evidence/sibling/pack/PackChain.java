package org.kegver.evidence.sibling.pack;

import static org.kegver.sibling.base.FormatException.require;

import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.kegver.evidence.internal.format.Lines;
import org.kegver.evidence.internal.format.StrictJson;
import org.kegver.evidence.sibling.ledger.Checkpoint;
import org.kegver.evidence.sibling.ledger.KeptCheckpoints;
import org.kegver.evidence.sibling.ledger.LedgerEntry;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Text;
import tools.jackson.databind.node.ObjectNode;

/**
 * Follows a pack's chain, and shows that no row of the period was left out.
 *
 * <p>A digest hides its row's time, so the period's edges are known only from the whole rows and
 * the checkpoints around them: a checkpoint is later than its row, and earlier than the next one.
 */
final class PackChain {
  private interface LineSink {
    void accept(ObjectNode line) throws FormatException;
  }

  private record DigestLine(String digest) {}

  private record CheckpointLine(Checkpoint checkpoint) {}

  long rows;
  Bytes hash = LedgerEntry.GENESIS;

  private final PackFile pack;
  private final List<Bytes> keys;
  private final KeptCheckpoints kept = new KeptCheckpoints();
  private long keptThrough;
  private long signedThrough;
  private long lastBeforeStart;
  private long firstFromStart = Long.MAX_VALUE;
  private long lastBeforeEnd;
  private long firstFromEnd = Long.MAX_VALUE;

  PackChain(PackFile pack, List<Bytes> keys) {
    this.pack = pack;
    this.keys = keys;
  }

  /** A checkpoint may be newer than the pack, and then says nothing of it. */
  void keep(Checkpoint checkpoint) throws FormatException {
    requireSigned(checkpoint);
    kept.add(checkpoint);
    if (checkpoint.time().isBefore(pack.signature.time())) {
      dated(checkpoint.time(), checkpoint.seq(), checkpoint.seq() + 1);
    }
  }

  /** Passes on each whole row, and throws at the chain's first fault. */
  void follow(Consumer<LedgerEntry> whole) throws IOException, FormatException {
    read(line -> accept(line, whole));
    require(rows > 0 && signedThrough == rows, "no checkpoint signs the last row");
    if (lastBeforeEnd > rows) {
      kept.cutAfter(rows);
    }
    require(
        Math.max(lastBeforeEnd, pack.manifest.last()) <= rows,
        "the ledger once had more rows, so its tail was cut");
    require(
        firstFromStart > lastBeforeEnd
            || (pack.manifest.covers(firstFromStart) && pack.manifest.covers(lastBeforeEnd)),
        "rows "
            + firstFromStart
            + " to "
            + lastBeforeEnd
            + " are of the period, and some are left out");
  }

  /** Sentences to append to a fault, if a restore may be its cause. A pack hides no restore. */
  String restoreAdvice() throws IOException {
    if (!kept.awaitsRestore()) {
      return "";
    }
    try {
      read(
          line -> {
            if (line.has("body")) {
              kept.note(entry(line));
            }
          });
    } catch (FormatException laterThanTheFault) {
      // The rows before the damage may still hold the restore.
    }
    return kept.advice();
  }

  /** What the chain has not shown. */
  List<String> onTrust() {
    List<String> open = new ArrayList<>();
    long undated =
        Math.max(0, pack.manifest.first() - 1 - lastBeforeStart)
            + Math.max(0, Math.min(firstFromEnd - 1, rows) - pack.manifest.last());
    if (undated > 0) {
      open.add(
          "That the period does not include "
              + Text.count(undated, "hidden row")
              + " at its edges. No checkpoint dates them, so that rests on the service's signature on the pack.");
    }
    if (keptThrough < Math.min(rows, pack.manifest.last() + 1)) {
      open.add(
          "That the holder of the ledger key has not rewritten or cut the ledger"
              + (keptThrough == 0
                  ? ": no checkpoints kept elsewhere were given."
                  : " after row " + keptThrough + ", where the checkpoints kept elsewhere end."));
    } else if (firstFromEnd == Long.MAX_VALUE) {
      open.add("That no row of the period followed row " + rows + ", where the pack ends.");
    }
    return open;
  }

  private void read(LineSink sink) throws IOException, FormatException {
    for (String part : PackManifest.PARTS) {
      try (InputStream in = pack.open(part)) {
        Lines lines = new Lines(in);
        for (Optional<String> line = lines.next(); line.isPresent(); line = lines.next()) {
          sink.accept(StrictJson.object(line.orElseThrow()));
        }
      }
    }
  }

  private static LedgerEntry entry(ObjectNode line) throws FormatException {
    PackManifest.WholeRow row = StrictJson.read(line, PackManifest.WholeRow.class);
    return new LedgerEntry(row.seq(), row.time(), row.kind(), row.body());
  }

  private void accept(ObjectNode line, Consumer<LedgerEntry> whole) throws FormatException {
    if (line.has("checkpoint")) {
      Checkpoint checkpoint = StrictJson.read(line, CheckpointLine.class).checkpoint;
      requireSigned(checkpoint);
      require(
          checkpoint.seq() == rows && checkpoint.hash().equals(hash),
          "a row after row "
              + signedThrough
              + " was changed or dropped, as the next checkpoint does not agree");
      signedThrough = rows;
      dated(checkpoint.time(), rows, rows + 1);
    } else if (line.has("digest")) {
      require(
          !pack.manifest.covers(rows + 1),
          "row " + (rows + 1) + " is of the period, and is left out");
      link(StrictJson.hex("digest", StrictJson.read(line, DigestLine.class).digest, 32));
    } else {
      LedgerEntry entry = entry(line);
      require(entry.seq() == rows + 1, "row " + (rows + 1) + " is missing or out of its place");
      link(entry.digest());
      dated(entry.time(), rows, rows);
      whole.accept(entry);
    }
  }

  private void link(Bytes digest) throws FormatException {
    hash = LedgerEntry.link(hash, digest);
    rows++;
    require(
        kept.agree(rows, hash),
        "it was rewritten after row "
            + keptThrough
            + ", as a checkpoint that was kept elsewhere does not agree");
    keptThrough = kept.has(rows) ? rows : keptThrough;
  }

  /**
   * Notes that rows up to {@code through} are no later than the time, and from {@code next} no
   * earlier.
   */
  private void dated(Instant time, long through, long next) {
    if (time.isBefore(pack.period.start())) {
      lastBeforeStart = Math.max(lastBeforeStart, through);
    } else {
      firstFromStart = Math.min(firstFromStart, next);
    }
    if (time.isBefore(pack.period.end())) {
      lastBeforeEnd = Math.max(lastBeforeEnd, through);
    } else {
      firstFromEnd = Math.min(firstFromEnd, next);
    }
  }

  private void requireSigned(Checkpoint checkpoint) throws FormatException {
    require(
        checkpoint.isSigned() && keys.contains(checkpoint.key()),
        "the checkpoint of row "
            + checkpoint.seq()
            + " is not signed by a ledger key that was given");
  }
}
