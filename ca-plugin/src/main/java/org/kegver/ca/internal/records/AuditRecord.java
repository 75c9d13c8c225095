package org.kegver.ca.internal.records;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.function.Supplier;
import org.kegver.Report;
import org.kegver.ca.sibling.Ruling;
import org.kegver.ca.sibling.keys.Finding;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.Json;
import org.kegver.sibling.pkix.Request;

/**
 * The record of one decision. It holds neither the transcript nor the ticket.
 *
 * @param omitted the hash of a refused request for which the archive had no room
 */
public record AuditRecord(
    Instant time, Optional<String> profile, Optional<Bytes> omitted, Supplier<Duration> elapsed) {
  /** A sender chooses the subject and may name the profile, but must not flood the log. */
  private static final int MAX_TEXT = 2000;

  /** Refused requests cost a sender nothing, so their text has a lower limit. */
  private static final int MAX_REFUSED_TEXT = 256;

  public AuditRecord leavingOut(Request request) {
    return new AuditRecord(time, profile, Optional.of(request.encoded().sha256()), elapsed);
  }

  /** The record as one line of JSON, given the request's path in the archive. */
  public String line(Ruling ruling, Optional<String> archived) {
    Optional<Report> report = ruling.report();
    int limit = ruling.isAllowed() ? MAX_TEXT : MAX_REFUSED_TEXT;
    return new Json()
        .put("version", 1)
        .put("time", time.truncatedTo(ChronoUnit.MILLIS))
        .put("profile", profile.map(text -> bounded(text, limit)))
        .put("profileMode", ruling.mode())
        .put("subject", report.flatMap(Report::subject).map(text -> bounded(text, limit)))
        .put("keyHash", ruling.key().map(key -> key.hash().hex()))
        .put("verdict", report.map(Report::verdict))
        .put("decision", ruling.code())
        .put("reason", bounded(ruling.reason(), MAX_TEXT))
        .put("transcriptHash", report.flatMap(Report::transcriptHash))
        .put("mode", report.flatMap(Report::mode).map(Report.Mode::code))
        .put("receipt", ruling.receipt().isPresent())
        .put("findings", ruling.findings().stream().map(Finding::check).toList())
        .put("request", archived)
        .put("omittedRequest", omitted.map(Bytes::hex))
        .put("durationMs", elapsed.get().toMillis())
        .toString();
  }

  private static String bounded(String text, int limit) {
    return text.codePointCount(0, text.length()) > limit
        ? text.substring(0, text.offsetByCodePoints(0, limit)) + "..."
        : text;
  }
}
