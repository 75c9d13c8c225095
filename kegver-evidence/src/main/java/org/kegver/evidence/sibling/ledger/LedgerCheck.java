package org.kegver.evidence.sibling.ledger;

import static org.kegver.sibling.base.FormatException.require;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.kegver.InputException;
import org.kegver.evidence.internal.format.Lines;
import org.kegver.evidence.internal.format.StrictJson;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Json;
import org.kegver.sibling.base.Text;
import tools.jackson.databind.node.ObjectNode;

/**
 * Follows an export line by line to its first fault. It computes every hash itself: those in the
 * export only help to say where the fault is.
 */
public final class LedgerCheck {
  public static final String FORMAT = "kegver-ledger";
  private static final int MAX_KEYS_SHOWN = 16;

  /**
   * Something wrong with a ledger.
   *
   * @param row the first that is, or may be, affected
   */
  public record Fault(Kind kind, long row, String reason) {
    /** What happened, as far as the rows can tell. */
    public enum Kind {
      CHANGED,
      DROPPED,
      REORDERED,
      REWRITTEN,
      TAIL_CUT,
      BAD_CHECKPOINT,
      UNSIGNED,
      /** The export is damaged, which says nothing of the ledger. */
      BROKEN_EXPORT,
      /** The row is in its place, but what it records is not so. */
      FALSE_RECORD,
      /** The row is true, but the service should not have done what it records. */
      BROKEN_RULE;

      @Override
      public String toString() {
        return Text.code(this);
      }
    }

    public Json json() {
      return new Json().put("fault", kind).put("row", row).put("reason", reason);
    }
  }

  @JsonIgnoreProperties(ignoreUnknown = true)
  private record FormatLine(String format, long version) {}

  private record CheckpointLine(ObjectNode checkpoint) {}

  private record EndLine(long end) {}

  private final Set<Bytes> pinnedKeys;
  private final KeptCheckpoints kept = new KeptCheckpoints();
  private final RecordCheck records = new RecordCheck();
  private final Set<String> keys = new LinkedHashSet<>();
  private long rows;
  private Bytes hash = LedgerEntry.GENESIS;
  private long signedThrough;
  private long keptThrough;
  private boolean ended;
  private Optional<Fault> fault = Optional.empty();

  /** The stated hash of a faulty row. While set, later rows are searched for a reordering. */
  private Optional<String> misplaced = Optional.empty();

  /** With no key pinned, a checkpoint under any key counts. */
  public LedgerCheck(List<Bytes> pinnedKeys) {
    this.pinnedKeys = Set.copyOf(pinnedKeys);
  }

  /**
   * Copies an export's lines without checking them, and makes them printable.
   *
   * @return the last row's number, unless the end marker is missing
   */
  public static Optional<Long> copy(InputStream export, Writer out, LongConsumer afterLine)
      throws IOException, FormatException {
    Lines lines = new Lines(export);
    String last = "";
    for (Optional<String> line = lines.next(); line.isPresent(); line = lines.next()) {
      last = Text.printable(line.orElseThrow());
      out.write(last + "\n");
      afterLine.accept(lines.number());
    }
    out.flush();
    // A pattern spares the export command the time that Jackson takes to load.
    Matcher end = Pattern.compile("\\{\"end\":(\\d{1,18})}").matcher(last);
    return end.matches() ? Optional.of(Long.valueOf(end.group(1))) : Optional.empty();
  }

  /** Adds a checkpoint that was kept outside the service. Call this before {@link #run}. */
  public void keep(Checkpoint checkpoint) throws FormatException {
    requireSigned(checkpoint);
    kept.add(checkpoint);
  }

  /**
   * Checks the hash chain, and passes each correctly linked row to {@code linked}.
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
        accept(StrictJson.object(line.orElseThrow()), linked);
        if (fault.isPresent() && misplaced.isEmpty() && !kept.awaitsRestore()) {
          break;
        }
      }
    } catch (FormatException e) {
      fail(
          Fault.Kind.BROKEN_EXPORT,
          rows + 1,
          "Line " + lines.number() + " of the export cannot be read: " + e.getMessage() + ".");
    }
    if (fault.isEmpty()) {
      finish();
    }
    return fault.map(found -> new Fault(found.kind, found.row, found.reason + kept.advice()));
  }

  /**
   * Checks that what a row records is true and within the rules. Rows must come in order and on one
   * thread, but any thread may run the returned supplier, which does the costly part.
   */
  public Supplier<Optional<Fault>> checkRecord(LedgerEntry entry) {
    return records.accept(entry, true);
  }

  /** As {@link #checkRecord}, but no rule judges the row, since rows near it are left out. */
  public Supplier<Optional<Fault>> noteRecord(LedgerEntry entry) {
    return records.accept(entry, false);
  }

  /** How many requests were verified again. */
  public long requests() {
    return records.requests;
  }

  /** The fingerprints of the parameter sets that the ledger records. */
  public List<String> fingerprints() {
    return List.copyOf(records.parameters.keySet());
  }

  public boolean pinsKey() {
    return !pinnedKeys.isEmpty();
  }

  /** The row of the newest checkpoint that was kept, or 0. */
  public long lastKept() {
    return kept.last();
  }

  /** The number of rows that were correctly linked. */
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
    if (!pinsKey() && keptThrough == 0) {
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
              + (pinsKey() ? "the holder of the ledger key" : "anyone, as no ledger key was given")
              + ": the checkpoints kept elsewhere end there.");
    } else {
      open.add("That no row followed row " + rows + ": the checkpoints kept elsewhere end there.");
    }
    return open;
  }

  private void readHeader(Lines lines) throws IOException {
    long version;
    try {
      FormatLine header = StrictJson.read(lines.next().orElse(""), FormatLine.class);
      require(header.format.equals(FORMAT), "");
      version = header.version;
    } catch (FormatException e) {
      throw new InputException(
          "this is not an export of a ledger; `kegver ledger export` writes one");
    }
    if (version != 1) {
      throw new InputException(
          "the export's version is " + version + ", and this release knows only 1");
    }
  }

  private void accept(ObjectNode line, Consumer<LedgerEntry> linked) throws FormatException {
    if (line.hasNonNull("seq")) {
      LedgerEntry.Line row = StrictJson.read(line, LedgerEntry.Line.class);
      kept.note(row.entry());
      if (fault.isEmpty()) {
        row(row.entry(), row.hash(), linked);
      } else if (misplaced.isPresent()) {
        search(row.entry(), row.hash());
      }
    } else if (fault.isEmpty() && line.hasNonNull("checkpoint")) {
      checkpoint(StrictJson.read(line, CheckpointLine.class).checkpoint);
    } else if (fault.isEmpty()) {
      require(
          StrictJson.read(line, EndLine.class).end == rows,
          "the end marker names another last row than " + rows);
      ended = true;
    }
  }

  private void row(LedgerEntry entry, String stated, Consumer<LedgerEntry> linked) {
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
    } else if (!kept.agree(seq, next)) {
      // The export's own checkpoints cannot narrow the range, as the forger may have the key.
      rewritten(keptThrough + 1, seq, "the checkpoint that was kept elsewhere");
    } else {
      rows = seq;
      hash = next;
      keptThrough = kept.has(seq) ? seq : keptThrough;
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

  private void checkpoint(ObjectNode fields) {
    Checkpoint checkpoint;
    try {
      checkpoint = StrictJson.read(fields, Checkpoint.class);
      requireSigned(checkpoint);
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

  private void requireSigned(Checkpoint checkpoint) throws FormatException {
    require(checkpoint.isSigned(), "its signature does not hold");
    require(
        !pinsKey() || pinnedKeys.contains(checkpoint.key()),
        "it is signed by another key than the ledger key that was given");
  }

  private void finish() {
    if (!ended) {
      fail(
          Fault.Kind.BROKEN_EXPORT,
          rows + 1,
          "The export breaks off after row " + rows + ", with no end marker. Export it again.");
    } else if (lastKept() > rows) {
      kept.cutAfter(rows);
      tailCut(lastKept(), "a checkpoint that was kept elsewhere");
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

  /** Only the first fault is reported. */
  private void fail(Fault.Kind kind, long row, String reason) {
    fault = fault.or(() -> Optional.of(new Fault(kind, row, reason)));
  }
}
