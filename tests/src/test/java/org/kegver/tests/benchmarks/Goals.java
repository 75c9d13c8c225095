package org.kegver.tests.benchmarks;

import static org.kegver.KeyType.RSA_2048;
import static org.kegver.tests.benchmarks.Jmh.Setting.BEST;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.kegver.tests.SharedKeygenTrial;
import org.kegver.tests.ThroughputTrial;

/** The table of goals. Each figure is a ratio to a baseline that is measured beside it. */
final class Goals {
  private static final int KEYS = Integer.getInteger("kegver.trial.keys", 3);
  private static final Pattern OFFLOADED =
      Pattern.compile("(\\d+) a second direct, (\\d+) through");

  private final Jmh jmh;
  private final Processes processes;
  private final Optional<Path> release;
  private final List<String> rows =
      new ArrayList<>(
          List.of("| | measured | baseline | ratio | goal | met |", "|---|--:|---|--:|--:|---|"));

  /** Shared keys are compared with the launcher of a release, and left out without one. */
  Goals(Jmh jmh, Processes processes, Optional<Path> release) {
    this.jmh = jmh;
    this.processes = processes;
    this.release = release;
  }

  List<String> table() throws Exception {
    commands();
    proofs();
    service();
    if (release.isPresent()) {
      sharedKey("Shared key, three servers", 3);
      sharedKey("Shared key, two parties", 2);
    } else {
      System.out.println("SKIPPED: shared keys, for want of -Dkegver.trial.release");
    }
    cryptoServer();
    return rows;
  }

  private void commands() throws IOException, InterruptedException {
    List<Timing> starts = processes.versionAndEmptyProgram();
    atMost(4, "`kegver --version`", starts.get(0), "an empty Java program", starts.get(1));
    Processes.Commands commands = processes.commands();
    atMost(2, "`kegver request`", commands.request(), "`openssl genrsa`", commands.genrsa());
    atMost(1, "`kegver verify`", commands.verify(), "`openssl genrsa`", commands.genrsa());
  }

  private void proofs() throws IOException, InterruptedException {
    Timing prove = jmh.time("Whole.prove", RSA_2048, BEST);
    Timing unit = jmh.time("Baselines.modPow", RSA_2048, BEST);
    atMost(9, "Prove, warm", prove, "E", unit);
    atMost(1.3, "Verify, warm", jmh.time("Whole.verify", RSA_2048, BEST), "E", unit);
    atMost(1.8, "Each further CSR of 800, one core", processes.eachFurther(800), "E", unit);
  }

  private void service() throws Exception {
    ThroughputTrial.Rates rates = ThroughputTrial.measure(scratch());
    atLeast(0.7, "The service's enrollments", rates.enrollments(), "the verifier", rates.bare());
  }

  private void sharedKey(String what, int servers) throws IOException {
    SharedKeygenTrial.Comparison times =
        SharedKeygenTrial.compare(scratch(), release.orElseThrow(), servers, KEYS);
    row(
        what,
        seconds(times.current().seconds()),
        "commit 6493182, " + seconds(times.release().seconds()),
        times.ratio(),
        0.6,
        times.ratio() <= 0.6);
  }

  private void cryptoServer() throws IOException, InterruptedException {
    Matcher found = OFFLOADED.matcher(processes.offloadBench(40));
    for (String work : List.of("private operations", "full powers")) {
      if (!found.find()) {
        throw new IOException("kegver offload bench printed no rate of " + work);
      }
      atLeast(
          0.97,
          "The crypto server, " + work,
          Double.parseDouble(found.group(2)),
          "local work",
          Double.parseDouble(found.group(1)));
    }
  }

  private void atMost(double goal, String what, Timing ours, String baseline, Timing theirs) {
    double ratio = ours.over(theirs);
    row(what, ours.withUnit(), baseline + ", " + theirs.withUnit(), ratio, goal, ratio <= goal);
  }

  private void atLeast(double goal, String what, double ours, String baseline, double theirs) {
    double ratio = ours / theirs;
    row(what, rate(ours), baseline + ", " + rate(theirs), ratio, goal, ratio >= goal);
  }

  private void row(
      String what, String measured, String baseline, double ratio, double goal, boolean met) {
    String row =
        "| %s | %s | %s | %s | %s | %s |"
            .formatted(what, measured, baseline, Timing.ratio(ratio), goal, met ? "yes" : "no");
    System.out.println(row);
    rows.add(row);
  }

  private Path scratch() throws IOException {
    return Files.createTempDirectory(processes.folder(), "trial");
  }

  private static String seconds(double seconds) {
    return String.format(Locale.ROOT, "%.1f s", seconds);
  }

  private static String rate(double perSecond) {
    return String.format(Locale.ROOT, "%,.0f/s", perSecond);
  }
}
