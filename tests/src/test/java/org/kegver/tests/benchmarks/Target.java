package org.kegver.tests.benchmarks;

import java.util.List;
import java.util.Locale;

/**
 * A measured ratio beside the one that we aim for.
 *
 * @param error the relative standard error
 * @param unit what follows the figure, such as " E"
 * @param higherIsBetter whether the goal is a least value, and not a greatest
 */
record Target(
    String what, double measured, double error, double goal, String unit, boolean higherIsBetter) {
  private static final int ROW = 30;
  private static final int LABELS = 430;
  private static final int FULL = 220;

  boolean isMet() {
    return cost() <= 1;
  }

  String row() {
    return "| %s | %s%s ± %.0f%% | %s %.0f%s | %s |"
        .formatted(
            what,
            Timing.figure(measured),
            unit,
            100 * error,
            higherIsBetter ? "at least" : "at most",
            goal,
            unit,
            isMet() ? "met" : "**missed**");
  }

  /** Bars of each cost as a share of what its target allows, in SVG. */
  static String chart(List<Target> targets) {
    int height = ROW * (targets.size() + 2);
    StringBuilder svg = new StringBuilder();
    svg.append(
        format(
            "<svg xmlns='http://www.w3.org/2000/svg' width='860' height='%d' font-family='sans-serif' font-size='13'>%n",
            height));
    svg.append(
        format(
            "<title>Each cost as a share of its target</title>%n<rect width='860' height='%d' fill='white'/>%n",
            height));
    for (int i = 0; i < targets.size(); i++) {
      Target target = targets.get(i);
      int top = ROW * (i + 1) + 4;
      double width = FULL * Math.min(target.cost(), 1.5);
      svg.append(
          format(
              "<text x='%d' y='%d' text-anchor='end'>%s</text>%n",
              LABELS - 10, top + 14, target.what().replace("`", "")));
      svg.append(
          format(
              "<rect x='%d' y='%d' width='%.0f' height='20' fill='%s'/>%n",
              LABELS, top, width, target.isMet() ? "#2a6f97" : "#c1440e"));
      svg.append(
          format(
              "<text x='%.0f' y='%d'>%s%s</text>%n",
              LABELS + Math.max(width, FULL) + 8,
              top + 14,
              Timing.figure(target.measured()),
              target.unit()));
    }
    svg.append(
        format(
            "<path d='M%d 26V%d' stroke='black' stroke-dasharray='4 3'/>%n",
            LABELS + FULL, height - 22));
    svg.append(
        format(
            "<text x='%d' y='18' text-anchor='middle'>target (shorter is better)</text>%n</svg>%n",
            LABELS + FULL));
    return svg.toString();
  }

  private double cost() {
    return higherIsBetter ? goal / measured : measured / goal;
  }

  private static String format(String pattern, Object... values) {
    return String.format(Locale.ROOT, pattern, values);
  }
}
