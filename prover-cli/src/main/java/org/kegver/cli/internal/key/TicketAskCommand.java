package org.kegver.cli.internal.key;

import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import org.kegver.InputException;
import org.kegver.Prover;
import org.kegver.cli.internal.remote.ShellContext;
import org.kegver.cli.internal.shell.Exit;
import org.kegver.cli.internal.shell.Output;
import org.kegver.cli.internal.shell.PasswordOptions;
import org.kegver.cli.internal.shell.Shell;
import org.kegver.cli.internal.shell.ShellCommand;
import org.kegver.cli.internal.shell.TextLayout;
import org.kegver.cli.internal.verify.ParameterFiles;
import org.kegver.client.sibling.ClientContext;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code kegver ticket ask}. */
@Command(
    name = "ask",
    description = {
      "Commit to a secret share of a new key, and ask the CA for a ticket.",
      "The state is as secret as the key. Never copy it or restore it from a backup: two keys from"
          + " one share give each other away. If the ticket is lost, delete the state and ask again."
    },
    footer = {
      "",
      "Example:",
      "  kegver ticket ask --params params.pem --subject CN=www.example.org \\",
      "      --san www.example.org --state key.state --out ask.pem"
    })
public final class TicketAskCommand extends ShellCommand {
  @Option(
      names = "--params",
      required = true,
      paramLabel = "FILE",
      description = "The CA's parameters. Of a folder, the newest valid set is used.")
  Path parametersFile;

  @Mixin KeyOptions options = new KeyOptions();

  @Option(
      names = "--state",
      required = true,
      paramLabel = "FILE",
      description = "The new secret state, which `kegver request` finishes.")
  Path stateFile;

  @Option(
      names = "--out",
      required = true,
      paramLabel = "FILE",
      description = "The new ticket request, for the CA.")
  Path requestFile;

  @Mixin PasswordOptions passwords = new PasswordOptions();

  @Override
  public Integer call() {
    Output state = Output.secret(shell, stateFile);
    Output request = Output.open(shell, requestFile);
    requireStateFile(stateFile);
    Output.requireNew(state, request);
    ClientContext context = new ShellContext(shell, passwords, Duration.ZERO, shell.progress());
    Prover prover =
        options.choices().prover(context, ParameterFiles.current(shell, parametersFile));
    Prover.Pending pending = Shell.about(parametersFile, prover::commit);
    Optional<char[]> password = passwords.forNewFile(shell);
    state.write(pending.save(password.orElse(null)));
    request.write(pending.ticketRequest().pem());

    PrintWriter out = Output.messages(shell, request);
    out.println("State:   " + state + " (keep it secret, and never copy it)");
    out.println("Ask:     " + request + " (send this ticket request to the CA)");
    TextLayout.names(out, "", pending.ticketRequest().subject(), pending.ticketRequest().names());
    out.println("With the CA's answer, run `kegver request` with --state and --ticket.");
    return Exit.OK;
  }

  static void requireStateFile(Path name) {
    if (Shell.isStream(name)) {
      throw new InputException("the state must be a file, so that it can record its ticket");
    }
  }
}
