package org.kegver.tests;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.kegver.Parameters;
import org.kegver.protocols.internal.sharedkey.cluster.SharedKeyFolder;
import org.kegver.protocols.internal.sharedkey.keygen.PrimeLayout;

/**
 * Times `kegver shared keygen` as whole processes, from the first start to the last exit. The count
 * of candidates is luck, so a line through the runs separates their cost from the fixed one.
 */
class SharedKeygenTrial {
  private static final int SERVERS = Integer.getInteger("kegver.trial.servers", 3);
  private static final int BITS = Integer.getInteger("kegver.trial.bits", 2048);
  private static final int KEYS = Integer.getInteger("kegver.trial.keys", 20);
  private static final int DELAY = Integer.getInteger("kegver.trial.delay", 0);

  private static final boolean SEMI_HONEST = Boolean.getBoolean("kegver.trial.semi-honest");

  /** What the command would make on first use, which is not timed. */
  private static final List<Parameters> PARAMETERS =
      Stream.generate(() -> Parameters.setup("trial").run().parameters())
          .limit(SERVERS == 2 && !SEMI_HONEST ? 2 : 0)
          .toList();

  private record Sample(
      double seconds, double candidates, double rounds, double megabytes, long peakMegabytes) {}

  @Test
  @Timeout(value = 240, unit = TimeUnit.MINUTES)
  void secondsForAKey(@TempDir Path folder) throws IOException {
    List<Sample> samples = new ArrayList<>();
    for (int i = 0; i < KEYS; i++) {
      samples.add(oneKey(Files.createDirectory(folder.resolve("key" + i))));
      System.out.println(samples.get(i));
    }
    double seconds = mean(samples, Sample::seconds);
    double candidates = mean(samples, Sample::candidates);
    double slope =
        mean(samples, s -> (s.candidates() - candidates) * (s.seconds() - seconds))
            / mean(samples, s -> Math.pow(s.candidates() - candidates, 2));
    int expected = new PrimeLayout(BITS, SERVERS).expectedCandidates();
    System.out.printf(
        Locale.ROOT,
        "%d servers, %d bits, %d ms, %d keys: mean %.1f s, %.0f candidates, %.0f rounds, %.1f MB sent, peak memory %d MB;"
            + " %.2f s + %.2f ms a candidate, so %.1f s for the %d expected%n",
        SERVERS,
        BITS,
        DELAY,
        KEYS,
        seconds,
        candidates,
        mean(samples, Sample::rounds),
        mean(samples, Sample::megabytes),
        samples.stream().mapToLong(Sample::peakMegabytes).max().orElseThrow(),
        seconds - slope * candidates,
        1000 * slope,
        seconds + slope * (expected - candidates),
        expected);
  }

  private static Sample oneKey(Path folder) throws IOException {
    SharedServers made = SharedServers.create(folder, SERVERS, BITS);
    SharedServers servers =
        new SharedServers(folder, made.programs().withTimeout(Duration.ofHours(1)), made.ports());
    List<Integer> behind = SharedServers.freePorts(SERVERS);
    List<DelayLine> lines = new ArrayList<>();
    for (int i = 0; i < SERVERS && DELAY > 0; i++) {
      lines.add(new DelayLine(servers.ports().get(i), behind.get(i), DELAY));
    }
    for (int i = 0; i < PARAMETERS.size(); i++) {
      Files.writeString(
          new SharedKeyFolder(folder.resolve("s" + i)).ownParametersFile(),
          PARAMETERS.get(i).pem());
    }
    AtomicLong peak = new AtomicLong();
    ScheduledExecutorService watch = Executors.newSingleThreadScheduledExecutor();
    long start = System.nanoTime();
    List<JsonNode> reports =
        servers
            .all(
                i -> {
                  Running server =
                      start(servers, i, DELAY > 0 ? " --listen 127.0.0.1:" + behind.get(i) : "");
                  watch.scheduleAtFixedRate(
                      () -> peak.accumulateAndGet(server.peakMemory(), Math::max),
                      0,
                      200,
                      TimeUnit.MILLISECONDS);
                  return server;
                })
            .stream()
            .map(SharedServers::json)
            .toList();
    watch.shutdownNow();
    double seconds = (System.nanoTime() - start) / 1e9;
    for (DelayLine line : lines) {
      line.close();
    }
    assertThat(reports.stream().map(report -> report.get("keyHash")).distinct()).hasSize(1);
    return new Sample(
        seconds,
        reports.get(0).get("candidates").asDouble(),
        reports.get(0).get("rounds").asDouble(),
        reports.stream().mapToDouble(report -> report.get("bytesSent").asDouble()).sum() / 1e6,
        peak.get() * 1024 / 1_000_000);
  }

  /** Each of two servers is held to one core. */
  private static Running start(SharedServers servers, int server, String listen) {
    String options = " --json" + listen + (SEMI_HONEST ? " --semi-honest" : "");
    if (SERVERS > 2) {
      return servers.keygen(server, options);
    }
    List<String> line =
        new ArrayList<>(List.of("-c", String.valueOf(server), Build.command().toString()));
    line.addAll(List.of(Programs.words("shared keygen --dir s" + server + options)));
    return servers.programs().start(Programs.require("taskset"), line.toArray(String[]::new));
  }

  private static double mean(List<Sample> samples, ToDoubleFunction<Sample> figure) {
    return samples.stream().mapToDouble(figure).average().orElseThrow();
  }
}
