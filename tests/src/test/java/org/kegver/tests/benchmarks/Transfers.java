package org.kegver.tests.benchmarks;

import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.kegver.protocols.internal.sharedkey.ot.OtReceiver;
import org.kegver.protocols.internal.sharedkey.ot.OtSender;
import org.kegver.protocols.internal.sharedkey.run.Run;
import org.kegver.protocols.internal.sharedkey.run.Runs;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** Oblivious transfer between two threads in memory, each with a core. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@Fork(
    value = 1,
    jvmArgs = {"-XX:+UseSerialGC", "-Xms1g"})
@Warmup(iterations = 2, time = 3)
@Measurement(iterations = 3, time = 2)
public class Transfers {
  private static final int BATCH = 1 << 19;
  private static final int BATCHES = 32;

  /** Whether each batch has the consistency check. */
  @Param({"false", "true"})
  public boolean checked;

  /** The 128 transfers on the curve. */
  @Benchmark
  @OutputTimeUnit(TimeUnit.MILLISECONDS)
  public Object baseTransfers() {
    return Runs.results(2, run -> transfer(run, 0));
  }

  /** One of as many transfers as a 2048-bit key takes, with pads below a small prime. */
  @Benchmark
  @OperationsPerInvocation(BATCH * BATCHES)
  @OutputTimeUnit(TimeUnit.NANOSECONDS)
  public Object extendedTransfer() {
    return Runs.results(2, run -> transfer(run, BATCHES));
  }

  private int transfer(Run run, int batches) {
    int[] moduli = new int[batches == 0 ? 0 : BATCH];
    Arrays.fill(moduli, 739);
    if (run.self() == 0) {
      OtReceiver receiver = new OtReceiver(run, checked);
      return IntStream.range(0, batches)
          .map(i -> receiver.receive(new byte[BATCH]).below(moduli)[i])
          .sum();
    }
    OtSender sender = new OtSender(run, checked);
    return IntStream.range(0, batches)
        .mapToObj(i -> sender.send(BATCH))
        .mapToInt(both -> both.zero().below(moduli)[0] + both.one().below(moduli)[0])
        .sum();
  }
}
