package org.kegver.tests.benchmarks;

import java.util.List;
import java.util.Locale;

/** A time of ours beside that of a peer in the same run. */
record PeerComparison(String what, Timing ours, String peer, Timing theirs) {
  private static final int BAR = 22;
  private static final int PAIR = 3 * BAR;
  private static final int LABELS = 190;
  private static final int LONGEST = 380;

  String row() {
    boolean faster = ours.millis() < theirs.millis();
    String ratio = Timing.ratio(faster ? theirs.over(ours) : ours.over(theirs));
    return "| %s | %s | %s | %s | %s times %s |"
        .formatted(what, ours.cell(), peer, theirs.cell(), ratio, faster ? "faster" : "slower");
  }

  /** A pair of bars for each comparison, all on one scale, in SVG. */
  static String chart(List<PeerComparison> pairs) {
    double longest =
        pairs.stream()
            .mapToDouble(pair -> Math.max(pair.ours.millis(), pair.theirs.millis()))
            .max()
            .orElseThrow();
    StringBuilder svg =
        new StringBuilder(
            format(
                """
                <svg xmlns='http://www.w3.org/2000/svg' width='660' height='%d' font-family='sans-serif' font-size='13'>
                <title>KEGVER's times beside those of its peers</title>
                <rect width='100%%' height='100%%' fill='white'/>
                """,
                PAIR * pairs.size() + BAR));
    int top = BAR;
    for (PeerComparison pair : pairs) {
      svg.append(bar(top, pair.what, pair.ours, longest, "#2a6f97"));
      svg.append(bar(top + BAR, pair.peer, pair.theirs, longest, "#999999"));
      top += PAIR;
    }
    return svg.append("</svg>\n").toString();
  }

  private static String bar(int top, String label, Timing time, double longest, String color) {
    long width = Math.round(LONGEST * time.millis() / longest);
    return format(
        """
        <g transform='translate(%d %d)'><text x='-10' y='14' text-anchor='end'>%s</text>\
        <rect width='%d' height='20' fill='%s'/><text x='%d' y='14'>%s ms</text></g>
        """,
        LABELS, top, label.replace("`", ""), width, color, width + 8, time.rounded());
  }

  private static String format(String pattern, Object... values) {
    return String.format(Locale.ROOT, pattern, values);
  }
}
