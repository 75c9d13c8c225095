package org.kegver.web.internal.pages;

import java.time.Instant;
import java.util.List;
import org.kegver.web.internal.Refusal;
import org.kegver.web.internal.Tally;

/** Some whole days in UTC, of which the last is today. */
record OverviewPeriod(int days, Instant now) {
  static final List<Integer> CHOICES = List.of(30, 90, 360);

  OverviewPeriod {
    if (!CHOICES.contains(days)) {
      throw Refusal.badInput("The period is one of " + CHOICES + " days.");
    }
  }

  long firstDay() {
    return Math.floorDiv(now.toEpochMilli(), Tally.DAY) - days + 1;
  }

  long startMillis() {
    return firstDay() * Tally.DAY;
  }

  /** The days to a bar of a chart. */
  int step() {
    return days / Chart.BARS;
  }
}
