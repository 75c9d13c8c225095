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
  private static final String TABLES = "goals,peers,types,steps,leaks";
  private static final int CORES = Runtime.getRuntime().availableProcessors();
  private static final List<KeyType> RSA = List.of(RSA_2048, KeyType.RSA_3072, KeyType.RSA_4096);
  private static final List<List<String>> STEPS =
      List.of(
          List.of("commit", "prove: commit"),
          List.of("findPrimes", "prove: find primes"),
          List.of("proveIntegers", "prove: integer proof"),
          List.of("proveBlum", "prove: Blum proof"),
          List.of("readAndCheckSignature", "verify: read, check signature"),
          List.of("verifyIntegers", "verify: integer proof"),
          List.of("verifyBlum", "verify: Blum proof"));

  private final Jmh jmh;
  private final Processes processes;
  private final List<PeerComparison> peers = new ArrayList<>();

  private Benchmarks(Path root, Path workload) {
    this.jmh = new Jmh(workload);
    this.processes = new Processes(root, workload);
  }

  /** Takes the root of the checkout. Each table is written as soon as it is measured. */
  public static void main(String[] arguments) throws Exception {
    Path root = Path.of(arguments[0]).toRealPath();
    System.setProperty("kegver.root", root.toString());
    Path workload = Files.createDirectories(root.resolve("tests/target/workload"));
    System.setProperty(Workload.PROPERTY, workload.toString());
    Workload.make(workload);
    Benchmarks run = new Benchmarks(root, workload);

    Path page = root.resolve("docs/performance.md");
    for (String name : System.getProperty("kegver.tables", TABLES).split(",")) {
      List<String> table = run.table(name);
      Files.writeString(page, fill(Files.readString(page), name, table));
    }
    if (!run.peers.isEmpty()) {
      Files.writeString(root.resolve("docs/performance.svg"), PeerComparison.chart(run.peers));
    }
  }

  private List<String> table(String name) throws Exception {
    Optional<Path> release =
        Optional.ofNullable(System.getProperty("kegver.trial.release")).map(Path::of);
    return switch (name) {
      case "goals" -> new Goals(jmh, processes, release).table();
      case "peers" -> peerTable();
      case "types" -> typeTable();
      case "steps" -> stepTable();
      case "leaks" -> Leaks.rows();
      default -> throw new IllegalArgumentException(name + " is not one of " + TABLES);
    };
  }

  private void compareWithPeers() throws IOException, InterruptedException {
    Timing verify = jmh.time("Whole.verify", RSA_2048, BEST);
    Timing prove = jmh.time("Whole.prove", RSA_2048, BEST);
    processes
        .paillierBlum(Workload.parameters())
        .ifPresent(
            peer -> {
              compare("Verify", verify, "`paillier-zk` verifier", peer.verify());
              compare("Prove", prove, "`paillier-zk` prover", peer.prove());
            });
    Timing key = jmh.time("Baselines.jdkKey", RSA_2048, BEST);
    compare("Prove", prove, "JDK key generator", key);
    compare(
        "Prove, one core", jmh.time("Whole.prove", RSA_2048, ONE_CORE), "JDK key generator", key);
  }

  private List<String> peerTable() throws IOException, InterruptedException {
    compareWithPeers();
    List<String> lines = new ArrayList<>();
    lines.add(
        "Java %s on %s, %s, %d cores, with %s."
            .formatted(
                System.getProperty("java.version"),
                System.getProperty("os.name"),
                System.getProperty("os.arch"),
                CORES,
                Arithmetic.current().name()));
    lines.addAll(List.of("", "| RSA-2048 | ms | peer | ms | KEGVER is |", "|---|--:|---|--:|---|"));
    peers.forEach(pair -> lines.add(pair.row()));
    lines.add("");
    List<Timing> inJava = processes.requestAndVerifyInJava();
    lines.add(
        "In pure Java, `kegver request` takes %s ms, `kegver verify` %s ms, and verifying with the trapdoor %s ms."
            .formatted(
                inJava.get(0).rounded(),
                inJava.get(1).rounded(),
                jmh.time("Whole.verifyWithTrapdoor", RSA_2048, JAVA).rounded()));
    lines.add(
        "On %d cores, verification is %s times as fast as on one, %s times in pure Java, and a bare `modPow` %s times."
            .formatted(
                CORES,
                gain("Whole.verify", BEST),
                gain("Whole.verify", JAVA),
                gain("Baselines.modPow", BEST)));
    return lines;
  }

  private List<String> typeTable() {
    List<String> lines = new ArrayList<>();
    lines.add(
        "| ms | verify | in pure Java | with trapdoor | prove | in pure Java | JDK key generator |");
    lines.add("|---|--:|--:|--:|--:|--:|--:|");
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
        new ArrayList<>(List.of("| ms | rsa-2048 | rsa-3072 | rsa-4096 |", "|---|--:|--:|--:|"));
    for (List<String> step : STEPS) {
      List<String> cells = new ArrayList<>(List.of(step.get(1)));
      RSA.forEach(type -> cells.add(cell("Steps." + step.get(0), type, BEST)));
      lines.add(row(cells.toArray(String[]::new)));
    }
    return lines;
  }

  private String cell(String method, KeyType type, Jmh.Setting setting) {
    return jmh.time(method, type, setting).cell();
  }

  private String gain(String method, Jmh.Setting setting) {
    Timing alone = jmh.time(method, RSA_2048, setting);
    return Timing.ratio(CORES * alone.over(jmh.time(method, RSA_2048, setting, CORES)));
  }

  private void compare(String what, Timing ours, String peer, Timing theirs) {
    peers.add(new PeerComparison(what, ours, peer, theirs));
  }

  private static String row(String... cells) {
    return "| " + String.join(" | ", cells) + " |";
  }

  /** Replaces what stands between the comments "begin NAME" and "end NAME". */
  private static String fill(String page, String name, List<String> lines) {
    String begin = "<!-- begin " + name + " -->\n";
    String end = "<!-- end " + name + " -->";
    if (!page.contains(begin)) {
      throw new IllegalStateException("the page lacks " + begin + String.join("\n", lines));
    }
    return Pattern.compile(Pattern.quote(begin) + ".*?" + Pattern.quote(end), Pattern.DOTALL)
        .matcher(page)
        .replaceFirst(Matcher.quoteReplacement(begin + String.join("\n", lines) + "\n\n" + end));
  }
}
