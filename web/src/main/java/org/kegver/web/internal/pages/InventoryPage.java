package org.kegver.web.internal.pages;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.Writer;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.kegver.evidence.sibling.tables.Csv;
import org.kegver.sibling.base.Text;
import org.kegver.web.internal.Refusal;
import org.kegver.web.internal.enroll.Decisions;
import org.kegver.web.internal.requester.Actor;
import org.kegver.web.internal.requester.Teams;
import org.kegver.web.internal.search.CertificateRow;
import org.kegver.web.internal.search.EnrollmentSearch;
import org.kegver.web.internal.search.Inventory;
import org.kegver.web.internal.search.InventoryCounts;
import org.kegver.web.internal.search.InventoryQuery;
import org.kegver.web.internal.search.InventoryStatus;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestAttribute;

/** The inventory of certificates, and its export. */
@Controller
record InventoryPage(Inventory inventory, InventoryCounts counts, Teams teams, Clock clock) {
  private static final int EXPORT_BATCH = 500;
  private static final List<String> COLUMNS =
      List.of(
          "enrollment",
          "subject",
          "sans",
          "serial",
          "status",
          "issuedAt",
          "notAfter",
          "revokedAt",
          "revocationOwed",
          "compromised",
          "proof",
          "requester",
          "label",
          "team",
          "profile",
          "handedBack");

  record CertificateLine(
      CertificateRow row,
      String subject,
      String sans,
      String label,
      EnrollmentKind kind,
      List<PageText.Badge> marks,
      String issued,
      String expires) {}

  @GetMapping("/certificates")
  String list(
      @RequestAttribute Viewer viewer,
      HttpServletRequest request,
      HttpServletResponse response,
      Model model) {
    ListForm form = ListForm.of(request, InventoryQuery.FIELDS);
    form.addTo(model);
    model.addAttribute("soonDays", InventoryStatus.SOON_DAYS);
    Instant now = clock.instant();
    try {
      InventoryQuery query = InventoryQuery.parse(request.getParameterMap());
      // The tallies know who made a code, and not whose the names are, so a team gets no counts.
      Optional<List<InventoryCounts.Cell>> cells =
          viewer.team() ? Optional.empty() : counts.cells(query, now);
      Inventory.Listing page =
          inventory.find(viewer.actor(teams), query, EnrollmentSearch.PAGE, now);
      form.addPage(model, page.items().stream().map(item -> line(item, now)).toList(), page.next());
      model
          .addAttribute("status", query.status().toString())
          .addAttribute("heading", heading(query))
          .addAttribute("statuses", InventorySummary.links(form, cells))
          .addAttribute("groups", InventorySummary.tables(form, cells.orElse(List.of())));
    } catch (Refusal refusal) {
      response.setStatus(refusal.status().value());
      model.addAttribute("mistake", refusal.getMessage());
    }
    return "certificates";
  }

  /** Exports in pages, so that a slow client holds neither much memory nor a pooled connection. */
  @GetMapping("/certificates.csv")
  void export(
      @RequestAttribute Viewer viewer, HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    InventoryQuery query = InventoryQuery.parse(request.getParameterMap());
    Actor actor = viewer.actor(teams);
    Instant now = clock.instant();
    Inventory.Listing page = inventory.find(actor, query, EXPORT_BATCH, now);
    Writer out = CsvDownload.open(response, "certificates.csv");
    out.write(Csv.row(COLUMNS));
    while (true) {
      for (Inventory.Item item : page.items()) {
        out.write(csv(item, now));
      }
      out.flush();
      if (page.next().isEmpty()) {
        return;
      }
      page = inventory.find(actor, query.resume(page.next().orElseThrow()), EXPORT_BATCH, now);
    }
  }

  private static String heading(InventoryQuery query) {
    return switch (query.status()) {
      case LIVE ->
          "Live"
              + query.until().map(end -> " at the end of " + day(end - 1)).orElse("")
              + ", newest first";
      case EXPIRING -> "Expiring within " + InventoryStatus.SOON_DAYS + " days, soonest first";
      case EXPIRED -> "Expired, latest first";
      case REVOKED ->
          "Revoked"
              + query.since().map(first -> " since " + day(first)).orElse("")
              + ", latest first";
      case COMPROMISED -> "With a compromised key, newest first";
    };
  }

  private static InventoryStatus status(CertificateRow row, Instant now) {
    return Stream.of(InventoryStatus.REVOKED, InventoryStatus.EXPIRED, InventoryStatus.EXPIRING)
        .filter(status -> row.is(status, now.toEpochMilli()))
        .findFirst()
        .orElse(InventoryStatus.LIVE);
  }

  private static CertificateLine line(Inventory.Item item, Instant now) {
    CertificateRow row = item.certificate();
    InventoryStatus status = status(row, now);
    List<PageText.Badge> marks = new ArrayList<>();
    marks.add(
        new PageText.Badge(
            switch (status) {
              case REVOKED, COMPROMISED -> "bad";
              case EXPIRING -> "note";
              case LIVE, EXPIRED -> "plain";
            },
            item.revocationOwed() ? "Revocation owed" : InventorySummary.title(status)));
    if (row.compromised()) {
      marks.add(new PageText.Badge("bad", "Compromised"));
    }
    if (item.handedBack()) {
      marks.add(new PageText.Badge("plain", "Handed back"));
    }
    return new CertificateLine(
        row,
        PageText.subject(item.subject()),
        EnrollmentLine.sans(row.sans()),
        Text.printable(item.label().isEmpty() ? row.requester() : item.label()),
        EnrollmentKind.of(Decisions.ALLOWED, row.assurance()),
        marks,
        day(row.issuedAt()),
        day(row.notAfter()));
  }

  private static String csv(Inventory.Item item, Instant now) {
    CertificateRow row = item.certificate();
    return Csv.row(
        Stream.<Object>of(
                row.enrollment(),
                item.subject(),
                String.join(" ", row.sans()),
                row.serial(),
                status(row, now),
                Instant.ofEpochMilli(row.issuedAt()),
                Instant.ofEpochMilli(row.notAfter()),
                row.revokedAt().map(time -> Instant.ofEpochMilli(time).toString()).orElse(""),
                item.revocationOwed(),
                row.compromised(),
                row.assurance(),
                row.requester(),
                item.label(),
                row.team(),
                row.profile(),
                item.handedBack())
            .map(Object::toString)
            .toList());
  }

  private static String day(long millis) {
    return EnrollmentLine.day(Instant.ofEpochMilli(millis));
  }
}
