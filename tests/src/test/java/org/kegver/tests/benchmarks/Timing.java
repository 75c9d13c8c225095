package org.kegver.tests.benchmarks;

import java.util.Arrays;
import java.util.Locale;

/** A mean in milliseconds, and its standard error. */
record Timing(double millis, double error) {
  static Timing of(double[] samples) {
    double mean = Arrays.stream(samples).average().orElseThrow();
    double squares = Arrays.stream(samples).map(sample -> (sample - mean) * (sample - mean)).sum();
    return new Timing(mean, Math.sqrt(squares / (samples.length - 1) / samples.length));
  }

  double over(Timing baseline) {
    return millis / baseline.millis;
  }

  /** The relative standard error of {@link #over}. */
  double errorOver(Timing baseline) {
    return Math.hypot(error / millis, baseline.error / baseline.millis);
  }

  /** Two or three significant digits. */
  static String figure(double value) {
    return String.format(
        Locale.ROOT, value >= 100 ? "%,.0f" : value >= 10 ? "%.1f" : "%.2f", value);
  }

  @Override
  public String toString() {
    return String.format(Locale.ROOT, "%s ms ± %.0f%%", figure(millis), 100 * error / millis);
  }
}
