package org.kegver.cli.internal.shared;

import java.time.Duration;
import org.kegver.cli.internal.shell.Exit;
import org.kegver.cli.internal.shell.ShellCommand;
import org.kegver.cli.internal.shell.TextLayout;
import org.kegver.protocols.sibling.SharedKeyClient;
import org.kegver.protocols.sibling.status.ClusterStatus;
import org.kegver.sibling.base.Json;
import org.kegver.sibling.base.Text;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "status",
    description = {
      "Ask each server whether it answers with this client's epoch. Nothing is signed or logged.",
      "Exits with 0 if all do, 1 if some are missing but enough remain, and 3 if too few remain."
    },
    footer = {
      "",
      "Examples:",
      "  kegver shared status --dir client",
      "  kegver shared status --dir client --timeout 5 --json"
    })
final class SharedStatusCommand extends ShellCommand {
  @Mixin ClientOptions client = new ClientOptions();

  @Option(names = "--json", description = "Print the result as one JSON object.")
  boolean json;

  @Override
  public Integer call() {
    ClusterStatus status;
    try (SharedKeyClient key = client.open(shell)) {
      status = key.probe(Duration.ofSeconds(client.seconds));
    }
    if (json) {
      shell.out().println(json(status));
    } else {
      print(status);
    }
    if (!status.hasEnough()) {
      return Exit.PEER_FAILED;
    }
    return status.missing().isEmpty() ? Exit.OK : Exit.REJECTED;
  }

  private void print(ClusterStatus status) {
    shell.out().println("Epoch: " + status.epoch());
    status.servers().forEach(shell.out()::println);
    shell.out().println(Text.sentence(status.summary()));
    if (status.seesOtherEpoch()) {
      TextLayout.paragraph(shell.out(), "", Text.sentence(ClusterStatus.OTHER_EPOCH_REMEDY));
    }
  }

  private static Json json(ClusterStatus status) {
    return new Json()
        .put("epoch", status.epoch())
        .put("threshold", status.threshold())
        .put("answering", status.answering())
        .put("servers", status.servers().stream().map(SharedStatusCommand::json).toList());
  }

  private static Json json(ClusterStatus.Server server) {
    return new Json()
        .put("name", server.name())
        .put("address", server.address())
        .put("state", Text.code(server.state()))
        .put("detail", server.detail());
  }
}
