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
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.kegver.Parameters;
import org.kegver.protocols.internal.sharedkey.cluster.Cluster;
import org.kegver.protocols.internal.sharedkey.cluster.SharedKeyFolder;
import org.kegver.protocols.internal.sharedkey.keygen.PrimeLayout;
import org.kegver.tests.KeygenTimeline.Estimate;

/**
 * Times `kegver shared keygen` as whole processes, from the first start to the last exit. Given
 * another version's launcher in kegver.trial.release, it runs the two in turns.
 */
public class SharedKeygenTrial {
  private static final int BITS = Integer.getInteger("kegver.trial.bits", 2048);
  private static final int DELAY = Integer.getInteger("kegver.trial.delay", 0);
  private static final boolean SEMI_HONEST = Boolean.getBoolean("kegver.trial.semi-honest");

  /** Without any -X option, which would make the launcher drop its own. */
  private static final String JAVA_OPTS =
      "-Dkegver.terminal=true -D%s=true %s"
          .formatted(Cluster.TEST_SIZES, System.getProperty("kegver.trial.options", ""));

  /** The times of this version and of the release, at the expected number of candidates. */
  public record Comparison(Estimate current, Estimate release) {
    public double ratio() {
      return current.seconds() / release.seconds();
    }
  }

  @Test
  @Timeout(value = 240, unit = TimeUnit.MINUTES)
  void secondsForAKey(@TempDir Path folder) throws IOException {
    int servers = Integer.getInteger("kegver.trial.servers", 3);
    int keys = Integer.getInteger("kegver.trial.keys", 3);
    String release = System.getProperty("kegver.trial.release");
    if (release == null) {
      measure(folder, List.of(Build.command()), servers, keys);
    } else {
      double ratio = compare(folder, Path.of(release), servers, keys).ratio();
      System.out.printf(Locale.ROOT, "%.2f of the release's time%n", ratio);
    }
  }

  /** Makes that many keys with each program, and more while all its runs were very short. */
  public static Comparison compare(Path folder, Path release, int servers, int keys)
      throws IOException {
    List<Estimate> both =
        measure(folder, List.of(Build.command(), release.toAbsolutePath()), servers, keys);
    return new Comparison(both.get(0), both.get(1));
  }

  private static List<Estimate> measure(Path folder, List<Path> launchers, int servers, int keys)
      throws IOException {
    // The command would make these on first use, which is not timed.
    List<Parameters> parameters =
        Stream.generate(() -> Parameters.setup("trial").run().parameters())
            .limit(servers == 2 && !SEMI_HONEST ? 2 : 0)
            .toList();
    List<List<KeygenTimeline>> runs =
        launchers.stream().<List<KeygenTimeline>>map(launcher -> new ArrayList<>()).toList();
    for (int key = 0; key < keys || !runs.stream().allMatch(SharedKeygenTrial::showRate); key++) {
      for (int turn = 0; turn < launchers.size(); turn++) {
        // The order alternates, so that a drift of the machine's speed falls on both alike.
        int program = (key + turn) % launchers.size();
        if (key < keys || !showRate(runs.get(program))) {
          SharedServers made =
              prepare(Files.createTempDirectory(folder, "key"), servers, parameters);
          runs.get(program).add(oneKey(launchers.get(program), made));
        }
      }
    }
    int expected = new PrimeLayout(BITS, servers).expectedCandidates();
    List<Estimate> estimates = new ArrayList<>();
    for (int program = 0; program < launchers.size(); program++) {
      Estimate estimate = KeygenTimeline.estimate(runs.get(program), expected);
      System.out.printf(
          Locale.ROOT,
          "%s, %d servers, %d bits, %d ms: %.2f s + %.2f ms a candidate, so %.1f s for the %d expected%n",
          launchers.get(program),
          servers,
          BITS,
          DELAY,
          estimate.fixedSeconds(),
          estimate.millisPerCandidate(),
          estimate.seconds(),
          expected);
      estimates.add(estimate);
    }
    return estimates;
  }

  private static boolean showRate(List<KeygenTimeline> runs) {
    return runs.stream().anyMatch(KeygenTimeline::showsRate);
  }

  private static SharedServers prepare(Path folder, int count, List<Parameters> parameters)
      throws IOException {
    SharedServers made = SharedServers.create(folder, count, BITS);
    for (int i = 0; i < parameters.size(); i++) {
      Files.writeString(
          new SharedKeyFolder(folder.resolve("s" + i)).ownParametersFile(),
          parameters.get(i).pem());
    }
    Programs programs =
        made.programs().withTimeout(Duration.ofHours(1)).withVariable("JAVA_OPTS", JAVA_OPTS);
    return new SharedServers(folder, programs, made.ports());
  }

  private static KeygenTimeline oneKey(Path launcher, SharedServers servers) throws IOException {
    int count = servers.ports().size();
    List<Integer> behind = SharedServers.freePorts(count);
    List<DelayLine> lines = new ArrayList<>();
    for (int i = 0; i < count && DELAY > 0; i++) {
      lines.add(new DelayLine(servers.ports().get(i), behind.get(i), DELAY));
    }
    KeygenTimeline timeline = new KeygenTimeline();
    AtomicLong peak = new AtomicLong();
    ScheduledExecutorService watch = Executors.newSingleThreadScheduledExecutor();
    long start = System.nanoTime();
    List<JsonNode> reports =
        servers
            .all(
                i -> {
                  String listen = DELAY > 0 ? " --listen 127.0.0.1:" + behind.get(i) : "";
                  Running server = start(launcher, servers, i, listen);
                  repeat(watch, 200, () -> peak.accumulateAndGet(server.peakMemory(), Math::max));
                  if (i == 0) {
                    repeat(watch, 20, () -> timeline.hear(server.err(), secondsSince(start)));
                  }
                  return server;
                })
            .stream()
            .map(SharedServers::json)
            .toList();
    watch.shutdownNow();
    double seconds = secondsSince(start);
    for (DelayLine line : lines) {
      line.close();
    }
    assertThat(reports.stream().map(report -> report.get("keyHash")).distinct()).hasSize(1);
    int candidates = reports.get(0).get("candidates").asInt();
    timeline.end(candidates, seconds);
    assertThat(timeline.showsRate() || candidates < 4096).as("progress was printed").isTrue();
    System.out.printf(
        Locale.ROOT,
        "%s: %.1f s, %d candidates, %d rounds, %.1f MB sent, peak memory %d MB%n",
        launcher,
        seconds,
        candidates,
        reports.get(0).get("rounds").asInt(),
        reports.stream().mapToDouble(report -> report.get("bytesSent").asDouble()).sum() / 1e6,
        peak.get() * 1024 / 1_000_000);
    return timeline;
  }

  /** Each of two servers is held to one core. */
  private static Running start(Path launcher, SharedServers servers, int server, String listen) {
    String options = " --json" + listen + (SEMI_HONEST ? " --semi-honest" : "");
    String[] words = Programs.words("shared keygen --dir s" + server + options);
    if (servers.ports().size() > 2) {
      return servers.programs().start(launcher, words);
    }
    List<String> line = new ArrayList<>(List.of("-c", String.valueOf(server), launcher.toString()));
    line.addAll(List.of(words));
    return servers.programs().start(Programs.require("taskset"), line.toArray(String[]::new));
  }

  private static void repeat(ScheduledExecutorService watch, int millis, Runnable look) {
    watch.scheduleAtFixedRate(look, 0, millis, TimeUnit.MILLISECONDS);
  }

  private static double secondsSince(long start) {
    return (System.nanoTime() - start) / 1e9;
  }
}
