package org.kegver.cli.internal.ca;

import java.nio.file.Files;
import java.nio.file.Path;
import org.kegver.InputException;
import org.kegver.cli.internal.remote.AccountOptions;
import org.kegver.cli.internal.shell.Exit;
import org.kegver.cli.internal.shell.ShellCommand;
import org.kegver.client.sibling.ServiceClient;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.format.UserFile;
import org.kegver.sibling.setup.SetupStatement;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code kegver install-params}. */
@Command(
    name = "install-params",
    description = {
      "Give a running service the parameters of a joint setup.",
      "They replace self-made parameters as soon as they are valid, so give params.pem to your"
          + " plugins first. After other joint parameters, they take over in those ones' last hour."
          + " The service then makes no more parameters alone. It needs an administrator's token."
    },
    footer = {
      "",
      "Example:",
      "  kegver install-params --ca https://ca.example.org:8443 --ca-file tls.pem \\",
      "      --token-file admin-token.txt params-2027"
    })
public final class InstallParamsCommand extends ShellCommand {
  @Parameters(
      paramLabel = "DIR",
      description =
          "The CA's folder from `kegver shared setup`, with params.pem, ticket-key.pem and both statements.")
  Path folder;

  @Mixin AccountOptions account = new AccountOptions();

  @Override
  public Integer call() {
    if (!Files.isDirectory(shell.resolve(folder))) {
      throw new InputException(
          folder + ": this is no folder; give the one that `kegver shared setup` left with the CA");
    }
    if (Files.notExists(shell.resolve(folder.resolve("ticket-key.pem")))) {
      throw new InputException(
          folder
              + ": ticket-key.pem is missing; give the CA's folder, since the witness never has the ticket key");
    }
    String parts =
        pem("params.pem", FileKind.PARAMETERS)
            + pem("ticket-key.pem", FileKind.PRIVATE_KEY)
            + pem(SetupStatement.CA_FILE, FileKind.SETUP_STATEMENT)
            + pem(SetupStatement.WITNESS_FILE, FileKind.SETUP_STATEMENT);
    ServiceClient.InstalledParameters set = account.client(shell).installParameters(parts);
    shell.print(
        (set.added() ? "Installed the parameters " : "The service already had the parameters ")
            + Text.printable(set.fingerprint()));
    shell.print(
        set.current()
            ? "New keys use them now."
            : set.currentFrom()
                .map(time -> "They become current at " + Text.printable(time) + ".")
                .orElse("They become current only if the other joint parameters are distrusted."));
    shell.say(
        "In the service's data folder, parameters/ has every set. Its params.pem stays the first.");
    return Exit.OK;
  }

  /** Sends only the wanted part of a file, in one form however the file was saved. */
  private String pem(String name, FileKind kind) {
    return shell.read(folder.resolve(name), file -> kind.pem(UserFile.read(file).one(kind)));
  }
}
