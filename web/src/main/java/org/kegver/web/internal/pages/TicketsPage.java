package org.kegver.web.internal.pages;

import java.time.Clock;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;
import org.kegver.sibling.base.Text;
import org.kegver.web.internal.requester.Requester;
import org.kegver.web.internal.requester.Requesters;
import org.kegver.web.internal.search.OverviewCounts;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;

/** The requesters that left tickets unused. */
@Controller
record TicketsPage(OverviewCounts figures, Requesters requesters, Clock clock) {
  record TicketLine(String requester, String label, int count, String latest, int attempts) {}

  @GetMapping("/tickets")
  String tickets(@RequestParam(defaultValue = "30") int days, Model model) {
    List<OverviewCounts.Abandoned> abandoned =
        figures.abandoned(new OverviewPeriod(days, clock.instant()).startMillis(), clock.instant());
    List<TicketLine> lines =
        abandoned.stream()
            .collect(
                Collectors.groupingBy(
                    OverviewCounts.Abandoned::requesterId, LinkedHashMap::new, Collectors.toList()))
            .values()
            .stream()
            .map(this::ticketLine)
            .sorted(Comparator.comparingInt(TicketLine::count).reversed())
            .toList();
    model
        .addAttribute("days", days)
        .addAttribute("lines", lines)
        .addAttribute("capped", abandoned.size() == OverviewCounts.CAP);
    return "tickets";
  }

  private TicketLine ticketLine(List<OverviewCounts.Abandoned> tickets) {
    Requester requester = requesters.get(tickets.get(0).requesterId());
    return new TicketLine(
        requester.id(),
        Text.printable(requester.label()),
        tickets.size(),
        PageText.time(tickets.get(0).issuedAt()),
        requester.attempts());
  }
}
