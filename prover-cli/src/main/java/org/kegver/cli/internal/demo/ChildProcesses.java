package org.kegver.cli.internal.demo;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.kegver.protocols.sibling.failure.PeerException;

/** Child processes that run kegver. None outlives the demo, even if it is interrupted. */
final class ChildProcesses implements AutoCloseable {
  /** The launcher's JVM options, which a child inherits. Others might claim a port or a file. */
  private static final List<String> INHERITED =
      List.of("-Xlog", "-Xshare", "-Xm", "-XX:", "--enable-native-access", "-Dkegver.");

  private final Path folder;
  private final List<Process> started = new CopyOnWriteArrayList<>();
  private final Thread hook = new Thread(() -> started.forEach(Process::destroy));

  ChildProcesses(Path folder) {
    this.folder = folder;
    Runtime.getRuntime().addShutdownHook(hook);
  }

  /** Starts a child that shares our standard error. It shows its progress only if watched. */
  Process start(String line, boolean watched) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
        .filter(option -> INHERITED.stream().anyMatch(option::startsWith))
        .filter(option -> watched || !option.startsWith("-Dkegver.terminal"))
        .forEach(command::add);
    command.add("-Dkegver.unwatched=" + !watched);
    command.addAll(List.of("-cp", absoluteClassPath(), "org.kegver.cli.internal.KegverMain"));
    command.addAll(List.of(line.split(" ", -1)));
    Process process =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    started.add(process);
    return process;
  }

  /** Waits for the child's first line, in which a server announces that it is listening. */
  static String firstLine(Process process) throws IOException {
    BufferedReader out = process.inputReader(StandardCharsets.UTF_8);
    String line = out.readLine();
    if (line == null) {
      throw failed(process);
    }
    return line;
  }

  /** Waits for the child to succeed, and returns all of its output. */
  static String output(Process process) throws IOException {
    String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    if (process.onExit().join().exitValue() != 0) {
      throw failed(process);
    }
    return output;
  }

  static void stop(Process process) {
    process.destroy();
    process.onExit().join();
  }

  @Override
  public void close() {
    started.forEach(ChildProcesses::stop);
    Runtime.getRuntime().removeShutdownHook(hook);
  }

  private static PeerException failed(Process process) {
    return new PeerException(
        "a server of the demo ended with status " + process.onExit().join().exitValue());
  }

  private static String absoluteClassPath() {
    return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
        .map(entry -> Path.of(entry).toAbsolutePath().toString())
        .collect(Collectors.joining(File.pathSeparator));
  }
}
