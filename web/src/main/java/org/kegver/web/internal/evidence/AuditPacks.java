package org.kegver.web.internal.evidence;

import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.kegver.evidence.sibling.ledger.Checkpoint;
import org.kegver.evidence.sibling.ledger.LedgerEntry;
import org.kegver.evidence.sibling.pack.AuditPeriod;
import org.kegver.evidence.sibling.pack.PackWriter;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Text;
import org.kegver.web.internal.Refusal;
import org.kegver.web.internal.ledger.Checkpoints;
import org.kegver.web.internal.ledger.Ledger;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Sends the pack that an auditor needs for a period. */
@Component
public record AuditPacks(Ledger ledger, Checkpoints checkpoints, JdbcClient db)
    implements PackWriter.Origin {
  private static final long DAY = Duration.ofDays(1).toMillis();

  /** Answers alike for the route and for the page. */
  public void send(String from, String to, HttpServletResponse response) throws IOException {
    AuditPeriod period;
    try {
      period = AuditPeriod.parse(from, to);
    } catch (FormatException e) {
      throw Refusal.badInput(Text.sentence(e.getMessage()));
    }
    long head =
        checkpoints
            .sign()
            .orElseThrow(
                () ->
                    new Refusal(
                        HttpStatus.CONFLICT,
                        "ledger-damaged",
                        "The ledger's last row cannot be signed. Run kegver ledger verify."))
            .seq();
    // Checkpoints count too, so that instances whose clocks differ cannot make a pack contradict
    // itself. They widen it by a day at most, or a changed one could give away other periods.
    long start = period.start().toEpochMilli();
    long end = period.end().toEpochMilli();
    String rowFrom = "min(seq) from ledger where recorded_at >= ?";
    String rowBefore = "max(seq) from ledger where recorded_at < ?";
    long signedFrom = find("min(seq) from checkpoints where signed_at >= ?", start, head) + 1;
    long signedBefore = find("max(seq) from checkpoints where signed_at < ?", end, 0);
    long first =
        Math.min(
            Math.min(head + 1, find(rowFrom, start, head + 1)),
            Math.max(signedFrom, find(rowFrom, start - DAY, head + 1)));
    long last =
        Math.min(
            head,
            Math.max(
                find(rowBefore, end, 0), Math.min(signedBefore, find(rowBefore, end + DAY, 0))));
    response.setContentType("application/zip");
    response.setHeader(
        HttpHeaders.CONTENT_DISPOSITION,
        "attachment; filename=\"pack-" + period.from() + "-to-" + period.to() + ".zip\"");
    new PackWriter(this, period, first, Math.max(first - 1, last))
        .write(head, response.getOutputStream());
  }

  @Override
  public List<LedgerEntry> rowsAfter(long seq, int limit) {
    return ledger.rowsAfter(seq, limit).stream().map(Ledger.Row::entry).toList();
  }

  @Override
  public List<Checkpoint> checkpointsAfter(long seq, long through) {
    List<Checkpoint> found = new ArrayList<>();
    for (Optional<Checkpoint> next = checkpoints.covering(seq + 1);
        next.isPresent() && next.orElseThrow().seq() <= through;
        next = checkpoints.covering(next.orElseThrow().seq() + 1)) {
      found.add(next.orElseThrow());
    }
    return found;
  }

  @Override
  public Checkpoint sign(Bytes hash) {
    return checkpoints.signPack(hash);
  }

  private long find(String what, long time, long otherwise) {
    return db.sql("select " + what).param(time).query(Long.class).optional().orElse(otherwise);
  }
}
