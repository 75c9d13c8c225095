package org.kegver.web.internal.pages;

import java.time.Clock;
import java.util.List;
import org.kegver.ca.sibling.Ruling.Mode;
import org.kegver.web.internal.Refusal;
import org.kegver.web.internal.search.OverviewCounts;
import org.kegver.web.internal.search.WouldBeRefused;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;

/** The clients that one mode would refuse. */
@Controller
record WouldBeRefusedPage(WouldBeRefused clients, Clock clock) {
  @GetMapping("/would-be-refused")
  String list(@RequestParam(defaultValue = "enforce") String mode, Model model) {
    boolean all = mode.equals(Mode.ENFORCE.toString());
    if (!all && !mode.equals(Mode.IF_PRESENT.toString())) {
      throw Refusal.badInput("The mode must be if-present or enforce.");
    }
    List<WouldBeRefusedSection.ClientLine> lines =
        clients.first(OverviewCounts.CAP, clock.instant()).stream()
            .filter(client -> all || client.refusedFrom().equals(mode))
            .map(WouldBeRefusedSection::line)
            .toList();
    model
        .addAttribute("mode", mode)
        .addAttribute("lines", lines)
        .addAttribute("capped", lines.size() == OverviewCounts.CAP);
    return "would-be-refused";
  }
}
