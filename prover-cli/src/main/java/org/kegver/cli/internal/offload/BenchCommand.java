package org.kegver.cli.internal.offload;

import java.time.Duration;
import java.util.function.Consumer;
import org.kegver.cli.internal.shell.Exit;
import org.kegver.cli.internal.shell.OptionValues;
import org.kegver.cli.internal.shell.ShellCommand;
import org.kegver.protocols.sibling.OffloadClient;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "bench",
    description = {
      "Measure what a crypto server gains and costs, with a key that is made for this.",
      "Given no server, it starts its own on loopback, and reports within a minute."
    },
    footer = {
      "",
      "Examples:",
      "  kegver offload bench",
      "  kegver offload bench --dir web --server alice.crt --server bob.crt"
    })
final class BenchCommand extends ShellCommand {
  private static final int MAX_SECONDS = 3600;

  @Mixin ServerOptions servers = new ServerOptions();

  @Option(
      names = "--seconds",
      paramLabel = "N",
      description = "About how long to measure throughput and latency. Default: ${DEFAULT-VALUE}.")
  int seconds = 20;

  @Override
  public Integer call() {
    OptionValues.requireWithin("--seconds", seconds, 1, MAX_SECONDS);
    Consumer<String> warnings = clause -> shell.error("warning: " + clause);
    if (servers.count() == 0) {
      OffloadClient.benchOwnServers(Duration.ofSeconds(seconds), shell.out()::println, warnings);
      return Exit.OK;
    }
    try (OffloadClient client = servers.open(shell)) {
      client.bench(Duration.ofSeconds(seconds), shell.out()::println, warnings);
    }
    return Exit.OK;
  }
}
