package org.kegver.cli.internal.ca;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.kegver.InputException;
import org.kegver.Parameters;
import org.kegver.cli.internal.shell.Exit;
import org.kegver.cli.internal.shell.Output;
import org.kegver.cli.internal.shell.ProgressLine;
import org.kegver.cli.internal.shell.Shell;
import org.kegver.cli.internal.shell.ShellCommand;
import org.kegver.sibling.base.Text;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code kegver setup}. */
@Command(
    name = "setup",
    description = {
      "Make a CA's parameters and its ticket key, once.",
      "The search for two safe primes takes from seconds to minutes, by chance."
    },
    footer = {"", "Example:", "  kegver setup --name \"Example CA\" --out ca"})
public final class SetupCommand extends ShellCommand {
  static final String TICKET_KEY = "ticket-key.pem";

  @Option(
      names = "--name",
      required = true,
      paramLabel = "NAME",
      description = "The CA's name, for people.")
  String name;

  @Option(
      names = "--out",
      required = true,
      paramLabel = "DIR",
      description = "The folder for params.pem and ticket-key.pem.")
  Path folder;

  @Option(
      names = "--group-bits",
      paramLabel = "N",
      description = "The size of the commitment group, 2048 to 4096. Default: ${DEFAULT-VALUE}.")
  int groupBits = 3072;

  @Option(
      names = "--days",
      paramLabel = "N",
      description = "How long the parameters are valid. Default: ${DEFAULT-VALUE}.")
  int days = 730;

  @Option(
      names = "--window-factor",
      paramLabel = "N",
      description =
          "About how many primes a user can choose from, 14 to 57. Default: ${DEFAULT-VALUE}.")
  int windowFactor = 57;

  @Option(
      names = "--keep-trapdoor",
      description = "Also write trapdoor.pem. Whoever has it can forge RSA transcripts.")
  boolean keepTrapdoor;

  @Override
  public Integer call() {
    Parameters.Setup setup =
        Parameters.setup(name)
            .groupBits(groupBits)
            .days(days)
            .windowFactor(windowFactor)
            .clock(shell.clock());
    createFolder();
    Output parameters = Output.open(shell, folder.resolve("params.pem"));
    Output ticketKey = Output.secret(shell, folder.resolve(TICKET_KEY));
    Output trapdoor = Output.secret(shell, folder.resolve("trapdoor.pem"));
    Output.requireNew(parameters, ticketKey, trapdoor);

    Parameters.Created created;
    try (ProgressLine progress = shell.progress()) {
      progress.show("Preparing the sieve");
      created = setup.progress((tested, found) -> show(progress, tested, found)).run();
    }
    // The parameters come last, so that they never exist without their key.
    ticketKey.write(created.ticketKeyPem());
    if (keepTrapdoor) {
      trapdoor.write(created.trapdoorPem());
    }
    parameters.write(created.parameters().pem());

    PrintWriter out = shell.out();
    out.println("Parameters:  " + parameters + " (publish them)");
    out.println("Ticket key:  " + ticketKey + " (keep it secret)");
    out.println(
        "Trapdoor:    "
            + (keepTrapdoor ? trapdoor + " (keep it secret: it forges transcripts)" : "discarded"));
    out.println("Valid until: " + created.parameters().notAfter());
    out.println("Fingerprint: " + created.parameters().fingerprint());
    return Exit.OK;
  }

  private void createFolder() {
    if (Shell.isStream(folder)) {
      throw new InputException("--out must be a folder, as setup writes several files");
    }
    try {
      if (!Files.isDirectory(shell.resolve(folder))) {
        Files.createDirectories(shell.resolve(folder));
      }
    } catch (FileAlreadyExistsException e) {
      throw new InputException(folder + " is a file; --out must be a folder");
    } catch (IOException e) {
      throw Shell.failure(folder, "cannot be made", e);
    }
  }

  private static void show(ProgressLine progress, long tested, int found) {
    if (found < 2) {
      progress.update(
          "Searching for safe prime " + (found + 1) + " of 2: " + Text.count(tested, "candidate"));
    } else {
      progress.show("Proving that the parameters hide users' secrets");
    }
  }
}
