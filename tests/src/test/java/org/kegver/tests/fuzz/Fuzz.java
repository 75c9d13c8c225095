package org.kegver.tests.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.Text;

/**
 * Runs Jazzer on each target in turn; see docs/internals/testing.md. Jazzer calls back by method
 * name.
 */
public final class Fuzz {
  /** For starting, and for the corpus of earlier runs. */
  private static final int GRACE_SECONDS = 600;

  private static List<Parser> parsers;

  private Fuzz() {}

  /** The arguments: a folder to work in, the seconds for each target, and targets or "all". */
  public static void main(String[] arguments) throws Exception {
    List<Target> targets =
        arguments[2].equals("all")
            ? List.of(Target.values())
            : Stream.of(arguments[2].split(",")).map(Target::valueOf).toList();
    List<Target> failed = new ArrayList<>();
    for (Target target : targets) {
      Path folder = Files.createDirectories(Path.of(arguments[0], target.name()).toAbsolutePath());
      if (!run(target, folder, arguments[1])) {
        failed.add(target);
      }
    }
    if (!failed.isEmpty()) {
      throw new AssertionError("findings in " + failed + "; see their logs in " + arguments[0]);
    }
  }

  private static boolean run(Target target, Path folder, String seconds) throws Exception {
    Path log = folder.resolve("log.txt");
    Process jazzer =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:+UseSerialGC",
                "-XX:-OmitStackTraceInFastThrow",
                "-Xmx1g",
                "-Dkegver.root=" + Seeds.ROOT.toAbsolutePath(),
                "-cp",
                classPath(target),
                "com.code_intelligence.jazzer.Jazzer",
                "--target_class=" + Fuzz.class.getName(),
                "--target_args=" + target,
                "--instrumentation_includes=org.kegver.**",
                "--custom_hook_includes=org.kegver.**",
                // Guidance by the paths of arithmetic would only cost time.
                "--instrumentation_excludes="
                    + String.join(
                        File.pathSeparator,
                        "org.kegver.tests.**",
                        "org.kegver.sibling.math.**",
                        "org.kegver.openssl.**",
                        "org.kegver.protocols.internal.sharedkey.ot.**"),
                // Tags are single bytes, so tracing each comparison costs more than it finds.
                "--trace=cov",
                "--disabled_hooks=com.code_intelligence.jazzer.sanitizers.RegexRoadblocks",
                "--keep_going=10",
                "-max_total_time=" + seconds,
                "-timeout=20",
                "-print_final_stats=1",
                Files.createDirectories(folder.resolve("corpus")).toString())
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    // After a failed start, a service's threads would keep the process alive.
    if (!jazzer.waitFor(Long.parseLong(seconds) + GRACE_SECONDS, TimeUnit.SECONDS)) {
      jazzer.destroyForcibly();
    }
    int status = jazzer.waitFor();
    List<String> lines = Files.readAllLines(log, ISO_8859_1);
    List<String> findings =
        lines.stream()
            .filter(line -> line.matches("== Java Exception.*|.*ERROR: libFuzzer.*"))
            .toList();
    lines.stream()
        .filter(line -> line.matches("#\\d+\\s+DONE.*") || findings.contains(line))
        .forEach(
            line -> System.out.println(target + ": " + Text.printable(line.replace('\t', ' '))));
    return status == 0 && findings.isEmpty();
  }

  /** The service runs on the jars of its own that the build has laid out. */
  private static String classPath(Target target) {
    Stream<String> ours =
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator));
    if (target == Target.SERVICE) {
      String service =
          Seeds.ROOT.toAbsolutePath().resolve("web/target/dist") + File.separator + "*";
      ours = Stream.concat(Stream.of(service), ours.filter(jar -> !jar.contains("slf4j-nop")));
    }
    return ours.collect(Collectors.joining(File.pathSeparator));
  }

  /** Jazzer reads the corpus after this, and adds to it. */
  public static void fuzzerInitialize(String[] arguments) throws Exception {
    parsers = Target.valueOf(arguments[0]).parsers(Files.createDirectories(Path.of("files")));
    for (int i = 0; i < parsers.size(); i++) {
      for (Bytes seed : parsers.get(i).seeds()) {
        Bytes input = Bytes.concat(List.of(Bytes.of(new byte[] {(byte) i}), seed));
        Files.write(Path.of("corpus", input.sha256().hex()), input.toArray());
      }
    }
  }

  public static void fuzzerTestOneInput(byte[] data) throws Exception {
    if (data.length > 0) {
      Bytes input = Bytes.of(data);
      parsers.get(input.at(0) % parsers.size()).accepts(input.slice(1, input.length()));
    }
  }
}
