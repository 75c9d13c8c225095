package org.kegver.cli.internal.shared;

import java.nio.file.Path;
import org.kegver.cli.internal.shell.Exit;
import org.kegver.cli.internal.shell.ShellCommand;
import org.kegver.cli.internal.shell.TextLayout;
import org.kegver.protocols.sibling.SharedKeyClient;
import org.kegver.sibling.base.Text;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "update",
    description = {
      "After a resharing, replace a client's cluster.conf and shared-public.pem.",
      "The public key must be unchanged. A running service or program follows by itself."
    },
    footer = {"", "Example:", "  kegver shared update --dir client --fingerprint 3f9a... alice"})
final class SharedUpdateCommand extends ShellCommand {
  @Mixin SharedOptions party = new SharedOptions();

  @Option(
      names = "--fingerprint",
      required = true,
      paramLabel = "HEX",
      description =
          "The new cluster's fingerprint. Get it from the operators, by another way than the files.")
  String fingerprint;

  @Parameters(paramLabel = "FOLDER", description = "A folder with the two new files.")
  Path from;

  @Override
  public Integer call() {
    Path folder = party.folder(shell);
    String epoch =
        SharedKeyClient.update(
            folder, shell.resolve(from), fingerprint, clause -> shell.error("warning: " + clause));
    shell.out().println("The client has the new files. The public key is unchanged.");
    shell.out().println("Epoch: " + epoch);
    TextLayout.paragraph(
        shell.out(), "Next:  ", "kegver shared status --dir " + Text.shellWord(folder.toString()));
    return Exit.OK;
  }
}
