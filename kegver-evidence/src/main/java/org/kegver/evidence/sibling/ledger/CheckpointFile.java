package org.kegver.evidence.sibling.ledger;

import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import org.kegver.InputException;
import org.kegver.evidence.internal.format.Lines;
import org.kegver.sibling.base.FormatException;

/** A file of checkpoints, one to a line, in any order. */
public final class CheckpointFile {
  /** Takes each checkpoint, whose signature nobody has checked yet. */
  public interface Sink {
    void accept(Checkpoint checkpoint) throws FormatException;
  }

  private CheckpointFile() {}

  /** Returns how many lines were cut short. A crash can leave one, and so they are passed over. */
  public static long read(InputStream in, JsonObject.Parser json, Sink sink) throws IOException {
    Lines lines = new Lines(in);
    long cut = 0;
    try {
      for (Optional<String> line = lines.next(); line.isPresent(); line = lines.next()) {
        if (Lines.isCutShort(line.orElseThrow())) {
          cut++;
        } else {
          sink.accept(Checkpoint.read(json.object(line.orElseThrow())));
        }
      }
    } catch (FormatException e) {
      throw new InputException(
          "line " + lines.number() + " is not a good checkpoint: " + e.getMessage());
    }
    return cut;
  }
}
