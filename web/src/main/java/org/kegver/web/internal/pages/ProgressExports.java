package org.kegver.web.internal.pages;

import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.Writer;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.kegver.evidence.sibling.tables.Csv;
import org.kegver.web.internal.search.LiveCertificates;
import org.kegver.web.internal.search.ProofCounts;
import org.kegver.web.internal.search.WouldBeRefused;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;

/** The progress of a rollout, for spreadsheets. */
@Controller
record ProgressExports(LiveCertificates certificates, WouldBeRefused clients, Clock clock) {
  private static final int BATCH = 500;

  @GetMapping("/progress.csv")
  void progress(@RequestParam(defaultValue = "30") int days, HttpServletResponse response)
      throws IOException {
    OverviewPeriod period = new OverviewPeriod(days, clock.instant());
    List<Map<LiveCertificates.Group, ProofCounts>> history =
        certificates.since(period.firstDay(), period.now());
    Writer out = CsvDownload.open(response, "progress.csv");
    out.write(
        Csv.row(
            List.of(
                "day",
                "by",
                "name",
                "live",
                "online",
                "offline",
                "withoutProof",
                "verifiedPercent")));
    LocalDate day = LocalDate.ofEpochDay(period.firstDay());
    for (Map<LiveCertificates.Group, ProofCounts> live : history) {
      write(out, day, "all", Map.of("", ProofCounts.sum(live.values())));
      write(out, day, "profile", LiveCertificates.by(LiveCertificates.Group::profile, live));
      write(out, day, "team", LiveCertificates.by(LiveCertificates.Group::team, live));
      day = day.plusDays(1);
    }
    out.flush();
  }

  /** Exports in batches, so that a slow client holds no pooled connection. */
  @GetMapping("/would-be-refused.csv")
  void wouldBeRefused(HttpServletResponse response) throws IOException {
    Instant now = clock.instant();
    List<WouldBeRefused.Entry> batch = clients.after(0, BATCH, now);
    Writer out = CsvDownload.open(response, "would-be-refused.csv");
    out.write(
        Csv.row(
            List.of(
                "enrollment",
                "decidedAt",
                "requester",
                "label",
                "names",
                "profile",
                "team",
                "refusedFrom",
                "code",
                "why")));
    while (!batch.isEmpty()) {
      for (WouldBeRefused.Entry client : batch) {
        out.write(
            Csv.row(
                List.of(
                    Long.toString(client.enrollment()),
                    client.decidedAt().toString(),
                    client.requester().isEmpty() ? "step-ca" : client.requester(),
                    client.label(),
                    client.names().replace("\n", ", "),
                    client.profile(),
                    client.team(),
                    client.refusedFrom(),
                    client.refusal(),
                    WouldBeRefusedSection.why(client))));
      }
      batch = clients.after(batch.get(batch.size() - 1).enrollment(), BATCH, now);
    }
    out.flush();
  }

  private static void write(Writer out, LocalDate day, String by, Map<String, ProofCounts> groups)
      throws IOException {
    for (Map.Entry<String, ProofCounts> group : groups.entrySet()) {
      ProofCounts share = group.getValue();
      out.write(
          Csv.row(
              List.of(
                  day.toString(),
                  by,
                  group.getKey(),
                  Long.toString(share.all()),
                  Long.toString(share.online()),
                  Long.toString(share.offline()),
                  Long.toString(share.unproved()),
                  percent(share))));
    }
  }

  /** Rounds down, so that 100 means all. */
  private static String percent(ProofCounts share) {
    if (share.all() == 0) {
      return "";
    }
    long tenths = share.verified() * 1000 / share.all();
    return tenths / 10 + "." + tenths % 10;
  }
}
