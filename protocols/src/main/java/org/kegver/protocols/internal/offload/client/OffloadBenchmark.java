package org.kegver.protocols.internal.offload.client;

import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPairGenerator;
import java.security.interfaces.RSAPrivateCrtKey;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.kegver.protocols.internal.offload.Call;
import org.kegver.protocols.internal.offload.CallLimits;
import org.kegver.protocols.internal.offload.CrtKey;
import org.kegver.protocols.internal.offload.CryptoServer;
import org.kegver.protocols.internal.offload.RemoteServer;
import org.kegver.protocols.internal.offload.server.LoopbackServers;
import org.kegver.protocols.internal.offload.server.OffloadServerSettings;
import org.kegver.protocols.sibling.failure.CheatingException;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.math.Arithmetic;

/**
 * {@code kegver offload bench}: the latency and throughput of servers beside those of direct work,
 * with an RSA-2048 key that is made for this and then forgotten.
 */
public final class OffloadBenchmark {
  private static final int BITS = 2048;
  private static final double NANOS_PER_SECOND = 1e9;
  private static final double NANOS_PER_MILLI = 1e6;

  private static final long PAUSE_NANOS = 50_000_000;
  private static final int MOST_PAUSES = 20;

  /** Two arrays are in flight, so that the server computes one while the next is in transit. */
  private static final int IN_FLIGHT = 2;

  /** The times of the same work, done in both ways. */
  private record Turn(long directNanos, long servedNanos, long compilerMillis) {
    double percent() {
      return 100.0 * directNanos / servedNanos;
    }
  }

  private final int cores = Runtime.getRuntime().availableProcessors();
  private final CrtKey key = generate();
  private final Duration time;
  private final Consumer<String> lines;

  /** A benchmark that takes about this long, and gives each line as soon as it is measured. */
  public OffloadBenchmark(Duration time, Consumer<String> lines) {
    this.time = time;
    this.lines = lines;
  }

  /** Measures these servers or, if there are none, two that it starts on loopback. */
  public void run(List<RemoteServer> servers, Consumer<String> warnings) {
    if (!servers.isEmpty()) {
      measure(servers, false, warnings);
      return;
    }
    try (LoopbackServers own =
        LoopbackServers.start(2, OffloadServerSettings.withWorkers(cores), List.of(key))) {
      measure(own.connections(), true, warnings);
    }
  }

  private void measure(List<RemoteServer> servers, boolean own, Consumer<String> warnings) {
    // Fail early if a server is down, since that would distort the figures.
    servers.forEach(RemoteServer::largestModulus);
    print("RSA-2048 on %s, with %s", Text.count(cores, "core"), Arithmetic.current().name());
    print(
        own
            ? "The servers run in this process, on loopback, and share its cores and CPU time."
            : "Direct work is this machine's, so the percentages compare two machines.");
    servers.forEach(server -> warmUp(server, part(15).dividedBy(servers.size())));

    // The pools are not closed, because the caller owns the servers.
    ServerPool pool = new ServerPool(servers, false, warnings);
    print("%nOne checked operation:");
    latency("direct", key::root);
    for (TrustLevel level : TrustLevel.values()) {
      if (level != TrustLevel.ONE_SHARE || pool.size() > 1) {
        latency(level.code(), OffloadedKey.own(key, level, pool)::root);
      }
    }
    if (own) {
      latency(
          "held key", OffloadedKey.held(key.publicKey(), TrustLevel.KEY_AND_MESSAGE, pool)::root);
    }

    String name = servers.get(0).name();
    ServerPool first = new ServerPool(servers.subList(0, 1), false, warnings);
    BigInteger n = key.publicKey().n();
    Call.SentKey roots = new Call.SentKey(key, values(CallLimits.MAX_LENGTH));
    // A power with an exponent of full length is about four private operations' work.
    Call.Powers powers =
        new Call.Powers(values(CallLimits.MAX_LENGTH / 4), CrtKey.randomBelow(n), n);
    print("%nArrays of private operations, each checked:");
    throughput(roots, name, () -> first.roots(roots), part(50));
    print("Arrays of powers, 1 in %s checked:", ServerPool.SAMPLE);
    throughput(powers, name, () -> first.powers(powers, ServerPool.SAMPLE), part(15));
  }

  /**
   * Makes many trivial calls. The JIT compiles the network code only after thousands of calls,
   * which a real server soon reaches.
   */
  private void warmUp(CryptoServer server, Duration span) {
    List<BigInteger> values = values(CallLimits.MAX_LENGTH / 16);
    long start = System.nanoTime();
    for (int i = 0; System.nanoTime() - start < span.toNanos(); i++) {
      server.powers(
          i % 8 == 0 ? values : values.subList(0, 1), BigInteger.TWO, key.publicKey().n());
    }
  }

  /**
   * Does the same arrays directly and through a server, in turns. Each served turn is compared with
   * the direct ones around it, which cancels a drift of the machine's speed. Every result is
   * compared, as in the paper, with one computed before.
   */
  void throughput(
      Call.Complete call, String name, Supplier<List<BigInteger>> server, Duration span) {
    List<BigInteger> expected = IntStream.range(0, call.size()).mapToObj(call::compute).toList();
    // Workers idle at the start and end of each turn, so turns are longer if time allows.
    int fewest = 2 * Math.max(IN_FLIGHT, cores);
    int arrays = (int) Math.max(fewest, Math.min(2L * fewest, span.toSeconds()));
    Runnable halfDirect =
        () -> inParallel(cores, arrays * call.size() / 2, i -> call.compute(i % call.size()));
    Runnable served =
        () ->
            inParallel(
                IN_FLIGHT,
                arrays,
                unused -> {
                  if (!server.get().equals(expected)) {
                    throw new CheatingException(List.of(name), name + " gave a wrong result");
                  }
                });
    if (arrays > fewest) {
      served.run();
    }
    awaitCompiler();
    List<Turn> turns = new ArrayList<>();
    long start = System.nanoTime();
    long compiledBefore = compilerMillis();
    long before = nanos(halfDirect);
    do {
      long servedNanos = nanos(served);
      long compiledBetween = compilerMillis();
      long after = nanos(halfDirect);
      turns.add(new Turn(before + after, servedNanos, compilerMillis() - compiledBefore));
      before = after;
      compiledBefore = compiledBetween;
    } while (System.nanoTime() - start < span.toNanos());
    Turn median = typical(turns);
    double done = NANOS_PER_SECOND * arrays * call.size();
    print(
        "  %.0f a second direct, %.0f through %s (%.1f%%)",
        done / median.directNanos(), done / median.servedNanos(), name, median.percent());
  }

  /**
   * The median of that half of the turns in which the JIT compiler was least busy. It takes a core
   * now and then in the first minute, which a real server soon has behind it.
   */
  private static Turn typical(List<Turn> turns) {
    List<Turn> quiet =
        turns.stream()
            .sorted(Comparator.comparingLong(Turn::compilerMillis))
            .limit((turns.size() + 1) / 2)
            .sorted(Comparator.comparingDouble(Turn::percent))
            .toList();
    return quiet.get((quiet.size() - 1) / 2);
  }

  private static long compilerMillis() {
    CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
    return compiler != null && compiler.isCompilationTimeMonitoringSupported()
        ? compiler.getTotalCompilationTime()
        : 0;
  }

  private void latency(String way, Consumer<BigInteger> root) {
    // A first, unreported pass lets the JIT compiler finish.
    sortedMillis(root);
    awaitCompiler();
    long before = cpuNanos();
    List<Double> times = sortedMillis(root);
    double cpu = (cpuNanos() - before) / NANOS_PER_MILLI / times.size();
    print(
        "  %-16s median %.2f ms, 99%% within %.2f ms, CPU here %.2f ms",
        way, times.get(times.size() / 2), times.get(times.size() * 99 / 100), cpu);
  }

  private List<Double> sortedMillis(Consumer<BigInteger> root) {
    List<Double> times = new ArrayList<>();
    long start = System.nanoTime();
    do {
      BigInteger value = CrtKey.randomBelow(key.publicKey().n());
      times.add(nanos(() -> root.accept(value)) / NANOS_PER_MILLI);
    } while (System.nanoTime() - start < part(2).toNanos());
    times.sort(null);
    return times;
  }

  private Duration part(int percent) {
    return time.multipliedBy(percent).dividedBy(100);
  }

  @SuppressWarnings("AnnotateFormatMethod")
  private void print(String format, Object... values) {
    lines.accept(String.format(Locale.ROOT, format, values));
  }

  private List<BigInteger> values(int count) {
    return Stream.generate(() -> CrtKey.randomBelow(key.publicKey().n())).limit(count).toList();
  }

  private void inParallel(int count, int tasks, IntConsumer task) {
    AtomicInteger next = new AtomicInteger();
    Runnable work =
        () -> {
          for (int i = next.getAndIncrement(); i < tasks; i = next.getAndIncrement()) {
            task.accept(i);
          }
        };
    Stream.generate(() -> CompletableFuture.runAsync(work, each -> new Thread(each).start()))
        .limit(count)
        .toList()
        .forEach(CryptoServer::await);
  }

  /** Waits until the JIT compiler is idle, since it would take a core from the measurement. */
  private static void awaitCompiler() {
    for (int i = 0; i < MOST_PAUSES; i++) {
      long before = cpuNanos();
      LockSupport.parkNanos(PAUSE_NANOS);
      if (cpuNanos() - before < PAUSE_NANOS / 4) {
        return;
      }
    }
  }

  private static long nanos(Runnable work) {
    long start = System.nanoTime();
    work.run();
    return System.nanoTime() - start;
  }

  private static long cpuNanos() {
    return ProcessHandle.current().info().totalCpuDuration().orElse(Duration.ZERO).toNanos();
  }

  private static CrtKey generate() {
    try {
      KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
      generator.initialize(BITS);
      return CrtKey.of((RSAPrivateCrtKey) generator.generateKeyPair().getPrivate());
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("this Java platform cannot make an RSA key", e);
    }
  }
}
