package org.kegver.cli.internal.offload;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.kegver.InputException;
import org.kegver.cli.internal.shared.SharedOptions;
import org.kegver.cli.internal.shell.OptionValues;
import org.kegver.cli.internal.shell.Shell;
import org.kegver.protocols.sibling.OffloadClient;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options by which a client's command names its crypto servers. */
public final class ServerOptions {
  @Mixin SharedOptions party = new SharedOptions();

  @Option(
      names = "--server",
      paramLabel = "CERT[=HOST:PORT]",
      description =
          "A server's certificate, and its address if that is not the certificate's. Repeat it for more.")
  List<String> servers = new ArrayList<>();

  @Option(
      names = "--timeout",
      paramLabel = "SECONDS",
      description = "How long to wait for each call. Default: ${DEFAULT-VALUE}.")
  int seconds = OffloadClient.DEFAULT_TIMEOUT_SECONDS;

  public int count() {
    return servers.size();
  }

  public OffloadClient open(Shell shell) {
    OptionValues.requireWithin("--timeout", seconds, 1, OffloadClient.MAX_TIMEOUT_SECONDS);
    if (servers.isEmpty()) {
      throw new InputException("give a server's certificate with --server");
    }
    return new OffloadClient(
        party.folder(shell), servers, Duration.ofSeconds(seconds), shell::read);
  }
}
