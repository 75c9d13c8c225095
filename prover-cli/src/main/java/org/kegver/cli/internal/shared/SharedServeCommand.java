package org.kegver.cli.internal.shared;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.kegver.InputException;
import org.kegver.cli.internal.shell.Exit;
import org.kegver.cli.internal.shell.PasswordOptions;
import org.kegver.cli.internal.shell.Shell;
import org.kegver.cli.internal.shell.ShellCommand;
import org.kegver.protocols.sibling.PartyServer;
import org.kegver.sibling.base.Text;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "serve",
    description = {
      "Hold this server's key share, and answer the cluster's clients.",
      "Each request is on the disk, in the log, before it is answered. It runs until it is stopped."
    },
    footer = {
      "",
      "Examples:",
      "  kegver shared serve --dir alice",
      "  kegver shared serve --dir alice --password-file password.txt --allow-decrypt"
    })
final class SharedServeCommand extends ShellCommand {
  @Mixin SharedOptions party = new SharedOptions();

  @Option(
      names = "--listen",
      paramLabel = "HOST:PORT",
      description = "Where to listen, if not at this server's address in the cluster.")
  @Nullable String listen;

  @Option(
      names = "--log",
      paramLabel = "FILE",
      description = "The log to add to. Default: requests.jsonl in the folder.")
  @Nullable Path log;

  @Option(
      names = "--allow-decrypt",
      description =
          "Also decrypt. A client can then sign too, with no digest in the log: not for a CA's key.")
  boolean decrypts;

  @Mixin PasswordOptions.Stored password = new PasswordOptions.Stored();

  @Override
  public Integer call() {
    if (log != null && Shell.isStream(log)) {
      throw new InputException("--log takes a file, since each line must reach the disk");
    }
    Path folder = party.folder(shell);
    Path logFile = log == null ? folder.resolve("requests.jsonl") : shell.resolve(log);
    new PartyServer(folder, listen, () -> password.source.forExistingFile(shell), shell::error)
        .serveShare(logFile, decrypts, shell.clock(), this::announce);
    return Exit.OK;
  }

  private void announce(String name, String address, int clients) {
    String work =
        (decrypts ? "signs and decrypts" : "signs") + " for " + Text.count(clients, "client");
    shell.out().println(name + " is listening on " + address + ", and " + work);
    shell.requireOutputWritten();
  }
}
