package org.kegver.tests;

import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * When a shared generation reached each whole {@link #STRIDE} of candidates, by the progress that
 * it prints. The count of candidates is luck, and this lets a few runs stand for the expected one.
 */
public final class KeygenTimeline {
  /** Every size of batch divides this, so each stride holds the same work. */
  private static final int STRIDE = 1024;

  /** A batch's first report also counts its first candidates, if they have a small factor. */
  private static final int SLACK = 32;

  private static final Pattern TRIED = Pattern.compile("Tried ([0-9,]+) candidates");

  /** A whole run's time, as a line in the count of candidates. */
  public record Estimate(double fixedSeconds, double millisPerCandidate, int expected) {
    public double seconds() {
      return fixedSeconds + millisPerCandidate * expected / 1000;
    }
  }

  /** The first stride is left out, since it also pays for the JIT compiler. */
  private final NavigableMap<Integer, Double> strides = new TreeMap<>();

  private int read;
  private int candidates;
  private double seconds;

  /** Takes all that a server has printed so far. */
  synchronized void hear(String progress, double now) {
    Matcher report = TRIED.matcher(progress).region(read, progress.length());
    while (report.find()) {
      int tried = Integer.parseInt(report.group(1).replace(",", ""));
      if (tried >= STRIDE && tried % STRIDE < SLACK) {
        strides.putIfAbsent(tried - tried % STRIDE, now);
      }
      read = report.end();
    }
  }

  synchronized void end(int allCandidates, double now) {
    candidates = allCandidates;
    seconds = now;
  }

  /** Whether the run was long enough to show what a candidate costs. */
  boolean showsRate() {
    return strides.size() > 1;
  }

  /**
   * Moves each run to the expected count, at the rate that all of them show up to there. Strides
   * beyond it are cut out as they were measured, so a long run does not magnify the rate's error.
   * One of the runs must {@link #showsRate show the rate}.
   */
  static Estimate estimate(List<KeygenTimeline> runs, int expected) {
    int horizon = Math.max(2 * STRIDE, expected + STRIDE);
    double warmSeconds = 0;
    double warmCandidates = 0;
    double keptSeconds = 0;
    double keptCandidates = 0;
    for (KeygenTimeline run : runs) {
      keptSeconds += run.seconds;
      keptCandidates += run.candidates;
      Map.Entry<Integer, Double> cut = run.strides.floorEntry(horizon);
      if (cut != null) {
        warmSeconds += cut.getValue() - run.strides.firstEntry().getValue();
        warmCandidates += cut.getKey() - run.strides.firstKey();
        keptSeconds -= run.strides.lastEntry().getValue() - cut.getValue();
        keptCandidates -= run.strides.lastKey() - cut.getKey();
      }
    }
    double rate = warmSeconds / warmCandidates;
    return new Estimate((keptSeconds - rate * keptCandidates) / runs.size(), 1000 * rate, expected);
  }
}
