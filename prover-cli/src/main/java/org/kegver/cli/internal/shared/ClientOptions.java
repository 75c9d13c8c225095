package org.kegver.cli.internal.shared;

import java.time.Duration;
import org.kegver.cli.internal.shell.OptionValues;
import org.kegver.cli.internal.shell.Shell;
import org.kegver.protocols.sibling.SharedKeyClient;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of a command that asks the servers. */
final class ClientOptions {
  private static final int MAX_SECONDS = 3600;

  @Mixin SharedOptions party = new SharedOptions();

  @Option(
      names = "--timeout",
      paramLabel = "SECONDS",
      description = "How long to wait for the servers. Default: ${DEFAULT-VALUE}.")
  int seconds = SharedKeyClient.DEFAULT_TIMEOUT_SECONDS;

  SharedKeyClient open(Shell shell) {
    OptionValues.requireWithin("--timeout", seconds, 1, MAX_SECONDS);
    return new SharedKeyClient(
        party.folder(shell),
        Duration.ofSeconds(seconds),
        clause -> shell.error("warning: " + clause + "; the other servers were enough"));
  }
}
