package org.kegver.cli.internal.ledger;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.kegver.cli.internal.audit.CertificateExport;
import org.kegver.cli.internal.shell.Exit;
import org.kegver.cli.internal.shell.ProgressLine;
import org.kegver.cli.internal.shell.Shell;
import org.kegver.cli.internal.shell.TextLayout;
import org.kegver.cli.internal.verify.CaRecords;
import org.kegver.client.sibling.ServiceClient;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.Json;
import org.kegver.sibling.base.Text;

/** Sends items to the service in order, in batches that fit, and counts the results. */
final class ImportBatches {
  private static final int MAX_BYTES = 900 << 10;
  private static final int MAX_ITEMS = 50;
  private static final List<String> OUTCOMES =
      List.of("added", "flagged", "known", "unmatched", "skipped");

  private final Shell shell;
  private final BiFunction<Json, Integer, List<ServiceClient.ImportResult>> sender;
  private final ProgressLine progress;
  private final String field;
  private final List<Object> items = new ArrayList<>();
  private final List<String> places = new ArrayList<>();
  private final Map<String, Long> counts = new LinkedHashMap<>();
  private int bytes;
  private String lastReason = "";
  private String lastPlace = "";
  private long repeats;

  /** The field is {@code records} or {@code certificates}. */
  ImportBatches(
      Shell shell,
      BiFunction<Json, Integer, List<ServiceClient.ImportResult>> sender,
      ProgressLine progress,
      String field) {
    this.shell = shell;
    this.sender = sender;
    this.progress = progress;
    this.field = field;
    OUTCOMES.forEach(outcome -> counts.put(outcome, 0L));
  }

  /** The place is where the item came from, for messages. */
  void add(String place, Object item) {
    int size = Bytes.utf8(item.toString()).length();
    if (size > MAX_BYTES) {
      skip(place, "it is too large");
      return;
    }
    if (bytes + size > MAX_BYTES || items.size() == MAX_ITEMS) {
      flush();
    }
    items.add(item);
    places.add(place);
    bytes += size;
  }

  void add(Path file, CertificateExport.Entry entry) {
    String place = file + ", line " + entry.line();
    entry
        .certificate()
        .ifPresentOrElse(
            found -> add(place, Base64.getEncoder().encodeToString(found.encoded().toArray())),
            () -> skip(place, entry.problem()));
  }

  /** Sends all that the reading adds from these files. */
  void send(List<Path> files, CaRecords.Reading reading) {
    CaRecords.readEach(
        shell,
        files,
        reading,
        (file, cause) -> skip(file.toString(), "it cannot be read: " + cause));
    finish();
  }

  void skip(String place, String clause) {
    note(place, "skipped", Text.sentence(clause));
  }

  /** Sends the last batch, and prints any count of repeated messages that is still pending. */
  private void finish() {
    flush();
    printRepeats();
  }

  private void flush() {
    if (items.isEmpty()) {
      return;
    }
    List<ServiceClient.ImportResult> results =
        sender.apply(new Json().put(field, items), items.size());
    for (int i = 0; i < places.size(); i++) {
      String outcome = results.get(i).outcome();
      note(
          places.get(i), OUTCOMES.contains(outcome) ? outcome : "skipped", results.get(i).reason());
    }
    items.clear();
    places.clear();
    bytes = 0;
    progress.update("Imported " + count("added") + " " + field);
  }

  int status() {
    return count("skipped") > 0
        ? Exit.BAD_INPUT
        : count("flagged") + count("unmatched") > 0 ? Exit.REJECTED : Exit.OK;
  }

  String summary() {
    return field
        + ": "
        + OUTCOMES.stream()
            .filter(outcome -> outcome.equals("added") || count(outcome) > 0)
            .map(outcome -> count(outcome) + " " + outcome)
            .collect(Collectors.joining(", "));
  }

  private long count(String outcome) {
    return counts.getOrDefault(outcome, 0L);
  }

  private void note(String place, String outcome, String reason) {
    counts.merge(outcome, 1L, Long::sum);
    if (outcome.equals("added") || outcome.equals("known")) {
      return;
    }
    // A wrong file, or parameters that were forgotten, would repeat one message for every line.
    if (outcome.equals("skipped") && reason.equals(lastReason)) {
      repeats++;
      lastPlace = place;
      return;
    }
    printRepeats();
    lastReason = reason;
    progress.clear();
    shell.out().println(outcome + ": " + Text.printable(place));
    TextLayout.paragraph(shell.out(), "  ", reason);
  }

  private void printRepeats() {
    if (repeats > 0) {
      progress.clear();
      shell.print("  The same goes for " + repeats + " more, up to " + lastPlace + ".");
    }
    repeats = 0;
  }
}
