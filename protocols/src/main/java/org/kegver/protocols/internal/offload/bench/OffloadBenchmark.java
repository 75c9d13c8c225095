package org.kegver.protocols.internal.offload.bench;

import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPairGenerator;
import java.security.interfaces.RSAPrivateCrtKey;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.stream.Stream;
import org.kegver.protocols.internal.offload.Call;
import org.kegver.protocols.internal.offload.CallLimits;
import org.kegver.protocols.internal.offload.CrtKey;
import org.kegver.protocols.internal.offload.CryptoServer;
import org.kegver.protocols.sibling.failure.CheatingException;

/** Throughput and latency with one RSA-2048 key, which is made for this and then forgotten. */
record OffloadBenchmark(CrtKey key, int threads) {
  private static final int BITS = 2048;
  private static final double NANOS_PER_SECOND = 1e9;
  private static final double NANOS_PER_MILLI = 1e6;

  private static final long PAUSE_NANOS = 50_000_000;
  private static final int MOST_PAUSES = 20;

  /** Two arrays are in flight, so that the server computes one while the next is in transit. */
  private static final int IN_FLIGHT = 2;

  /** Operations a second, over all rounds. */
  record Throughput(double direct, double served) {
    public double percent() {
      return 100 * served / direct;
    }
  }

  /** In milliseconds. The CPU time is this whole process's, for one operation. */
  record Latency(double median, double p99, double cpu) {}

  /** The direct work takes this many threads. */
  OffloadBenchmark(int threads) {
    this(generate(), threads);
  }

  /** A full array of private operations by the CRT. */
  Call.SentKey roots() {
    return new Call.SentKey(key, values(CallLimits.MAX_LENGTH));
  }

  /** An array of powers with an exponent of full length, of about the same work. */
  Call.Powers powers() {
    BigInteger n = key.publicKey().n();
    return new Call.Powers(values(CallLimits.MAX_LENGTH / 4), CrtKey.randomBelow(n), n);
  }

  /**
   * Makes many trivial calls. The JIT compiles the network code only after thousands of calls,
   * which a real server soon reaches.
   */
  void warmUp(CryptoServer server, Duration time) {
    List<BigInteger> values = values(CallLimits.MAX_LENGTH / 16);
    long start = System.nanoTime();
    for (int i = 0; System.nanoTime() - start < time.toNanos(); i++) {
      server.powers(
          i % 8 == 0 ? values : values.subList(0, 1), BigInteger.TWO, key.publicKey().n());
    }
  }

  /**
   * Does the same arrays directly and through a server, in short turns whose order alternates, so
   * that a drift of the machine's speed falls on both alike. Every result is compared, as in the
   * paper, with one computed before.
   */
  Throughput throughput(
      Call.Complete call,
      String name,
      Function<Call.Complete, List<BigInteger>> server,
      Duration time) {
    List<BigInteger> expected =
        Stream.iterate(0, i -> i + 1).limit(call.size()).map(call::compute).toList();
    // Workers idle at the start and end of each turn, so turns are longer if time allows.
    int fewest = 2 * Math.max(IN_FLIGHT, threads);
    int arrays = (int) Math.max(fewest, Math.min(4L * fewest, time.toSeconds()));
    Runnable direct =
        () -> inParallel(threads, arrays * call.size(), i -> call.compute(i % call.size()));
    Runnable served =
        () ->
            inParallel(
                IN_FLIGHT,
                arrays,
                unused -> {
                  if (!server.apply(call).equals(expected)) {
                    throw new CheatingException(List.of(name), name + " gave a wrong result");
                  }
                });
    if (arrays > fewest) {
      served.run();
    }
    awaitCompiler();
    long directNanos = 0;
    long servedNanos = 0;
    double done = 0;
    do {
      directNanos += nanos(direct);
      servedNanos += nanos(served) + nanos(served);
      directNanos += nanos(direct);
      done += 2.0 * arrays * call.size();
    } while (directNanos + servedNanos < time.toNanos());
    return new Throughput(
        done * NANOS_PER_SECOND / directNanos, done * NANOS_PER_SECOND / servedNanos);
  }

  Latency latency(Consumer<BigInteger> root, Duration time) {
    List<BigInteger> values = values(CallLimits.MAX_LENGTH);
    List<Long> times = new ArrayList<>();
    awaitCompiler();
    long cpu = cpuNanos();
    long start = System.nanoTime();
    do {
      BigInteger value = values.get(times.size() % values.size());
      times.add(nanos(() -> root.accept(value)));
    } while (System.nanoTime() - start < time.toNanos());
    double each = (cpuNanos() - cpu) / NANOS_PER_MILLI / times.size();
    times.sort(null);
    return new Latency(
        times.get(times.size() / 2) / NANOS_PER_MILLI,
        times.get(times.size() * 99 / 100) / NANOS_PER_MILLI,
        each);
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
