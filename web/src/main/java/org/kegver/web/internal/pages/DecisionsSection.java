package org.kegver.web.internal.pages;

import java.time.LocalDate;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.kegver.sibling.base.Text;
import org.kegver.web.internal.search.OverviewCounts;
import org.springframework.ui.Model;

/** The overview's tiles, chart and verdicts, which all count the decisions of a period. */
record DecisionsSection(List<OverviewCounts.Count> counts, OverviewPeriod period) {
  record Tile(EnrollmentKind kind, String count, String share, String note, String only) {}

  record VerdictLine(String verdict, String count, String points, String link) {}

  void addTo(Model model) {
    long all = sum(counts, count -> true);
    Function<EnrollmentKind, Long> total =
        kind ->
            sum(counts, count -> EnrollmentKind.of(count.decision(), count.assurance()) == kind);
    long allowed = all - total.apply(EnrollmentKind.REFUSED);
    List<Tile> tiles =
        Arrays.stream(EnrollmentKind.values())
            .map(kind -> tile(kind, total.apply(kind), all))
            .toList();
    model
        .addAttribute("tiles", tiles)
        .addAttribute("firstDay", LocalDate.ofEpochDay(period.firstDay()).toString())
        .addAttribute("spans", IntStream.range(0, Chart.BARS).mapToObj(this::span).toList())
        .addAttribute("quiet", all == 0)
        .addAttribute("allowed", Text.count(allowed, "allowed enrollment"))
        .addAttribute("onlineShare", PageText.percent(total.apply(EnrollmentKind.ONLINE), allowed))
        .addAttribute(
            "offlineShare", PageText.percent(total.apply(EnrollmentKind.OFFLINE), allowed))
        .addAttribute("chart", Chart.of(counts, period.firstDay(), period.step()))
        .addAttribute("verdicts", verdicts(counts, period.firstDay(), period.step()));
  }

  /** The days of one bar of the chart, as terms of a search. */
  private String span(int bar) {
    LocalDate first = LocalDate.ofEpochDay(period.firstDay()).plusDays((long) bar * period.step());
    return "from=" + first + "&to=" + first.plusDays(period.step() - 1L);
  }

  private static Tile tile(EnrollmentKind kind, long count, long all) {
    String note =
        switch (kind) {
          case ONLINE -> "Made with the CA's fresh randomness";
          case OFFLINE -> "Well formed, but may be predictable";
          case UNPROVED -> "Nothing shows how the key was made";
          case REFUSED -> "Failed a check or a rule of the CA";
        };
    return new Tile(
        kind, PageText.number(count), PageText.percent(count, all), note, Text.code(kind));
  }

  private static List<VerdictLine> verdicts(
      List<OverviewCounts.Count> counts, long first, int step) {
    return counts.stream()
        .collect(
            Collectors.groupingBy(OverviewCounts.Count::verdict, TreeMap::new, Collectors.toList()))
        .values()
        .stream()
        .sorted(Comparator.comparingLong(group -> -sum(group, count -> true)))
        .map(
            group ->
                new VerdictLine(
                    group.get(0).verdict(),
                    PageText.number(sum(group, count -> true)),
                    Chart.line(group, first, step),
                    "/enrollments?verdict="
                        + PageText.query(group.get(0).verdict())
                        + "&from="
                        + LocalDate.ofEpochDay(first)))
        .toList();
  }

  static long sum(List<OverviewCounts.Count> counts, Predicate<OverviewCounts.Count> wanted) {
    return counts.stream().filter(wanted).mapToLong(OverviewCounts.Count::total).sum();
  }
}
