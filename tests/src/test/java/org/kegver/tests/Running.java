package org.kegver.tests;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.kegver.tests.Programs.Result;

/** A program that a test started. Its streams are files, which cannot fill up and block it. */
final class Running implements AutoCloseable {
  private final Path in = Files.createTempFile("kegver", ".in");
  private final Path out = Files.createTempFile("kegver", ".out");
  private final Path err = Files.createTempFile("kegver", ".err");
  private final List<String> command;
  private final Duration timeout;
  private final Process process;

  Running(ProcessBuilder builder, byte[] input, Duration timeout) throws IOException {
    this.command = List.copyOf(builder.command());
    this.timeout = timeout;
    this.process =
        builder
            .redirectInput(Files.write(in, input).toFile())
            .redirectOutput(out.toFile())
            .redirectError(err.toFile())
            .start();
  }

  Result await() {
    until(() -> false);
    return new Result(command, process.exitValue(), out(), text(err));
  }

  /** Returns as soon as the condition holds or the program has ended. */
  void until(BooleanSupplier condition) {
    long start = System.nanoTime();
    while (process.isAlive() && !condition.getAsBoolean()) {
      if (System.nanoTime() - start > timeout.toNanos()) {
        throw new AssertionError(
            "%s took longer than %s%n%s%s".formatted(command, timeout, out(), text(err)));
      }
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(1));
    }
  }

  /** The most memory that it has had so far, in kB, or 0 where Linux does not say. */
  long peakMemory() {
    try (Stream<String> lines =
        Files.lines(Path.of("/proc", String.valueOf(process.pid()), "status"))) {
      return lines
          .filter(line -> line.startsWith("VmHWM:"))
          .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
          .sum();
    } catch (IOException | UncheckedIOException ended) {
      return 0;
    }
  }

  ProcessHandle handle() {
    return process.toHandle();
  }

  /** Standard output so far. */
  String out() {
    return text(out);
  }

  /** Standard error so far. */
  String err() {
    return text(err);
  }

  /** Kills the program if it still runs, and waits until it is gone. */
  @Override
  public void close() {
    if (process.isAlive()) {
      List<ProcessHandle> children = process.descendants().toList();
      process.destroyForcibly().onExit().join();
      children.forEach(ProcessHandle::destroyForcibly);
    }
    Stream.of(in, out, err).forEach(file -> file.toFile().delete());
  }

  private static String text(Path file) {
    try {
      return new String(Files.readAllBytes(file), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
