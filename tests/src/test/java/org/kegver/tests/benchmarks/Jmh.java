package org.kegver.tests.benchmarks;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.kegver.KeyType;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;
import org.openjdk.jmh.util.Statistics;

/** Runs one benchmark in a JVM of its own, once however often its figure is asked for. */
final class Jmh {
  /** How the forked JVM is set. */
  enum Setting {
    BEST,
    JAVA,
    /** The best back end, with parallel streams kept on the calling thread. */
    ONE_CORE;

    List<String> options() {
      return switch (this) {
        case BEST -> List.of();
        case JAVA -> List.of("-Dkegver.arithmetic=java");
        case ONE_CORE -> List.of("-Djava.util.concurrent.ForkJoinPool.common.parallelism=0");
      };
    }
  }

  private record Run(String method, KeyType type, Setting setting, int threads) {}

  private final Path workload;
  private final Map<Run, Timing> done = new HashMap<>();

  Jmh(Path workload) {
    this.workload = workload;
  }

  /** The time of one call. The method is given as in "Whole.verify". */
  Timing time(String method, KeyType type, Setting setting) {
    return time(method, type, setting, 1);
  }

  Timing time(String method, KeyType type, Setting setting, int threads) {
    return done.computeIfAbsent(new Run(method, type, setting, threads), this::measure);
  }

  private Timing measure(Run run) {
    // The search for primes takes a random time, and needs many more samples.
    boolean random =
        run.method().matches(".*\\.(prove|jdkKey|findPrimes)")
            && run.type().code().startsWith("rsa");
    boolean headline = run.type() == KeyType.RSA_2048 && !run.method().startsWith("Steps");
    List<String> options = new ArrayList<>(run.setting().options());
    options.add("-D" + Workload.PROPERTY + "=" + workload);
    try {
      Statistics result =
          new Runner(
                  new OptionsBuilder()
                      .include("\\." + run.method() + "$")
                      .param("type", run.type().code())
                      .mode(Mode.AverageTime)
                      .timeUnit(TimeUnit.MILLISECONDS)
                      .threads(run.threads())
                      .forks(1)
                      .jvmArgs(options.toArray(String[]::new))
                      .warmupIterations(1)
                      .warmupTime(TimeValue.milliseconds(headline ? 4000 : 1500))
                      .measurementIterations(random ? (headline ? 20 : 10) : headline ? 8 : 3)
                      .measurementTime(TimeValue.milliseconds(500))
                      .shouldFailOnError(true)
                      .verbosity(VerboseMode.SILENT)
                      .build())
              .runSingle()
              .getPrimaryResult()
              .getStatistics();
      Timing timing =
          new Timing(result.getMean(), result.getStandardDeviation() / Math.sqrt(result.getN()));
      System.out.println(run + ": " + timing);
      return timing;
    } catch (RunnerException e) {
      throw new IllegalStateException(run + " failed", e);
    }
  }
}
