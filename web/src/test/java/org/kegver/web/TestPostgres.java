package org.kegver.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assumptions.abort;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** A real PostgreSQL on a free port of loopback, which asks for no password. */
public final class TestPostgres implements AutoCloseable {
  /** PostgreSQL refuses to run as root. */
  private static final boolean ROOT = "root".equals(System.getProperty("user.name"));

  private static final String USER = "kegver";

  private final Path programs = findPrograms();
  private final Path folder = Files.createTempDirectory("kegver-postgres");
  private final String data = folder.resolve("data").toString();
  private final int port = freePort();
  private int databases;

  private TestPostgres() throws IOException {
    if (ROOT) {
      Files.setOwner(
          folder,
          folder.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("nobody"));
    }
    run("initdb", "-D", data, "-U", USER, "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync");
    resume();
  }

  /** Starts a server, or skips the test and says so if PostgreSQL is not installed. */
  public static TestPostgres start() {
    try {
      return new TestPostgres();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Makes an empty database, and returns its JDBC URL for {@code spring.datasource.url}. */
  public String newDatabase() {
    return newDatabase("UTF8");
  }

  synchronized String newDatabase(String encoding) {
    String name = "ledger" + ++databases;
    run(
        "createdb",
        "-h",
        "127.0.0.1",
        "-p",
        Integer.toString(port),
        "-U",
        USER,
        "-T",
        "template0",
        "-E",
        encoding,
        name);
    return "jdbc:postgresql://127.0.0.1:" + port + "/" + name + "?user=" + USER;
  }

  /** Stops the server and keeps its data, as in an outage. */
  public void interrupt() {
    run("pg_ctl", "-D", data, "-m", "fast", "-w", "stop");
  }

  public void resume() {
    String options = "-h 127.0.0.1 -k '' -p " + port;
    run("pg_ctl", "-D", data, "-l", folder.resolve("log").toString(), "-o", options, "-w", "start");
  }

  /** Runs one of PostgreSQL's own programs, such as pg_dump, and returns what it printed. */
  public String run(String program, String... arguments) {
    List<String> command =
        new ArrayList<>(ROOT ? List.of("runuser", "-u", "nobody", "--") : List.of());
    command.add(programs.resolve(program).toString());
    command.addAll(List.of(arguments));
    try {
      Process process =
          new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true).start();
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      if (process.onExit().join().exitValue() != 0) {
        throw new IllegalStateException(command + " failed: " + output);
      }
      return output;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() throws IOException {
    if (Files.exists(Path.of(data, "postmaster.pid"))) {
      run("pg_ctl", "-D", data, "-m", "immediate", "-w", "stop");
    }
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.sorted((a, b) -> b.compareTo(a)).toList()) {
        Files.delete(file);
      }
    }
  }

  private static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  /** Debian keeps the server's programs off the PATH. */
  private static Path findPrograms() {
    File[] versions = new File("/usr/lib/postgresql").listFiles();
    return Stream.concat(
            Arrays.stream(Objects.requireNonNullElse(versions, new File[0]))
                .map(version -> version.toPath().resolve("bin")),
            Arrays.stream(System.getenv("PATH").split(File.pathSeparator)).map(Path::of))
        .filter(directory -> Files.isExecutable(directory.resolve("initdb")))
        .findFirst()
        .orElseGet(
            () -> {
              System.err.println("SKIPPED: PostgreSQL is not installed");
              return abort("PostgreSQL is not installed");
            });
  }
}
