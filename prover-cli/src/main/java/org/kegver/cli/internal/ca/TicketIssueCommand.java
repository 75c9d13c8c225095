package org.kegver.cli.internal.ca;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.kegver.InputException;
import org.kegver.Parameters;
import org.kegver.Ticket;
import org.kegver.cli.internal.shell.Exit;
import org.kegver.cli.internal.shell.Output;
import org.kegver.cli.internal.shell.Shell;
import org.kegver.cli.internal.shell.ShellCommand;
import org.kegver.cli.internal.shell.TextLayout;
import org.kegver.cli.internal.verify.ParameterFiles;
import org.kegver.sibling.io.DurableFiles;
import org.kegver.sibling.io.OwnerOnly;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code kegver ticket issue}. */
@Command(
    name = "issue",
    description = {
      "Answer a ticket request with the CA's fresh randomness.",
      "Each ticket request is answered once only. Attempts are not counted, and nothing checks who"
          + " asks. The ticket is confidential."
    },
    footer = {
      "",
      "Example:",
      "  kegver ticket issue --params ca/params.pem --out ticket.pem ask.pem"
    })
public final class TicketIssueCommand extends ShellCommand {
  private static final int NOT_COUNTED = 0;

  @Option(
      names = "--params",
      required = true,
      paramLabel = "FILE",
      description = "The CA's parameters. Of a folder, the set that the request names is used.")
  Path parametersFile;

  @Option(
      names = "--ticket-key",
      paramLabel = "FILE",
      description = "The CA's ticket key. Default: ticket-key.pem beside the parameters.")
  @Nullable Path ticketKeyFile;

  @Option(
      names = "--answered",
      paramLabel = "DIR",
      description =
          "The folder that remembers what was answered; all who hold the ticket key must share"
              + " it. Default: answered, beside the ticket key.")
  @Nullable Path answeredFolder;

  @Option(names = "--out", required = true, paramLabel = "FILE", description = "The new ticket.")
  Path ticketFile;

  @CommandLine.Parameters(paramLabel = "FILE", description = "The user's ticket request.")
  Path requestFile;

  @Override
  public Integer call() {
    // Check the output first: a ticket that cannot be written would still use up the request.
    Output output = Output.secret(shell, ticketFile);
    Output.requireNew(output);
    Ticket.Request request = shell.read(requestFile, Ticket.Request::read);
    Path set =
        ParameterFiles.choose(
            shell,
            parametersFile,
            "is the one that the request names",
            found -> found.fingerprint().equals(request.parametersFingerprint()));
    Parameters parameters = shell.read(set, Parameters::read);
    Path keyFile =
        ticketKeyFile != null ? ticketKeyFile : set.resolveSibling(SetupCommand.TICKET_KEY);
    Ticket.Issuer issuer =
        shell.read(keyFile, key -> Ticket.Issuer.of(parameters, key)).withClock(shell.clock());

    Optional<Ticket> ticket = issue(issuer, request, answered(keyFile));
    if (ticket.isEmpty()) {
      shell.error(
          requestFile
              + ": this ticket request was answered before, and a second ticket would be a second"
              + " seed for one share; the user must begin again with `kegver ticket ask`");
      return Exit.REJECTED;
    }
    output.write(ticket.orElseThrow().pem());

    PrintWriter out = Output.messages(shell, output);
    out.println("Ticket:  " + output + " (confidential; give it to the user alone)");
    out.println("Key:     " + request.keyType());
    TextLayout.names(out, "", request.subject(), request.names());
    return Exit.OK;
  }

  private Optional<Ticket> issue(Ticket.Issuer issuer, Ticket.Request request, Path answered) {
    try {
      boolean first = !Files.exists(answered);
      Optional<Ticket> ticket =
          issuer.issue(request, NOT_COUNTED, binding -> record(answered, binding));
      if (first) {
        shell.error(
            "note: made the folder "
                + answered
                + " to remember what is answered. If this key has issued tickets before, put its old folder there.");
      }
      return ticket;
    } catch (InputException e) {
      throw e.in(requestFile.toString());
    } catch (IOException e) {
      throw Shell.failure(answered, "cannot record the request, so no ticket was issued", e);
    }
  }

  /**
   * Records the binding as an empty file, unless it is there. Exclusive creation settles a race.
   */
  private static boolean record(Path answered, String binding) throws IOException {
    DurableFiles.createPrivateFolder(answered);
    try {
      OwnerOnly.createFile(answered.resolve(binding));
    } catch (FileAlreadyExistsException seen) {
      return false;
    }
    DurableFiles.syncFolder(answered);
    return true;
  }

  /** Links are followed, so that every path to one key leads to the same folder. */
  private Path answered(Path keyFile) {
    if (answeredFolder != null) {
      return shell.resolve(answeredFolder);
    }
    try {
      return shell.resolve(keyFile).toRealPath().resolveSibling("answered");
    } catch (IOException notAFile) {
      throw new InputException("the ticket key is not in a folder, so --answered is needed");
    }
  }
}
