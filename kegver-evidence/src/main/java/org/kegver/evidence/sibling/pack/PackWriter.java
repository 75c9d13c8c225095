package org.kegver.evidence.sibling.pack;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.kegver.Ticket;
import org.kegver.evidence.internal.compact.HashIndex;
import org.kegver.evidence.internal.format.StrictJson;
import org.kegver.evidence.sibling.ledger.Checkpoint;
import org.kegver.evidence.sibling.ledger.Granting;
import org.kegver.evidence.sibling.ledger.LedgerAction;
import org.kegver.evidence.sibling.ledger.LedgerEntry;
import org.kegver.evidence.sibling.ledger.LedgerRow;
import org.kegver.evidence.sibling.ledger.LedgerRow.Decision;
import org.kegver.evidence.sibling.ledger.WorkloadIdentity;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Json;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.sibling.pkix.Request;
import org.kegver.sibling.protocol.Transcript;

/**
 * Streams a pack, reading each row once. The period's rows come first, since they decide which
 * other rows are needed whole. Of the rest a pack holds only digests.
 */
public final class PackWriter {
  /** A service signs at least every 256 rows, so this takes in a checkpoint on each side. */
  private static final int CHECKPOINT_MARGIN = 300;

  private static final int PAGE = 100;

  /** The ledger that is packed. */
  public interface Origin {
    List<LedgerEntry> rowsAfter(long seq, int limit);

    List<Checkpoint> checkpointsAfter(long seq, long through);

    /** Signs this hash as that of row 0, at the present time. */
    Checkpoint sign(Bytes hash);
  }

  private final Origin ledger;
  private final AuditPeriod period;
  private final long first;
  private final long last;
  private final BitSet neededRows = new BitSet();

  /** The requesters, bindings and keys that the period's rows name. */
  private final HashIndex named = new HashIndex();

  private boolean handedOverBefore;
  private boolean handedOverAfter;

  /** Takes the period's first and last row. With no row, {@code last} is {@code first - 1}. */
  public PackWriter(Origin ledger, AuditPeriod period, long first, long last) {
    this.ledger = ledger;
    this.period = period;
    this.first = first;
    this.last = last;
  }

  /** Writes the chain up to a signed head. After a failure the zip has no end, so none reads it. */
  public void write(long head, OutputStream out) throws IOException {
    ZipOutputStream zip = new ZipOutputStream(new BufferedOutputStream(out));
    zip.setLevel(Deflater.BEST_SPEED);
    String inside = part(zip, PackManifest.PERIOD, first, last, head);
    String before = part(zip, PackManifest.BEFORE, 1, first - 1, head);
    String after = part(zip, PackManifest.AFTER, last + 1, head, head);
    String manifest =
        StrictJson.write(
                new PackManifest(
                    period.from().toString(),
                    period.to().toString(),
                    first,
                    last,
                    handedOverBefore,
                    handedOverAfter,
                    List.of(before, inside, after)))
            .toString();
    Checkpoint signed = ledger.sign(Bytes.utf8(manifest).sha256());
    zip.putNextEntry(new ZipEntry(PackManifest.NAME));
    zip.write(
        line(
            StrictJson.write(
                new PackManifest.Signed(
                    PackManifest.FORMAT,
                    1,
                    manifest,
                    signed.time(),
                    signed.key().hex(),
                    signed.signature().hex()))));
    zip.close();
  }

  /** Returns the file's hash. A missing row is passed over, since judging is the reader's job. */
  private String part(ZipOutputStream zip, String name, long from, long through, long head)
      throws IOException {
    zip.putNextEntry(new ZipEntry(name));
    MessageDigest digest = PackManifest.newDigest();
    OutputStream out = new DigestOutputStream(zip, digest);
    for (long at = from - 1; at < through; at += PAGE) {
      long end = Math.min(at + PAGE, through);
      List<Checkpoint> checkpoints = ledger.checkpointsAfter(at, end);
      for (LedgerEntry entry : ledger.rowsAfter(at, (int) (end - at))) {
        long seq = entry.seq();
        out.write(
            line(
                isWhole(entry)
                    ? new Json()
                        .put("seq", seq)
                        .put("time", entry.time())
                        .put("kind", entry.kind())
                        .put("body", entry.body())
                    : new Json().put("digest", entry.digest().hex())));
        boolean near = seq >= first - CHECKPOINT_MARGIN && seq <= last + CHECKPOINT_MARGIN;
        for (Checkpoint checkpoint : checkpoints) {
          if (checkpoint.seq() == seq && (near || seq == head)) {
            out.write(line(new Json().put("checkpoint", checkpoint.json())));
          }
        }
      }
    }
    return Bytes.of(digest.digest()).hex();
  }

  private boolean isWhole(LedgerEntry entry) {
    long seq = entry.seq();
    Optional<LedgerRow> row = read(entry);
    if (first <= seq && seq <= last) {
      row.ifPresent(this::noteNeeds);
      return true;
    }
    if (row.orElse(null) instanceof Decision decision
        && decision.isAllowed()
        && decision.isHandedOver()) {
      handedOverBefore |= seq < first;
      handedOverAfter |= seq > last;
    }
    // Another CA may certify such a key in any later period, and may backdate into an earlier one.
    if (row.orElse(null) instanceof Decision decision && AnyCaKeys.isVerifiedKey(decision)) {
      handedOverAfter |= seq > last;
      if (seq < first) {
        decision.report().keyHash().ifPresent(this::name);
        return true;
      }
    }
    return row.filter(found -> isNeeded(found, entry)).isPresent();
  }

  private void noteNeeds(LedgerRow row) {
    if (row instanceof LedgerRow.NewTicket ticket) {
      name(ticket.requester());
      name(ticket.binding());
      ticket.clientKey().ifPresent(this::name);
    } else if (row instanceof Decision decision && decision.isAllowed()) {
      name(decision.requester());
      decision.report().keyHash().ifPresent(this::name);
      decision.clientKey().ifPresent(this::name);
      if (decision.isRenewal()) {
        need(decision.first().orElseThrow());
      } else {
        Request.tryRead(decision.requestFile())
            .flatMap(Transcript::of)
            .flatMap(Transcript::ticket)
            .map(Ticket::binding)
            .ifPresent(this::name);
      }
    } else if (row instanceof LedgerRow.Issued issued) {
      need(issued.enrollment());
    } else if (row instanceof LedgerAction.AdmitWorkload admitted) {
      name(admitted.identity().workloadId());
    } else if (row instanceof LedgerAction.DisableRequester action) {
      // A team may act only on a requester whose grant is within its patterns.
      name(action.requester());
    } else if (row instanceof LedgerAction.ResetAttempts action) {
      name(action.requester());
    }
  }

  /** An earlier decision is checked again, so it needs its requester and its key's first one. */
  private void need(long seq) {
    if (seq > 0 && seq < first && !neededRows.get(Math.toIntExact(seq))) {
      neededRows.set(Math.toIntExact(seq));
      for (LedgerEntry entry : ledger.rowsAfter(seq - 1, 1)) {
        if (read(entry).orElse(null) instanceof Decision decision) {
          name(decision.requester());
          decision.first().filter(earlier -> decision.isRenewal()).ifPresent(this::need);
        }
      }
    }
  }

  private boolean isNeeded(LedgerRow row, LedgerEntry entry) {
    long seq = entry.seq();
    if (row instanceof Decision decision) {
      // An import records a decision of the period in a later row.
      return neededRows.get(Math.toIntExact(seq))
          || decision.imported().filter(record -> period.contains(record.time())).isPresent();
    } else if (row instanceof LedgerRow.NewTicket ticket) {
      return seq < first && named.has(ticket.binding());
    } else if (seq == first - 1 || seq == last + 1) {
      // A neighbour's time shows where the period ends.
      return true;
    } else if (row instanceof LedgerRow.Issued issued) {
      // With all that are valid in the period, a backdated certificate cannot escape the audit.
      return (first <= issued.enrollment() && issued.enrollment() <= last)
          || isValidInPeriod(issued.certificate());
    } else if (row instanceof LedgerAction.RevokeLost order) {
      return isValidInPeriod(order.certificate());
    } else if (row instanceof LedgerAction.MarkCompromised mark) {
      return named.has(mark.keyHash());
    } else if (row instanceof LedgerAction.EndTickets) {
      return seq < first;
    } else if (row instanceof LedgerAction.CreateAccount made) {
      // A team's actions are judged by the patterns in this row.
      return seq < first && made.patterns().isPresent();
    }
    return row instanceof LedgerRow.ParameterSet
        || row instanceof LedgerRow.PolicyVersion
        || row instanceof LedgerAction.DistrustParameters
        || row instanceof LedgerAction.AcceptRestore
        || (seq < first && requesterOf(row).filter(named::has).isPresent());
  }

  private boolean isValidInPeriod(Bytes certificate) {
    return FormatException.orEmpty(() -> Certificate.decode(certificate))
        .filter(period::overlaps)
        .isPresent();
  }

  private static Optional<String> requesterOf(LedgerRow row) {
    if (row instanceof Granting made) {
      return Optional.of(made.requester());
    } else if (row instanceof LedgerAction.DisableRequester action) {
      return Optional.of(action.requester());
    }
    return row instanceof LedgerAction.EndCode action
        ? Optional.of(action.requester())
        : Optional.empty();
  }

  private void name(String text) {
    named.put(text, 0);
    // An instance stands and falls with its workload.
    WorkloadIdentity.workloadOf(text).ifPresent(workload -> named.put(workload, 0));
  }

  private static Optional<LedgerRow> read(LedgerEntry entry) {
    return FormatException.orEmpty(entry::row).flatMap(row -> row);
  }

  private static byte[] line(Json json) {
    return Bytes.utf8(json + "\n").toArray();
  }
}
