package org.kegver.tests.benchmarks;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.kegver.sibling.math.Arithmetic;
import org.kegver.tests.benchmarks.SecretRoutines.Expected;
import org.kegver.tests.benchmarks.SecretRoutines.Routine;

/**
 * A timing test in the manner of dudect. Each routine runs on a fixed secret and on random ones, in
 * random order, and Welch's t says whether the two classes of times differ.
 */
final class Leaks {
  /** The usual threshold of leakage assessment, which chance passes once in some 20,000 tests. */
  static final double SUSPECT = 4.5;

  /** From here on, dudect reports a leak. */
  static final double CERTAIN = 10;

  private static final int BATCH = 100;

  /** This share of a routine's time goes to the compiler, and is not measured. */
  private static final int WARM_UP_PARTS = 5;

  /** Keeps the compiler from dropping a call. */
  private static volatile Object sink;

  record Result(Routine routine, int runs, double t) {
    String row() {
      return String.format(
          Locale.ROOT,
          "| %s | %s | %s | %,d | %.1f | %s |",
          routine.name(),
          routine.fixedSecret(),
          routine.backEnd(),
          runs,
          t,
          t >= CERTAIN ? "leaks" : t >= SUSPECT ? "unclear" : "none found");
    }
  }

  private Leaks() {}

  /** Measures all routines, and gives the lines of a Markdown table. */
  static List<String> rows() {
    return rows(measure());
  }

  static List<String> rows(List<Result> results) {
    List<String> rows = new ArrayList<>();
    rows.add("| routine | fixed secret | back end | runs | largest t | leak |");
    rows.add("|---|---|---|--:|--:|---|");
    results.forEach(result -> rows.add(result.row()));
    return rows;
  }

  /**
   * Takes about {@code kegver.leaks.seconds}, or 90. Throws if a routine that leaks on purpose goes
   * unnoticed, because the other results then say nothing.
   */
  static List<Result> measure() {
    List<Routine> routines = new ArrayList<>(SecretRoutines.of(Arithmetic.current()));
    if (Arithmetic.current() != Arithmetic.java()) {
      routines.addAll(SecretRoutines.of(Arithmetic.java()));
    }
    routines.addAll(SecretRoutines.withoutChoiceOfBackEnd());
    Duration each =
        Duration.ofSeconds(Long.getLong("kegver.leaks.seconds", 90)).dividedBy(routines.size());
    List<Result> results = routines.stream().map(routine -> measure(routine, each)).toList();
    if (results.stream()
        .anyMatch(r -> r.routine().expected() == Expected.DELIBERATE_LEAK && r.t() < CERTAIN)) {
      throw new IllegalStateException(
          "a deliberate leak went unnoticed; use an idle machine, or raise kegver.leaks.seconds\n"
              + String.join("\n", rows(results)));
    }
    return results;
  }

  private static Result measure(Routine routine, Duration time) {
    Duration warmUp = time.dividedBy(WARM_UP_PARTS);
    times(routine, warmUp);
    List<long[]> times = times(routine, time.minus(warmUp));
    return new Result(
        routine,
        times.get(0).length + times.get(1).length,
        Welch.largestT(times.get(0), times.get(1)));
  }

  /** The times of the fixed and of the random class. A batch's inputs are made before it runs. */
  private static List<long[]> times(Routine routine, Duration time) {
    Random random = new Random();
    List<LongStream.Builder> classes = List.of(LongStream.builder(), LongStream.builder());
    long end = System.nanoTime() + time.toNanos();
    do {
      int[] classOf = random.ints(BATCH, 0, 2).toArray();
      List<Supplier<?>> calls = new ArrayList<>();
      for (int own : classOf) {
        calls.add(routine.prepare().apply(own == 0));
      }
      long[] times = new long[BATCH];
      for (int i = 0; i < BATCH; i++) {
        Supplier<?> call = calls.get(i);
        long start = System.nanoTime();
        sink = call.get();
        times[i] = System.nanoTime() - start;
      }
      for (int i = 0; i < BATCH; i++) {
        classes.get(classOf[i]).add(times[i]);
      }
    } while (System.nanoTime() - end < 0);
    return classes.stream().map(own -> own.build().toArray()).toList();
  }
}
