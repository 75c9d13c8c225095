package org.kegver.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.condition.OS;

/**
 * Runs real programs in a test's own folder. Immutable: each {@code with} returns a copy.
 *
 * <pre>{@code
 * Programs programs = Programs.in(folder);
 * programs.kegver("verify", "--params", "params.pem", "request.pem").assertStatus(0);
 * programs.run("openssl", "req", "-verify", "-in", "request.pem").assertStatus(0);
 * }</pre>
 */
final class Programs {
  private static final Path JAVA_HOME = Path.of(System.getProperty("java.home"));
  private static final ObjectReader JSON = new ObjectMapper().readerFor(JsonNode.class);

  private final Path folder;
  private final Map<String, String> environment;
  private final byte[] input;
  private final Duration timeout;

  private Programs(Path folder, Map<String, String> environment, byte[] input, Duration timeout) {
    this.folder = folder;
    this.environment = environment;
    this.input = input;
    this.timeout = timeout;
  }

  /** Programs will start in this folder, with this JDK and with a cache of their own inside it. */
  static Programs in(Path folder) {
    Map<String, String> environment = new HashMap<>(System.getenv());
    // The JVM announces these on standard error, which tests compare.
    List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS").forEach(environment::remove);
    // Tests call loopback alone, and name a proxy themselves if they want one.
    environment.keySet().removeIf(name -> name.matches("(?i)(https?|all|no)_proxy"));
    // Most runs are too short for the optimising compiler to pay.
    environment.put("JAVA_OPTS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
    environment.put("JAVA_HOME", JAVA_HOME.toString());
    environment.put("XDG_CACHE_HOME", folder.toAbsolutePath().resolve(".cache").toString());
    return new Programs(folder, environment, new byte[0], Duration.ofMinutes(2));
  }

  Programs withVariable(String name, String value) {
    Map<String, String> changed = new HashMap<>(environment);
    changed.put(name, value);
    return new Programs(folder, changed, input, timeout);
  }

  /** Drops the locale and all else that a cron job or a bare container would lack. */
  Programs withBareEnvironment() {
    Map<String, String> bare = new HashMap<>(environment);
    bare.keySet().retainAll(List.of("JAVA_HOME", "PATH", "XDG_CACHE_HOME"));
    return new Programs(folder, bare, input, timeout);
  }

  Programs withInput(byte[] bytes) {
    return new Programs(folder, environment, bytes.clone(), timeout);
  }

  Programs withTimeout(Duration limit) {
    return new Programs(folder, environment, input, limit);
  }

  /** Runs the command that the build laid out for the archive. */
  Result kegver(String... arguments) {
    return run(Build.command(), arguments);
  }

  /** Runs a program of the JDK or of PATH, or skips the test if there is none of that name. */
  Result run(String program, String... arguments) {
    return run(require(program), arguments);
  }

  Result run(Path program, String... arguments) {
    try (Running running = start(program, arguments)) {
      return running.await();
    }
  }

  /** Starts a program, which ends at the latest when the result is closed. */
  Running start(Path program, String... arguments) {
    List<String> command = new ArrayList<>(List.of(program.toString()));
    command.addAll(List.of(arguments));
    ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
    builder.environment().clear();
    builder.environment().putAll(environment);
    try {
      return new Running(builder, input, timeout);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A command line without quoting, as its arguments; further ones are taken whole. */
  static String[] words(String line, String... more) {
    return Stream.concat(Stream.of(line.split(" ")), Stream.of(more)).toArray(String[]::new);
  }

  /** Finds a program, or skips the test and says so: Maven alone would show only a count. */
  static Path require(String program) {
    String name = OS.WINDOWS.isCurrentOs() ? program + ".exe" : program;
    String path = System.getenv().getOrDefault("PATH", "");
    Optional<Path> found =
        Stream.concat(
                Stream.of(JAVA_HOME.resolve("bin")),
                Stream.of(path.split(File.pathSeparator)).map(Path::of))
            .map(directory -> directory.resolve(name).toAbsolutePath())
            .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
            .findFirst();
    return found.orElseGet(
        () -> {
          System.err.println("SKIPPED: " + program + " is not installed");
          return abort(program + " is not installed");
        });
  }

  /** How a program ended, with its output read as UTF-8. */
  record Result(List<String> command, int status, String out, String err) {
    /** Fails with everything that the program printed unless it exited so. */
    Result assertStatus(int expected) {
      assertThat(status).as("exit status of %s%n%s%s", command, out, err).isEqualTo(expected);
      return this;
    }

    /** This field of each line of JSON on standard output. */
    List<String> column(String field) {
      try (MappingIterator<JsonNode> objects = JSON.readValues(out)) {
        return objects.readAll().stream().map(object -> object.required(field).asText()).toList();
      } catch (IOException e) {
        throw new AssertionError("not JSON: " + out, e);
      }
    }
  }
}
