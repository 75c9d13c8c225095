package org.kegver.cli.internal.ledger;

import org.kegver.cli.internal.remote.AccountOptions;
import org.kegver.cli.internal.shell.Exit;
import org.kegver.cli.internal.shell.ShellCommand;
import org.kegver.client.sibling.ServiceClient;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "backup",
    description = {
      "Have a running service back up its keys and its embedded database.",
      "The backup is a folder on the service's machine, and can be served as it is."
    },
    footer = {
      "",
      "Example:",
      "  kegver ledger backup --ca https://localhost:8443 --ca-file tls.pem \\",
      "      --token-file admin-token.txt"
    })
final class BackupCommand extends ShellCommand {
  @Mixin AccountOptions account = new AccountOptions();

  @Override
  public Integer call() {
    ServiceClient.BackupResult made = account.client(shell).backUp();
    shell.print(made.folder());
    shell
        .err()
        .println(
            "That folder holds the CA's keys, but none that is in an HSM. Move it to another machine, and keep it secret.");
    if (!made.hasDatabase()) {
      shell.err().println("It does NOT hold the ledger, which is in PostgreSQL: run pg_dump too.");
    }
    return Exit.OK;
  }
}
