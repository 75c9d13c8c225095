package org.kegver.evidence.sibling.ledger;

import static org.kegver.sibling.base.FormatException.require;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.kegver.InputException;
import org.kegver.evidence.internal.format.Lines;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;

/**
 * Follows an export line by line to its first fault. It computes every hash itself: those in the
 * export only help to say where the fault is.
 */
public final class LedgerCheck {
  public static final String FORMAT = "kegver-ledger";
  private static final int MAX_KEYS_SHOWN = 16;

  private final JsonObject.Parser json;
  private final Anchors anchors;
  private final Set<String> keys = new LinkedHashSet<>();
  private long rows;
  private Bytes hash = LedgerEntry.GENESIS;
  private long signedThrough;
  private long keptThrough;
  private boolean ended;
  private Optional<Fault> fault = Optional.empty();

  /** While present, the rest is searched for the row that belongs where this hash was found. */
  private Optional<String> misplaced = Optional.empty();

  public LedgerCheck(JsonObject.Parser json, Anchors anchors) {
    this.json = json;
    this.anchors = anchors;
  }

  /**
   * Hands on each row that follows from those before it.
   *
   * @throws InputException if this is no export at all
   */
  public Optional<Fault> run(InputStream export, Consumer<LedgerEntry> linked) throws IOException {
    Lines lines = new Lines(export);
    readHeader(lines);
    try {
      for (Optional<String> line = lines.next(); line.isPresent(); line = lines.next()) {
        require(!ended, "it comes after the end marker");
        require(!Lines.isCutShort(line.orElseThrow()), "it is cut short");
        accept(json.object(line.orElseThrow()), linked);
        if (fault.isPresent() && misplaced.isEmpty()) {
          return fault;
        }
      }
    } catch (FormatException e) {
      fail(
          Fault.Kind.BROKEN_EXPORT,
          rows + 1,
          "Line " + lines.number() + " of the export cannot be read: " + e.getMessage() + ".");
    }
    finish();
    return fault;
  }

  /** How many rows followed from one another. */
  public long rows() {
    return rows;
  }

  public Bytes hash() {
    return hash;
  }

  /** The keys that signed the export's checkpoints. */
  public List<String> keys() {
    return List.copyOf(keys);
  }

  /** What a run without a fault has not shown. */
  public List<String> notProved() {
    List<String> open = new ArrayList<>();
    if (!anchors.pinsKey() && keptThrough == 0) {
      open.add(
          "That this is the true ledger. Neither a ledger key nor checkpoints kept elsewhere were given, so it only agrees with itself: anyone could have made it.");
    } else if (keptThrough == 0) {
      open.add(
          "That the holder of the ledger key has not rewritten the ledger, and that it was not cut back to an older checkpoint: no checkpoints kept elsewhere were given.");
    } else if (keptThrough < rows) {
      open.add(
          "That the rows after "
              + keptThrough
              + " were not rewritten or cut by "
              + (anchors.pinsKey()
                  ? "the holder of the ledger key"
                  : "anyone, as no ledger key was given")
              + ": the checkpoints kept elsewhere end there.");
    } else {
      open.add("That no row followed row " + rows + ": the checkpoints kept elsewhere end there.");
    }
    return open;
  }

  private void readHeader(Lines lines) throws IOException {
    long version;
    try {
      JsonObject header = json.object(lines.next().orElse(""));
      require(header.text("format").equals(FORMAT), "");
      version = header.number("version");
    } catch (FormatException e) {
      throw new InputException(
          "this is not an export of a ledger; `kegver ledger export` writes one");
    }
    if (version != 1) {
      throw new InputException(
          "the export's version is " + version + ", and this release knows only 1");
    }
  }

  private void accept(JsonObject line, Consumer<LedgerEntry> linked) throws FormatException {
    if (line.has("seq")) {
      if (fault.isEmpty()) {
        row(line, linked);
      } else {
        search(LedgerEntry.read(line), line.text("hash"));
      }
    } else if (fault.isEmpty() && line.has("checkpoint")) {
      checkpoint(line.only("checkpoint").object("checkpoint"));
    } else if (fault.isEmpty()) {
      require(
          line.only("end").number("end") == rows,
          "the end marker names another last row than " + rows);
      ended = true;
    }
  }

  private void row(JsonObject line, Consumer<LedgerEntry> linked) throws FormatException {
    LedgerEntry entry = LedgerEntry.read(line);
    String stated = line.text("hash");
    long seq = rows + 1;
    Bytes next = LedgerEntry.link(hash, entry.digest());
    if (entry.seq() < seq) {
      fail(
          Fault.Kind.REORDERED,
          seq,
          "A row numbered " + entry.seq() + " stands where row " + seq + " belongs.");
    } else if (entry.seq() > seq) {
      fail(
          Fault.Kind.DROPPED,
          seq,
          "Row " + seq + " is missing; the next is row " + entry.seq() + ".");
      misplaced = Optional.of(stated);
    } else if (!next.hex().equals(stated)) {
      fail(
          Fault.Kind.CHANGED,
          seq,
          "Row "
              + seq
              + " does not match its hash: it was changed"
              + (vouchedThrough() < rows
                  ? ", or the row before it was, together with its hash."
                  : "."));
      misplaced = Optional.of(stated);
    } else if (anchors.hashAt(seq).filter(kept -> !kept.equals(next)).isPresent()) {
      // The export's own checkpoints narrow nothing here: whoever rewrote it may have the key.
      rewritten(keptThrough + 1, seq, "the checkpoint that was kept elsewhere");
    } else {
      rows = seq;
      hash = next;
      keptThrough = anchors.hashAt(seq).isPresent() ? seq : keptThrough;
      linked.accept(entry);
    }
  }

  private void search(LedgerEntry entry, String stated) {
    long seq = rows + 1;
    String there =
        LedgerEntry.link(
                hash, new LedgerEntry(seq, entry.time(), entry.kind(), entry.body()).digest())
            .hex();
    if (there.equals(stated) || misplaced.equals(Optional.of(there))) {
      String place = entry.seq() == seq ? "further on" : "as row " + entry.seq();
      fault =
          Optional.of(
              new Fault(
                  Fault.Kind.REORDERED,
                  seq,
                  "Row " + seq + " is out of its place; it stands " + place + "."));
      misplaced = Optional.empty();
    }
  }

  private void checkpoint(JsonObject fields) {
    Checkpoint checkpoint;
    try {
      checkpoint = Checkpoint.read(fields);
      require(checkpoint.isSigned(), "its signature does not hold");
      require(
          anchors.allows(checkpoint.key()),
          "it is signed by another key than the ledger key that was given");
      require(checkpoint.seq() >= rows, "it is out of its place");
    } catch (FormatException e) {
      fail(
          Fault.Kind.BAD_CHECKPOINT,
          Math.min(rows, vouchedThrough() + 1),
          "The checkpoint after row " + rows + " is false: " + e.getMessage() + ".");
      return;
    }
    if (checkpoint.seq() > rows) {
      tailCut(checkpoint.seq(), "one of its own checkpoints");
    } else if (!checkpoint.hash().equals(hash)) {
      rewritten(Math.min(rows, vouchedThrough() + 1), rows, "the ledger's own checkpoint");
    } else {
      signedThrough = rows;
      if (keys.size() < MAX_KEYS_SHOWN) {
        keys.add(checkpoint.key().hex());
      }
    }
  }

  private void finish() {
    if (!ended) {
      fail(
          Fault.Kind.BROKEN_EXPORT,
          rows + 1,
          "The export breaks off after row " + rows + ", with no end marker. Export it again.");
    } else if (anchors.lastKept() > rows) {
      tailCut(anchors.lastKept(), "a checkpoint that was kept elsewhere");
    } else if (vouchedThrough() < rows || rows == 0) {
      fail(
          Fault.Kind.UNSIGNED,
          vouchedThrough() + 1,
          "No checkpoint covers the rows from "
              + (vouchedThrough() + 1)
              + " on. A sound service signs the last row that it exports.");
    }
  }

  private long vouchedThrough() {
    return Math.max(signedThrough, keptThrough);
  }

  private void rewritten(long from, long to, String witness) {
    String where = from == to ? "row " + from : "one of the rows " + from + " to " + to;
    fail(
        Fault.Kind.REWRITTEN,
        from,
        "The chain was rewritten from "
            + where
            + " on: its hash at row "
            + to
            + " is not that of "
            + witness
            + ".");
  }

  private void tailCut(long signed, String witness) {
    fail(
        Fault.Kind.TAIL_CUT,
        rows + 1,
        "The ledger ends at row " + rows + ", but " + witness + " is of row " + signed + ".");
  }

  /** The first fault stands. */
  private void fail(Fault.Kind kind, long row, String reason) {
    fault = fault.or(() -> Optional.of(new Fault(kind, row, reason)));
  }
}
