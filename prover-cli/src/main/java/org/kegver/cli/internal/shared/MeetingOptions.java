package org.kegver.cli.internal.shared;

import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.kegver.cli.internal.shell.OptionValues;
import picocli.CommandLine.Option;

/** The options with which a party meets the others for a ceremony. */
final class MeetingOptions {
  private static final int DAY_IN_SECONDS = 86_400;
  private static final int MAX_THREADS = 256;

  @Option(
      names = "--listen",
      paramLabel = "HOST:PORT",
      description = "Where to listen, if not at this server's address in the cluster.")
  @Nullable String listen;

  @Option(
      names = "--wait",
      paramLabel = "SECONDS",
      description = "How long to wait for the others to start. Default: ${DEFAULT-VALUE}.")
  int waitSeconds = 600;

  @Option(
      names = "--timeout",
      paramLabel = "SECONDS",
      description = "How long a server may take over one message. Default: ${DEFAULT-VALUE}.")
  int timeoutSeconds = 120;

  @Option(
      names = "--threads",
      paramLabel = "N",
      description = "How many threads compute. Default: one for each core.")
  int threads = Math.min(MAX_THREADS, Runtime.getRuntime().availableProcessors());

  Duration waiting() {
    OptionValues.requireWithin("--wait", waitSeconds, 1, DAY_IN_SECONDS);
    return Duration.ofSeconds(waitSeconds);
  }

  Duration timeout() {
    OptionValues.requireWithin("--timeout", timeoutSeconds, 1, DAY_IN_SECONDS);
    return Duration.ofSeconds(timeoutSeconds);
  }

  int threads() {
    OptionValues.requireWithin("--threads", threads, 1, MAX_THREADS);
    return threads;
  }
}
