package org.kegver.cli.internal.audit;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.kegver.Receipt;
import org.kegver.Report;
import org.kegver.Verdict;
import org.kegver.cli.internal.shell.Exit;
import org.kegver.cli.internal.shell.TextLayout;
import org.kegver.evidence.sibling.audit.Auditor;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.setup.Testimony;

/** The counts of an audit. Every certificate of the export is in exactly one. */
final class AuditCounts {
  private final Map<Testimony, Long> witnessed = new LinkedHashMap<>();
  private long notWitnessed;
  private long online;
  private long offline;
  private long lacking;
  private long unreadable;
  private long outside;
  private long otherNames;
  private long withoutReceipt;
  private boolean lackingReceipt;

  void add(AuditedCertificate row) {
    if (row.certificate().isEmpty()) {
      unreadable++;
    } else if (!row.result().isOk()) {
      lacking++;
    } else if (row.result().mode().equals(Optional.of(Report.Mode.ONLINE))) {
      online++;
    } else {
      offline++;
    }
    withoutReceipt +=
        row.result().isOk() && !row.certificate().orElseThrow().extensions().has(Receipt.OID)
            ? 1
            : 0;
    row.result().witness().ifPresent(testimony -> witnessed.merge(testimony, 1L, Long::sum));
    notWitnessed += row.result().status().equals(Verdict.NOT_WITNESSED.code()) ? 1 : 0;
    lackingReceipt |= row.result().status().equals(Auditor.NO_RECEIPT);
    otherNames += row.result().isOk() && row.result().namesDiffer() ? 1 : 0;
  }

  void addOutsidePeriod() {
    outside++;
  }

  long audited() {
    return online + offline + lacking;
  }

  int status() {
    return unreadable > 0 ? Exit.BAD_INPUT : lacking > 0 ? Exit.REJECTED : Exit.OK;
  }

  /** For an audit with a pinned witness, in which only EC keys pass without one. */
  void printWitnesses(PrintWriter out) {
    List<String> lines = new ArrayList<>();
    witnessed.forEach(
        (testimony, count) ->
            lines.add("For " + Text.count(count, "certificate") + ": " + testimony.summary()));
    long ec = online + offline - witnessed.values().stream().mapToLong(Long::longValue).sum();
    if (notWitnessed + ec > 0) {
      lines.add(
          "Under parameters that are NOT WITNESSED: %s, listed as not-witnessed, and %s, which the trapdoor does not affect."
              .formatted(
                  Text.count(notWitnessed, "RSA certificate"), Text.count(ec, "EC certificate")));
    }
    TextLayout.list(out, "Parameters and their witnesses", lines);
    if (!witnessed.isEmpty()) {
      TextLayout.list(out, "Not proved about a joint setup", Testimony.ASSUMPTIONS);
    }
  }

  List<String> summary() {
    List<String> lines = new ArrayList<>();
    lines.add(
        "%s audited: %s without good evidence, %s verified online, %s verified offline."
            .formatted(Text.count(audited(), "certificate"), lacking, online, offline));
    if (offline > 0) {
      lines.add(
          "Offline does not show that a key is unpredictable; --require-ticket lists those too.");
    }
    if (withoutReceipt > 0) {
      lines.add("Accepted by key, names and dates, with no Receipt: " + withoutReceipt + ".");
    }
    if (lackingReceipt) {
      lines.add("Only if this CA writes no Receipts, give --allow-no-receipt.");
    }
    if (otherNames > 0) {
      lines.add(
          "Verified, with a subject that the CA changed without adding a name: "
              + otherNames
              + "; see --all.");
    }
    if (outside > 0) {
      lines.add("Outside the period, and not audited: " + outside + ".");
    }
    if (unreadable > 0) {
      lines.add(
          "The audit is NOT COMPLETE: "
              + Text.count(unreadable, "part")
              + " of the export could not be read.");
    }
    return lines;
  }
}
