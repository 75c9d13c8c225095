package org.kegver.tests.benchmarks;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.interfaces.RSAPrivateCrtKey;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.kegver.KeyType;
import org.kegver.Parameters;

/** Whole processes, from start to exit: our command and its peers. */
record Processes(Path root, Path folder) {
  /** What the peer's Paillier-Blum proof takes. */
  record Peer(Timing prove, Timing verify) {}

  Timing request(Jmh.Setting setting, int runs) throws IOException, InterruptedException {
    return time(
        runs,
        setting,
        kegver(
            "request --params params.pem --san "
                + Workload.NAME
                + " --key-out out.key --out out.csr"));
  }

  Timing verify(Jmh.Setting setting, int runs) throws IOException, InterruptedException {
    return time(runs, setting, kegver("verify --params params.pem rsa-2048.pem"));
  }

  Optional<Timing> genrsa(int runs) throws InterruptedException {
    try {
      return Optional.of(
          time(runs, Jmh.Setting.BEST, List.of("openssl", "genrsa", "-out", "out.key", "2048")));
    } catch (IOException e) {
      System.out.println("SKIPPED: openssl: " + e.getMessage());
      return Optional.empty();
    }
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

  /** A first run, in which the command checks the parameters, is not counted. */
  private Timing time(int runs, Jmh.Setting setting, List<String> command)
      throws IOException, InterruptedException {
    ProcessBuilder builder =
        new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true);
    builder.environment().put("JAVA_OPTS", String.join(" ", setting.options()));
    builder.environment().put("XDG_CACHE_HOME", folder.resolve("cache").toString());
    double[] millis = new double[runs];
    for (int i = -1; i < runs; i++) {
      Files.deleteIfExists(folder.resolve("out.key"));
      Files.deleteIfExists(folder.resolve("out.csr"));
      long start = System.nanoTime();
      run(builder);
      millis[Math.max(i, 0)] = (System.nanoTime() - start) / 1e6;
    }
    Timing timing = Timing.of(millis);
    System.out.println(command.get(1) + ", " + setting + ": " + timing);
    return timing;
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
