package org.kegver.ca.internal.evidence;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.function.Supplier;
import org.kegver.Report;
import org.kegver.ca.internal.Ruling;
import org.kegver.ca.internal.keys.Finding;
import org.kegver.internal.Json;

/** The record of one decision. It holds neither the transcript nor the ticket. */
public record AuditRecord(Instant time, Optional<String> profile, Supplier<Duration> elapsed) {
  /** A sender chooses the subject and may name the profile, but must not flood the log. */
  private static final int MAX_TEXT = 2000;

  /** One line of JSON, given where in the archive the request lies. */
  public String line(Ruling ruling, Optional<String> archived) {
    Optional<Report> report = ruling.report();
    return new Json()
        .put("version", 1)
        .put("time", time.truncatedTo(ChronoUnit.MILLIS))
        .put("profile", profile.map(AuditRecord::bounded))
        .put("profileMode", ruling.mode())
        .put("subject", report.flatMap(Report::subject).map(AuditRecord::bounded))
        .put("keyHash", ruling.key().map(key -> key.hash().hex()))
        .put("verdict", report.map(Report::verdict))
        .put("decision", ruling.code())
        .put("reason", ruling.reason())
        .put("transcriptHash", report.flatMap(Report::transcriptHash))
        .put("mode", report.flatMap(Report::mode).map(Report.Mode::code))
        .put("receipt", ruling.receipt().isPresent())
        .put("findings", ruling.findings().stream().map(Finding::check).toList())
        .put("request", archived)
        .put("durationMs", elapsed.get().toMillis())
        .toString();
  }

  private static String bounded(String text) {
    return text.codePointCount(0, text.length()) > MAX_TEXT
        ? text.substring(0, text.offsetByCodePoints(0, MAX_TEXT)) + "..."
        : text;
  }
}
