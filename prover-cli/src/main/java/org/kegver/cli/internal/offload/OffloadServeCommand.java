package org.kegver.cli.internal.offload;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.kegver.cli.internal.shared.SharedOptions;
import org.kegver.cli.internal.shell.Exit;
import org.kegver.cli.internal.shell.PasswordOptions;
import org.kegver.cli.internal.shell.ShellCommand;
import org.kegver.protocols.sibling.PartyServer;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.math.Arithmetic;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "serve",
    description = {
      "Compute powers and RSA's private operation for the clients named here.",
      "It stores nothing, and runs until it is stopped."
    },
    footer = {
      "",
      "Examples:",
      "  kegver offload serve --dir alice --client web.crt --client mail.crt",
      "  kegver offload serve --dir alice --client clients/*.crt \\",
      "      --hold site.key=web,mail"
    })
final class OffloadServeCommand extends ShellCommand {
  @Mixin SharedOptions party = new SharedOptions();

  @Option(
      names = "--client",
      required = true,
      arity = "1..*",
      paramLabel = "CERT",
      description = "The certificates of the clients to answer. Repeat it for more.")
  List<Path> clients = new ArrayList<>();

  @Option(
      names = "--hold",
      paramLabel = "KEY=CLIENT[,CLIENT]",
      description =
          "Hold this RSA key, with which these clients may sign and decrypt anything. Repeat it for more.")
  List<String> held = new ArrayList<>();

  @Option(
      names = "--listen",
      paramLabel = "HOST:PORT",
      description = "Where to listen, if not at the address in this server's certificate.")
  @Nullable String listen;

  @Option(
      names = "--threads",
      paramLabel = "N",
      description = "How many threads compute. Default: one for each core.")
  int workers = Runtime.getRuntime().availableProcessors();

  @Option(
      names = "--queue",
      paramLabel = "N",
      description = "How many values may wait, of all clients. Default: ${DEFAULT-VALUE}.")
  int queue = PartyServer.DEFAULT_QUEUE;

  @Option(
      names = "--rate",
      paramLabel = "N",
      description =
          "One client's work a second, in private operations of RSA-2048. Default: ${DEFAULT-VALUE}.")
  int rate = PartyServer.DEFAULT_RATE;

  @Option(
      names = "--max-bits",
      paramLabel = "N",
      description = "The largest modulus. Default: ${DEFAULT-VALUE}.")
  int maxBits = PartyServer.MAX_BITS;

  @Mixin PasswordOptions.Stored password = new PasswordOptions.Stored();

  @Override
  public Integer call() {
    PartyServer.OffloadOptions options =
        new PartyServer.OffloadOptions(clients, held, workers, queue, rate, maxBits);
    new PartyServer(
            party.folder(shell), listen, () -> password.source.forExistingFile(shell), shell::error)
        .serveOffload(options, shell::read, this::announce);
    return Exit.OK;
  }

  private void announce(String name, String address, int clientCount) {
    String line =
        "%s is listening on %s for %s, with %s, %s and %s"
            .formatted(
                name,
                address,
                Text.count(clientCount, "client"),
                Text.count(held.size(), "held key"),
                Text.count(workers, "worker"),
                Arithmetic.current().name());
    shell.out().println(line);
    shell.requireOutputWritten();
  }
}
