package org.kegver.web.internal.pages;

import java.time.Clock;
import java.time.Instant;
import java.util.List;
import org.kegver.web.internal.search.OverviewCounts;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;

/** The keys that were marked as compromised in a period. Such a key may have no certificate. */
@Controller
record CompromisesPage(OverviewCounts figures, Clock clock) {
  record KeyLine(String keyHash, String subject, String time) {}

  @GetMapping("/compromises")
  String compromises(@RequestParam(defaultValue = "30") int days, Model model) {
    List<KeyLine> lines =
        figures.compromises(new OverviewPeriod(days, clock.instant()).startMillis()).stream()
            .map(
                key ->
                    new KeyLine(
                        key.keyHash(),
                        PageText.subject(key.subject()),
                        PageText.time(Instant.ofEpochMilli(key.markedAt()))))
            .toList();
    model
        .addAttribute("days", days)
        .addAttribute("lines", lines)
        .addAttribute("capped", lines.size() == OverviewCounts.CAP);
    return "compromises";
  }
}
