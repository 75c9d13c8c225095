package org.kegver.tests.benchmarks;

import static org.kegver.KeyType.RSA_2048;
import static org.kegver.tests.benchmarks.Jmh.Setting.BEST;
import static org.kegver.tests.benchmarks.Jmh.Setting.JAVA;
import static org.kegver.tests.benchmarks.Jmh.Setting.ONE_CORE;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.kegver.KeyType;
import org.kegver.sibling.math.Arithmetic;

/** Runs every benchmark, and rewrites the tables and the chart of docs/performance.md. */
public final class Benchmarks {
  private static final int CORES = Runtime.getRuntime().availableProcessors();
  private static final List<KeyType> RSA = List.of(RSA_2048, KeyType.RSA_3072, KeyType.RSA_4096);
  private static final List<List<String>> STEPS =
      List.of(
          List.of("commit", "prove: commit to the shares"),
          List.of("findPrimes", "prove: find two primes"),
          List.of("proveIntegers", "prove: integer proof"),
          List.of("proveBlum", "prove: Blum proof"),
          List.of("readAndCheckSignature", "verify: read, and check the signature"),
          List.of("verifyIntegers", "verify: integer proof"),
          List.of("verifyBlum", "verify: Blum proof"));

  private final Jmh jmh;
  private final Processes processes;
  private final List<Target> targets = new ArrayList<>();
  private final List<String> timings = new ArrayList<>();

  private Benchmarks(Path root, Path workload) {
    this.jmh = new Jmh(workload);
    this.processes = new Processes(root, workload);
  }

  /** Takes the root of the checkout. */
  public static void main(String[] arguments) throws IOException, InterruptedException {
    Path root = Path.of(arguments[0]).toRealPath();
    Path workload = Files.createDirectories(root.resolve("tests/target/workload"));
    System.setProperty(Workload.PROPERTY, workload.toString());
    Workload.make(workload);
    Benchmarks run = new Benchmarks(root, workload);
    run.inProcess();
    run.peer();
    run.wholeProcesses();

    Path page = root.resolve("docs/performance.md");
    String text = Files.readString(page);
    text = fill(text, "targets", run.targetTable());
    text = fill(text, "types", run.typeTable());
    text = fill(text, "steps", run.stepTable());
    Files.writeString(page, text);
    Files.writeString(root.resolve("docs/performance.svg"), Target.chart(run.targets));
  }

  private void inProcess() {
    Timing key = jmh.time("Baselines.jdkKey", RSA_2048, BEST);
    atMost("verify, pure Java", jmh.time("Whole.verify", RSA_2048, JAVA), unit(), 3, " E");
    atMost("verify, best back end", jmh.time("Whole.verify", RSA_2048, BEST), unit(), 2, " E");
    atMost(
        "verify with the trapdoor, best back end",
        jmh.time("Whole.verifyWithTrapdoor", RSA_2048, BEST),
        unit(),
        1,
        " E");
    atMost(
        "prove on " + CORES + " cores, against the JDK's key generator",
        jmh.time("Whole.prove", RSA_2048, BEST),
        key,
        3,
        " times");
    double scaling = gain("Whole.verify", BEST) / gain("Baselines.modPow", BEST);
    double error = Math.hypot(gainError("Whole.verify"), gainError("Baselines.modPow"));
    targets.add(
        new Target(
            "verify on all cores, of what `modPow` gains", 100 * scaling, error, 90, "%", true));
    note("E", unit());
    note("the JDK's RSA-2048 key generator", key);
    timings.add(
        "| prove on one core, against that generator | "
            + Timing.figure(jmh.time("Whole.prove", RSA_2048, ONE_CORE).over(key))
            + " times |");
    timings.add(
        "| verify with the trapdoor, pure Java | "
            + Timing.figure(inE("Whole.verifyWithTrapdoor", RSA_2048, JAVA))
            + " E |");
    timings.add(
        "| gain from %d cores: `modPow`; verify; verify in pure Java | %s; %s; %s |"
            .formatted(
                CORES,
                Timing.figure(gain("Baselines.modPow", BEST)),
                Timing.figure(gain("Whole.verify", BEST)),
                Timing.figure(gain("Whole.verify", JAVA))));
  }

  private void peer() throws IOException, InterruptedException {
    Optional<Processes.Peer> peer = processes.paillierBlum(Workload.parameters());
    if (peer.isPresent()) {
      Timing theirs = peer.get().verify();
      Timing ours = jmh.time("Whole.verify", RSA_2048, BEST);
      targets.add(
          new Target(
              "verify, faster than `paillier-zk`'s verifier",
              theirs.over(ours),
              theirs.errorOver(ours),
              15,
              " times",
              true));
      note("`paillier-zk`, verify", theirs);
      note("`paillier-zk`, prove, given the primes", peer.get().prove());
    }
  }

  private void wholeProcesses() throws IOException, InterruptedException {
    Timing request = processes.request(BEST, 20);
    Timing verify = processes.verify(BEST, 15);
    note("`kegver request`", request);
    note("`kegver request`, pure Java", processes.request(JAVA, 5));
    note("`kegver verify`", verify);
    note("`kegver verify`, pure Java", processes.verify(JAVA, 5));
    processes
        .genrsa(100)
        .ifPresent(
            genrsa -> {
              note("`openssl genrsa 2048`", genrsa);
              atMost("`kegver request`, against `openssl genrsa`", request, genrsa, 5, " times");
              atMost("`kegver verify`, against `openssl genrsa`", verify, genrsa, 3, " times");
            });
  }

  private List<String> targetTable() {
    List<String> lines = new ArrayList<>();
    lines.add(
        "Java %s on %s, %s, %d cores. The best back end is %s."
            .formatted(
                System.getProperty("java.version"),
                System.getProperty("os.name"),
                System.getProperty("os.arch"),
                CORES,
                Arithmetic.current().name()));
    lines.addAll(List.of("", "| | measured | target | |", "|---|---|---|---|"));
    targets.forEach(target -> lines.add(target.row()));
    lines.addAll(List.of("", "| baselines, peers and other settings | measured |", "|---|---|"));
    lines.addAll(timings);
    return lines;
  }

  private List<String> typeTable() {
    List<String> lines = new ArrayList<>();
    lines.add(
        "| in E | verify | pure Java | with the trapdoor | prove | pure Java | the JDK's key generator |");
    lines.add("|---|---|---|---|---|---|---|");
    for (KeyType type : KeyType.values()) {
      // EC keys use Bouncy Castle's curves, and neither the back end nor the trapdoor.
      boolean rsa = RSA.contains(type);
      lines.add(
          row(
              type.code(),
              cell("Whole.verify", type, BEST),
              rsa ? cell("Whole.verify", type, JAVA) : "same",
              rsa ? cell("Whole.verifyWithTrapdoor", type, BEST) : "same",
              cell("Whole.prove", type, BEST),
              rsa ? cell("Whole.prove", type, JAVA) : "same",
              cell("Baselines.jdkKey", type, BEST)));
    }
    return lines;
  }

  private List<String> stepTable() {
    List<String> lines =
        new ArrayList<>(List.of("| in E | rsa-2048 | rsa-3072 | rsa-4096 |", "|---|---|---|---|"));
    for (List<String> step : STEPS) {
      List<String> cells = new ArrayList<>(List.of(step.get(1)));
      RSA.forEach(type -> cells.add(cell("Steps." + step.get(0), type, BEST)));
      lines.add(row(cells.toArray(String[]::new)));
    }
    return lines;
  }

  private Timing unit() {
    return jmh.time("Baselines.modPow", RSA_2048, BEST);
  }

  private double inE(String method, KeyType type, Jmh.Setting setting) {
    return jmh.time(method, type, setting).over(unit());
  }

  /** The error is shown where it is 5% or more. */
  private String cell(String method, KeyType type, Jmh.Setting setting) {
    Timing timing = jmh.time(method, type, setting);
    long percent = Math.round(100 * timing.error() / timing.millis());
    return Timing.figure(timing.over(unit())) + (percent >= 5 ? " ± " + percent + "%" : "");
  }

  private double gain(String method, Jmh.Setting setting) {
    return CORES
        * jmh.time(method, RSA_2048, setting).over(jmh.time(method, RSA_2048, setting, CORES));
  }

  private double gainError(String method) {
    return jmh.time(method, RSA_2048, BEST).errorOver(jmh.time(method, RSA_2048, BEST, CORES));
  }

  private void atMost(String what, Timing ours, Timing baseline, double goal, String unit) {
    targets.add(new Target(what, ours.over(baseline), ours.errorOver(baseline), goal, unit, false));
  }

  private void note(String what, Timing timing) {
    timings.add(row(what, timing.toString()));
  }

  private static String row(String... cells) {
    return "| " + String.join(" | ", cells) + " |";
  }

  /** Replaces what stands between the comments "begin NAME" and "end NAME". */
  private static String fill(String page, String name, List<String> lines) {
    String begin = "<!-- begin " + name + " -->\n";
    String end = "<!-- end " + name + " -->";
    return Pattern.compile(Pattern.quote(begin) + ".*?" + Pattern.quote(end), Pattern.DOTALL)
        .matcher(page)
        .replaceFirst(Matcher.quoteReplacement(begin + String.join("\n", lines) + "\n\n" + end));
  }
}
