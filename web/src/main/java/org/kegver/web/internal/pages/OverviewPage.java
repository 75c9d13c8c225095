package org.kegver.web.internal.pages;

import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.kegver.web.internal.requester.Actor;
import org.kegver.web.internal.search.EnrollmentSearch;
import org.kegver.web.internal.search.InventoryCounts;
import org.kegver.web.internal.search.InventoryQuery;
import org.kegver.web.internal.search.LiveCertificates;
import org.kegver.web.internal.search.OverviewCounts;
import org.kegver.web.internal.search.ProofCounts;
import org.kegver.web.internal.search.Query;
import org.kegver.web.internal.search.UnreturnedKeys;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RequestParam;

/** How keys were made in a period, how far a rollout has come, and what needs attention. */
@Controller
record OverviewPage(
    OverviewCounts figures,
    EnrollmentSearch search,
    AttentionSection attention,
    LiveCertificates certificates,
    WouldBeRefusedSection refused,
    UnreturnedSection unreturned,
    InventoryCounts inventory,
    Clock clock) {
  private static final int LATEST = 6;

  @GetMapping("/")
  String overview(
      @RequestParam(defaultValue = "30") int days, @RequestAttribute Viewer viewer, Model model) {
    // Sign-in leads here, and the overview counts everyone's enrollments.
    if (viewer.team()) {
      return "redirect:/enrollments";
    }
    OverviewPeriod period = new OverviewPeriod(days, clock.instant());
    List<OverviewCounts.Count> counts =
        figures.days(period.firstDay(), period.firstDay() + days - 1);
    List<Map<LiveCertificates.Group, ProofCounts>> live =
        certificates.since(period.firstDay(), period.now());
    new DecisionsSection(counts, period).addTo(model);
    model
        .addAttribute("days", days)
        .addAttribute(
            "statuses",
            InventorySummary.links(
                new ListForm(Map.of()),
                Optional.of(
                    inventory.fromTallies(
                        InventoryQuery.parse(Map.of()), period.now(), live.get(live.size() - 1)))))
        .addAttribute("periods", OverviewPeriod.CHOICES)
        .addAttribute("attention", attention.items(counts, period, viewer))
        .addAttribute("shareServers", attention.shareServers().counts())
        .addAttribute("progress", new ProgressSection(live, period).view())
        .addAttribute("refused", refused.view(period.now()))
        .addAttribute("unreturned", unreturned.lines(period.now()))
        .addAttribute("graceDays", UnreturnedKeys.GRACE_DAYS)
        .addAttribute(
            "lines",
            search
                .find(Actor.unlimited(viewer.name()), Query.parse(Map.of()), LATEST)
                .hits()
                .stream()
                .map(EnrollmentLine::of)
                .toList());
    return "overview";
  }
}
