package org.kegver.tests.benchmarks;

import java.util.Arrays;
import java.util.stream.LongStream;

/** Welch's t-test on two samples of times, cropped as in dudect (Reparaz, Balasch, Verbauwhede). */
final class Welch {
  /** Interruptions only ever add time, so a leak often shows only among the faster runs. */
  private static final double[] KEPT = {1, 0.99, 0.95, 0.9, 0.75, 0.5, 0.25, 0.1};

  /** With fewer times than this in a class, t is not close to normal. */
  private static final int LEAST_COUNT = 30;

  private Welch() {}

  /** The largest |t| over all croppings. Each cropping cuts both samples at the same time. */
  static double largestT(long[] first, long[] second) {
    if (Math.min(first.length, second.length) < LEAST_COUNT) {
      throw new IllegalArgumentException("each class needs " + LEAST_COUNT + " times");
    }
    long[] all = LongStream.concat(Arrays.stream(first), Arrays.stream(second)).sorted().toArray();
    double largest = 0;
    for (double kept : KEPT) {
      long limit = all[(int) (kept * (all.length - 1))];
      long[] a = Arrays.stream(first).filter(time -> time <= limit).toArray();
      long[] b = Arrays.stream(second).filter(time -> time <= limit).toArray();
      if (Math.min(a.length, b.length) >= LEAST_COUNT) {
        largest = Math.max(largest, Math.abs(t(a, b)));
      }
    }
    return largest;
  }

  static double t(long[] a, long[] b) {
    double difference = mean(a) - mean(b);
    return difference == 0
        ? 0
        : difference / Math.sqrt(variance(a) / a.length + variance(b) / b.length);
  }

  private static double mean(long[] times) {
    return Arrays.stream(times).average().orElseThrow();
  }

  private static double variance(long[] times) {
    double mean = mean(times);
    return Arrays.stream(times).mapToDouble(time -> (time - mean) * (time - mean)).sum()
        / (times.length - 1);
  }
}
