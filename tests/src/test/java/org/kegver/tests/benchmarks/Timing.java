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

  static String ratio(double value) {
    return String.format(Locale.ROOT, value >= 10 ? "%.1f" : "%.2f", value);
  }

  String rounded() {
    return String.format(Locale.ROOT, millis >= 10 ? "%,.0f" : "%.1f", millis);
  }

  /** For a table, which shows the error where it is 5% or more. */
  String cell() {
    return rounded() + largeError();
  }

  String withUnit() {
    return rounded() + " ms" + largeError();
  }

  private String largeError() {
    long percent = Math.round(100 * error / millis);
    return percent >= 5 ? " ±" + percent + "%" : "";
  }

  @Override
  public String toString() {
    return String.format(Locale.ROOT, "%s ms ± %.0f%%", rounded(), 100 * error / millis);
  }
}
