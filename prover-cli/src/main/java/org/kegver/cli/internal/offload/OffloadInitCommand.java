package org.kegver.cli.internal.offload;

import org.jspecify.annotations.Nullable;
import org.kegver.cli.internal.shared.NewParty;
import org.kegver.cli.internal.shared.SharedOptions;
import org.kegver.cli.internal.shell.Exit;
import org.kegver.cli.internal.shell.ShellCommand;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "init",
    description = {
      "Make the TLS key and certificate of a server or a client.",
      "The two then exchange their certificates, and nothing else."
    },
    footer = {
      "",
      "Examples:",
      "  kegver offload init --dir alice --name alice --address alice.example.org:7201",
      "  kegver offload init --dir web --name web"
    })
final class OffloadInitCommand extends ShellCommand {
  @Mixin SharedOptions party = new SharedOptions();

  @Option(
      names = "--name",
      required = true,
      paramLabel = "NAME",
      description = "This party's name: letters, digits, dots, dashes and underscores.")
  String name = "";

  @Option(
      names = "--address",
      paramLabel = "HOST:PORT",
      description = "Where clients reach this server. A client has none.")
  @Nullable String address;

  @Override
  public Integer call() {
    NewParty.make(shell, party.folder(shell), name, address);

    String next =
        address != null
            ? "each client, who names it with --server"
            : "each server's operator, who gives it to `kegver offload serve --client`";
    shell.say(
        "Next, send %s.crt to %s. Compare the fingerprint by another way than the file went."
            .formatted(name, next));
    return Exit.OK;
  }
}
