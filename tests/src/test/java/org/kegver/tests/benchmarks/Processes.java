package org.kegver.tests.benchmarks;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.interfaces.RSAPrivateCrtKey;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.kegver.KeyType;
import org.kegver.Parameters;

/** Whole processes, from start to exit: our command and its peers. */
final class Processes {
  /** What the peer's Paillier-Blum proof takes. */
  record Peer(Timing prove, Timing verify) {}

  /** The two commands for RSA-2048, and `openssl genrsa`. */
  record Commands(Timing request, Timing verify, Timing genrsa) {}

  /** The baseline of a start. */
  static final class EmptyProgram {
    public static void main(String[] arguments) {}
  }

  private static final String REQUEST =
      "request --params params.pem --san " + Workload.NAME + " --key-out out.key --out out.csr";
  private static final String VERIFY = "verify --params params.pem";
  private static final String ONE_CSR = " rsa-2048.pem";

  private final Path root;
  private final Path folder;

  Processes(Path root, Path folder) {
    this.root = root;
    this.folder = folder;
  }

  Path folder() {
    return folder;
  }

  List<Timing> versionAndEmptyProgram() throws IOException, InterruptedException {
    List<String> empty =
        List.of(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-cp",
            root.resolve("tests/target/test-classes").toString(),
            EmptyProgram.class.getName());
    return inTurns(30, Jmh.Setting.BEST, List.of(kegver("--version"), empty));
  }

  /** The time of genrsa varies most, so it runs three times in each turn. */
  Commands commands() throws IOException, InterruptedException {
    List<String> genrsa = List.of("openssl", "genrsa", "-out", "out.key", "2048");
    List<Timing> times =
        inTurns(
            35,
            Jmh.Setting.BEST,
            List.of(kegver(REQUEST), genrsa, kegver(VERIFY + ONE_CSR), genrsa, genrsa));
    return new Commands(times.get(0), times.get(2), times.get(1));
  }

  List<Timing> requestAndVerifyInJava() throws IOException, InterruptedException {
    return inTurns(5, Jmh.Setting.JAVA, List.of(kegver(REQUEST), kegver(VERIFY + ONE_CSR)));
  }

  /** What one more CSR adds to a `kegver verify` of this many, on one core. */
  Timing eachFurther(int count) throws IOException, InterruptedException {
    StringBuilder files = new StringBuilder();
    for (int i = 0; i < count; i++) {
      Path copy = folder.resolve("batch-" + i + ".pem");
      Files.copy(folder.resolve("rsa-2048.pem"), copy, StandardCopyOption.REPLACE_EXISTING);
      files.append(' ').append(copy.getFileName());
    }
    List<Timing> times =
        inTurns(
            2,
            Jmh.Setting.BEST,
            List.of(onOneCore(kegver(VERIFY + ONE_CSR)), onOneCore(kegver(VERIFY + files))));
    return new Timing(
        (times.get(1).millis() - times.get(0).millis()) / (count - 1),
        times.get(1).error() / (count - 1));
  }

  String offloadBench(int seconds) throws IOException, InterruptedException {
    String output = run(builder(Jmh.Setting.BEST, kegver("offload bench --seconds " + seconds)));
    System.out.println(output);
    return output;
  }

  /** Cargo builds the peer, and GMP with it, on first use. */
  Optional<Peer> paillierBlum(Parameters parameters) throws InterruptedException {
    RSAPrivateCrtKey key =
        (RSAPrivateCrtKey)
            Workload.prover(parameters, KeyType.RSA_2048).proveOffline().keyPair().getPrivate();
    List<BigInteger> primes = List.of(key.getPrimeP(), key.getPrimeQ());
    try {
      ProcessBuilder cargo =
          new ProcessBuilder("cargo", "run", "--quiet", "--release")
              .directory(root.resolve("tests/peers/paillier-blum").toFile())
              .redirectInput(
                  Files.write(
                          folder.resolve("primes"),
                          primes.stream().map(BigInteger::toString).toList())
                      .toFile())
              .redirectError(ProcessBuilder.Redirect.INHERIT);
      List<Timing> times =
          run(cargo)
              .lines()
              .map(
                  line ->
                      Timing.of(
                          Arrays.stream(line.split(" "))
                              .mapToDouble(Double::parseDouble)
                              .toArray()))
              .toList();
      return Optional.of(new Peer(times.get(0), times.get(1)));
    } catch (IOException e) {
      System.out.println("SKIPPED: paillier-zk: " + e.getMessage());
      return Optional.empty();
    }
  }

  private List<String> kegver(String arguments) {
    List<String> command =
        new ArrayList<>(List.of(root.resolve("prover-cli/target/dist/bin/kegver").toString()));
    command.addAll(List.of(arguments.split(" ")));
    return command;
  }

  private static List<String> onOneCore(List<String> command) {
    return Stream.concat(Stream.of("taskset", "-c", "0"), command.stream()).toList();
  }

  /**
   * Runs the commands in turns, so that a drift of the machine's speed falls on all alike. Equal
   * commands get one figure. A first run of the first command, in which it checks the parameters,
   * is not counted.
   */
  private List<Timing> inTurns(int turns, Jmh.Setting setting, List<List<String>> lines)
      throws IOException, InterruptedException {
    millis(setting, lines.get(0));
    Map<List<String>, DoubleStream.Builder> samples = new HashMap<>();
    for (int turn = 0; turn < turns; turn++) {
      for (List<String> line : lines) {
        samples.computeIfAbsent(line, first -> DoubleStream.builder()).add(millis(setting, line));
      }
    }
    Map<List<String>, Timing> times = new HashMap<>();
    samples.forEach((line, own) -> times.put(line, Timing.of(own.build().toArray())));
    return lines.stream().map(times::get).toList();
  }

  private double millis(Jmh.Setting setting, List<String> command)
      throws IOException, InterruptedException {
    Files.deleteIfExists(folder.resolve("out.key"));
    Files.deleteIfExists(folder.resolve("out.csr"));
    ProcessBuilder builder = builder(setting, command);
    long start = System.nanoTime();
    run(builder);
    return (System.nanoTime() - start) / 1e6;
  }

  private ProcessBuilder builder(Jmh.Setting setting, List<String> command) {
    ProcessBuilder builder =
        new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true);
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    builder.environment().put("JAVA_OPTS", String.join(" ", setting.options()));
    builder.environment().put("XDG_CACHE_HOME", folder.resolve("cache").toString());
    return builder;
  }

  private static String run(ProcessBuilder builder) throws IOException, InterruptedException {
    Process process = builder.start();
    String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    if (process.waitFor() != 0) {
      throw new IOException(builder.command() + " failed: " + output);
    }
    return output;
  }
}
