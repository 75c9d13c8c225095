package org.kegver.protocols.internal.offload.bench;

import java.math.BigInteger;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.kegver.protocols.internal.experimental.KeygenBench;
import org.kegver.protocols.internal.offload.Call;
import org.kegver.protocols.internal.offload.CrtKey;
import org.kegver.protocols.internal.offload.CryptoServer;
import org.kegver.protocols.internal.offload.RemoteServer;
import org.kegver.protocols.internal.offload.client.OffloadedKey;
import org.kegver.protocols.internal.offload.client.ServerPool;
import org.kegver.protocols.internal.offload.client.TrustLevel;
import org.kegver.protocols.internal.offload.server.LoopbackServers;
import org.kegver.protocols.internal.offload.server.OffloadServerSettings;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.math.Arithmetic;

/** The tables of {@code kegver offload bench}. Each line is given as soon as it is measured. */
public final class BenchReport {
  /** The table on making keys takes about this long, so a shorter benchmark leaves it out. */
  private static final int KEYGEN_SECONDS = 10;

  private static final double MILLIS_PER_SECOND = 1000;

  private final int cores = Runtime.getRuntime().availableProcessors();
  private final OffloadBenchmark benchmark = new OffloadBenchmark(cores);
  private final Duration time;
  private final Consumer<String> lines;
  private final Consumer<String> warnings;

  /** A report that measures once, for about this long. */
  public BenchReport(Duration time, Consumer<String> lines, Consumer<String> warnings) {
    this.time = time;
    this.lines = lines;
    this.warnings = warnings;
  }

  public void measureOwnServers() {
    try (LoopbackServers own =
        LoopbackServers.start(
            2, OffloadServerSettings.withWorkers(cores), List.of(benchmark.key()))) {
      measure(own.connections(), true);
    }
  }

  public void measure(List<RemoteServer> servers) {
    measure(servers, false);
  }

  private void measure(List<RemoteServer> all, boolean own) {
    try (ServerPool pool = new ServerPool(all, false, warnings)) {
      // Fail early if a server is down, since that would distort the figures.
      all.forEach(RemoteServer::largestModulus);
      print("RSA-2048 on %s, with %s", Text.count(cores, "core"), Arithmetic.current().name());
      print(
          own
              ? "The servers run in this process, on loopback, and share its cores."
              : "Direct work is this machine's, so the percentages compare two machines.");
      all.forEach(server -> benchmark.warmUp(server, part(20).dividedBy(all.size())));
      latencies(pool, own);
      throughputs(all.get(0));
      if (time.toSeconds() >= KEYGEN_SECONDS) {
        keygen(all);
      }
    }
  }

  private void latencies(ServerPool pool, boolean own) {
    CrtKey key = benchmark.key();
    Map<String, Consumer<BigInteger>> ways = new LinkedHashMap<>();
    ways.put("direct", key::root);
    for (TrustLevel level : TrustLevel.values()) {
      if (level != TrustLevel.ONE_SHARE || pool.size() > 1) {
        ways.put(level.code(), OffloadedKey.own(key, level, pool)::root);
      }
      if (level == TrustLevel.KEY_AND_MESSAGE && own) {
        ways.put(
            level.code() + ", held key", OffloadedKey.held(key.publicKey(), level, pool)::root);
      }
    }
    // A first, unreported pass lets the JIT compiler finish.
    ways.values().forEach(way -> benchmark.latency(way, part(2)));
    print(
        "%n%-34s%10s%10s%s",
        "One checked operation, in ms", "median", "99%", own ? "" : "  CPU here");
    ways.forEach(
        (name, way) -> {
          OffloadBenchmark.Latency ms = benchmark.latency(way, part(2));
          print(
              own ? "  %-32s%10.2f%10.2f" : "  %-32s%10.2f%10.2f%10.2f",
              name,
              ms.median(),
              ms.p99(),
              ms.cpu());
        });
  }

  private void throughputs(RemoteServer server) {
    // This pool is not closed, because the caller's pool owns the server.
    ServerPool alone = new ServerPool(List.of(server), false, clause -> {});
    print(
        "%n%-34s%10s%10s%10s", "Arrays, in operations a second", "direct", server.name(), "ratio");
    Function<Call.Complete, List<BigInteger>> plain = call -> CryptoServer.await(server.ask(call));
    Call.SentKey roots = benchmark.roots();
    Call.Powers powers = benchmark.powers();
    row("private operations", benchmark.throughput(roots, server.name(), plain, part(34)));
    row(
        "  with each one checked",
        benchmark.throughput(roots, server.name(), call -> alone.roots(roots), part(8)));
    row("powers", benchmark.throughput(powers, server.name(), plain, part(10)));
    row(
        "  with 1 in " + ServerPool.SAMPLE + " checked",
        benchmark.throughput(
            powers, server.name(), call -> alone.powers(call, ServerPool.SAMPLE), part(8)));
  }

  private void keygen(List<RemoteServer> servers) {
    print(
        "%n%-40s%8s%8s%8s%10s",
        "Making a key: client's CPU, in ms", "alone", "aided", "gain", "wait, s");
    for (KeygenBench.Row row : new KeygenBench(servers, part(6)).run()) {
      print(
          "  %-38s%8.0f%8.0f%8.2f%10.1f",
          row.key() + "; " + row.method(),
          row.alone(),
          row.aided(),
          row.alone() / row.aided(),
          row.clock() / MILLIS_PER_SECOND);
    }
  }

  private void row(String name, OffloadBenchmark.Throughput rate) {
    print("  %-32s%10.0f%10.0f%9.1f%%", name, rate.direct(), rate.served(), rate.percent());
  }

  private Duration part(int percent) {
    return time.multipliedBy(percent).dividedBy(100);
  }

  @SuppressWarnings("AnnotateFormatMethod")
  private void print(String format, Object... values) {
    lines.accept(String.format(Locale.ROOT, format, values));
  }
}
