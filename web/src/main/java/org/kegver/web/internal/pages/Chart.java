package org.kegver.web.internal.pages;

import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.kegver.web.internal.search.OverviewCounts;

/**
 * Decisions over time, laid out for SVG. Horizontal positions are percentages, so that the text
 * keeps its size on a narrow screen.
 */
record Chart(List<Column> columns, List<Tick> levels, List<Tick> dates) {
  static final int BARS = 30;
  private static final int BASE = 210;
  private static final int HEIGHT = 190;
  private static final DateTimeFormatter DAY = DateTimeFormatter.ofPattern("d MMM", Locale.ENGLISH);

  record Piece(EnrollmentKind kind, double y, double height, long count) {}

  record Column(String x, String days, List<Piece> pieces) {}

  record Tick(String at, String label) {}

  /** The counts are for {@link #BARS} times {@code step} days from the first. */
  static Chart of(List<OverviewCounts.Count> counts, long first, int step) {
    List<EnrollmentKind> kinds = List.of(EnrollmentKind.values());
    long[][] totals = new long[BARS][kinds.size()];
    for (OverviewCounts.Count count : counts) {
      totals[(int) ((count.epochDay() - first) / step)][
              kinds.indexOf(EnrollmentKind.of(count.decision(), count.assurance()))] +=
          count.total();
    }
    long top =
        roundUp(Arrays.stream(totals).mapToLong(bar -> Arrays.stream(bar).sum()).max().orElse(0));
    List<Column> columns = new ArrayList<>();
    List<Tick> dates = new ArrayList<>();
    for (int bar = 0; bar < BARS; bar++) {
      List<Piece> pieces = new ArrayList<>();
      double y = BASE;
      for (int kind = 0; kind < kinds.size(); kind++) {
        long count = totals[bar][kind];
        // One refusal among thousands must still show.
        double height = count == 0 ? 0 : Math.max(2, Math.rint((double) count * HEIGHT / top));
        y -= height;
        pieces.add(new Piece(kinds.get(kind), y, height, count));
      }
      LocalDate day = LocalDate.ofEpochDay(first + (long) bar * step);
      columns.add(
          new Column(
              across(bar + 0.14),
              step == 1 ? day.toString() : day + " to " + day.plusDays(step - 1L),
              pieces));
      if (bar % 8 == 3) {
        dates.add(new Tick(across(bar + 0.5), DAY.format(day)));
      }
    }
    List<Tick> levels =
        IntStream.rangeClosed(0, 2)
            .mapToObj(
                level ->
                    new Tick(
                        Integer.toString(BASE - level * HEIGHT / 2),
                        PageText.number(top * level / 2)))
            .toList();
    return new Chart(columns, levels, dates);
  }

  /** The points of a small line, 100 wide and 20 high. */
  static String line(List<OverviewCounts.Count> counts, long first, int step) {
    long[] totals = new long[BARS];
    counts.forEach(count -> totals[(int) ((count.epochDay() - first) / step)] += count.total());
    long top = Math.max(1, Arrays.stream(totals).max().orElse(0));
    return IntStream.range(0, BARS)
        .mapToObj(bar -> bar * 100 / (BARS - 1) + "," + (19 - totals[bar] * 18 / top))
        .collect(Collectors.joining(" "));
  }

  static String across(double bars) {
    return String.format(Locale.ROOT, "%.2f%%", bars * 100 / BARS);
  }

  private static long roundUp(long highest) {
    long unit = 2;
    while (unit * 10 < highest) {
      unit *= 10;
    }
    long half = Math.max(1, unit / 2);
    return Math.max(2, (highest + 2 * half - 1) / (2 * half) * 2 * half);
  }
}
