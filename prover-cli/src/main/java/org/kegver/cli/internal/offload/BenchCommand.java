package org.kegver.cli.internal.offload;

import java.math.BigInteger;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.function.Function;
import org.kegver.cli.internal.shell.Exit;
import org.kegver.cli.internal.shell.OptionValues;
import org.kegver.cli.internal.shell.Shell;
import org.kegver.protocols.internal.offload.Call;
import org.kegver.protocols.internal.offload.CrtKey;
import org.kegver.protocols.internal.offload.CryptoServer;
import org.kegver.protocols.internal.offload.RemoteServer;
import org.kegver.protocols.internal.offload.bench.OffloadBenchmark;
import org.kegver.protocols.internal.offload.client.OffloadedKey;
import org.kegver.protocols.internal.offload.client.ServerPool;
import org.kegver.protocols.internal.offload.client.TrustLevel;
import org.kegver.protocols.internal.offload.server.LoopbackServers;
import org.kegver.protocols.internal.offload.server.OffloadServerSettings;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.math.Arithmetic;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code kegver offload bench}. */
@Command(
    name = "bench",
    description = {
      "Measure what a crypto server gains and costs, with keys that are made for this.",
      "Given no server, it starts its own on loopback, and reports within a minute."
    },
    footer = {
      "",
      "Examples:",
      "  kegver offload bench",
      "  kegver offload bench --dir web --server alice.crt --server bob.crt"
    })
final class BenchCommand implements Callable<Integer> {
  private static final int MAX_SECONDS = 3600;

  private final Shell shell;
  private final int cores = Runtime.getRuntime().availableProcessors();

  @Mixin ServerOptions servers = new ServerOptions();

  @Option(
      names = "--seconds",
      paramLabel = "N",
      description =
          "About how long to measure throughput and latency; from 10 on, key generation follows. Default: ${DEFAULT-VALUE}.")
  int seconds = 20;

  BenchCommand(Shell shell) {
    this.shell = shell;
  }

  @Override
  public Integer call() {
    OptionValues.requireWithin("--seconds", seconds, 1, MAX_SECONDS);
    try (OffloadBenchmark benchmark = new OffloadBenchmark(cores)) {
      if (servers.count() > 0) {
        measure(benchmark, servers.open(shell), false);
      } else {
        try (LoopbackServers own =
            new LoopbackServers(
                2, OffloadServerSettings.withWorkers(cores), List.of(benchmark.key()))) {
          measure(benchmark, own.connections(), true);
        }
      }
    }
    return Exit.OK;
  }

  private void measure(OffloadBenchmark benchmark, List<RemoteServer> all, boolean own) {
    try (ServerPool pool =
        new ServerPool(all, false, clause -> shell.error("warning: " + clause))) {
      // Fails now if one is down, which would spoil the figures.
      all.forEach(RemoteServer::largestModulus);
      print("RSA-2048 on %s, with %s", Text.count(cores, "core"), Arithmetic.current().name());
      print(
          own
              ? "The servers run in this process, on loopback, and share its cores."
              : "Direct work is this machine's, so the percentages compare two machines.");
      all.forEach(server -> benchmark.warmUp(server, part(20).dividedBy(all.size())));
      latencies(benchmark, pool, own);
      throughputs(benchmark, all.get(0));
      if (seconds >= KeygenSection.LEAST_SECONDS) {
        KeygenSection.print(shell.out(), all, part(6));
      }
    }
  }

  private void latencies(OffloadBenchmark benchmark, ServerPool pool, boolean own) {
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
    // A first pass lets the compiler finish.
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

  private void throughputs(OffloadBenchmark benchmark, RemoteServer server) {
    // Not closed: the server is the other pool's.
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

  private void row(String name, OffloadBenchmark.Throughput rate) {
    print("  %-32s%10.0f%10.0f%9.1f%%", name, rate.direct(), rate.served(), rate.percent());
  }

  private Duration part(int percent) {
    return Duration.ofSeconds(seconds).multipliedBy(percent).dividedBy(100);
  }

  @SuppressWarnings("AnnotateFormatMethod")
  private void print(String format, Object... values) {
    shell.out().println(String.format(Locale.ROOT, format, values));
  }
}
