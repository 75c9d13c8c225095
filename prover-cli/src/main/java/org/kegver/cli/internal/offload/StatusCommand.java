package org.kegver.cli.internal.offload;

import org.kegver.InputException;
import org.kegver.cli.internal.shell.Exit;
import org.kegver.cli.internal.shell.ShellCommand;
import org.kegver.protocols.sibling.OffloadClient;
import org.kegver.protocols.sibling.failure.CheatingException;
import org.kegver.protocols.sibling.failure.PeerException;
import org.kegver.sibling.base.Text;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "status",
    description = "Ask crypto servers whether they are serving. Exits with 3 unless all are.",
    footer = {
      "",
      "Examples:",
      "  kegver offload status --dir web --server alice.crt --server bob.crt",
      "  kegver offload status --dir web --server alice.crt --metrics"
    })
final class StatusCommand extends ShellCommand {
  @Mixin ServerOptions servers = new ServerOptions();

  @Option(
      names = "--metrics",
      description = "Print one server's metrics, as Prometheus reads them.")
  boolean metrics;

  @Override
  public Integer call() {
    if (metrics && servers.count() > 1) {
      throw new InputException("--metrics takes one server");
    }
    int status = Exit.OK;
    try (OffloadClient client = servers.open(shell)) {
      for (int i = 0; i < servers.count(); i++) {
        try {
          String text = metrics ? client.metrics(i) : client.status(i);
          text.lines().map(Text::printable).forEach(shell.out()::println);
        } catch (PeerException | CheatingException e) {
          shell.error(String.valueOf(e.getMessage()));
          status = Exit.PEER_FAILED;
        }
      }
    }
    return status;
  }
}
