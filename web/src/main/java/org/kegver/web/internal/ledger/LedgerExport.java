package org.kegver.web.internal.ledger;

import java.io.IOException;
import java.io.Writer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.kegver.evidence.sibling.ledger.Checkpoint;
import org.kegver.evidence.sibling.ledger.LedgerCheck;
import org.kegver.sibling.base.Json;
import org.kegver.web.internal.Columns;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * Writes the ledger as lines of JSON, a page of rows at a time. It passes on whatever the database
 * holds, sound or not, since judging that is the reader's job.
 */
@Component
public record LedgerExport(Ledger ledger, Checkpoints checkpoints, JdbcClient db) {
  private static final int PAGE = 100;

  private record Stored(long seq, Json json) {}

  /** Ends at a row that is signed now, so that writes which go on meanwhile do not matter. */
  public void ledger(Writer out) throws IOException {
    long end = checkpoints.sign().map(Checkpoint::seq).orElse(Long.MAX_VALUE);
    out.write(new Json().put("format", LedgerCheck.FORMAT).put("version", 1) + "\n");
    long written = Long.MIN_VALUE;
    for (List<Ledger.Row> page = page(written, end); !page.isEmpty(); page = page(written, end)) {
      Deque<Stored> signed =
          new ArrayDeque<>(stored(written, page.get(page.size() - 1).entry().seq()));
      for (Ledger.Row row : page) {
        written = row.entry().seq();
        out.write(row.json() + "\n");
        while (!signed.isEmpty() && signed.getFirst().seq() <= written) {
          out.write(new Json().put("checkpoint", signed.removeFirst().json()) + "\n");
        }
      }
    }
    // Checkpoints beyond the last row exist only if rows were cut off, and the reader needs them.
    for (Stored orphan : stored(written, end)) {
      out.write(new Json().put("checkpoint", orphan.json()) + "\n");
    }
    out.write(new Json().put("end", Math.max(written, 0)) + "\n");
  }

  /** Signs the head, and writes the checkpoints after a row in the checkpoint file's format. */
  public void checkpoints(long after, Writer out) throws IOException {
    long end = checkpoints.sign().map(Checkpoint::seq).orElse(Long.MAX_VALUE);
    for (List<Stored> page = stored(after, end);
        !page.isEmpty();
        page = stored(page.get(page.size() - 1).seq(), end)) {
      for (Stored checkpoint : page) {
        out.write(checkpoint.json() + "\n");
      }
    }
  }

  private List<Ledger.Row> page(long after, long end) {
    return ledger.rowsAfter(after, PAGE).stream().filter(row -> row.entry().seq() <= end).toList();
  }

  private List<Stored> stored(long after, long end) {
    return db.sql("select * from checkpoints where seq > ? and seq <= ? order by seq limit ?")
        .params(after, end, PAGE)
        .query(
            (row, number) ->
                new Stored(
                    row.getLong("seq"),
                    new Json()
                        .put("version", 1)
                        .put("seq", row.getLong("seq"))
                        .put("hash", row.getString("hash"))
                        .put("time", new Columns(row).time("signed_at"))
                        .put("key", row.getString("public_key"))
                        .put("signature", row.getString("signature"))))
        .list();
  }
}
