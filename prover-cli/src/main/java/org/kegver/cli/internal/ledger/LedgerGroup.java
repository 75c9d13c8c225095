package org.kegver.cli.internal.ledger;

import org.kegver.cli.internal.shell.CommandGroup;
import org.kegver.cli.internal.shell.Shell;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** {@code kegver ledger}. */
@Command(
    name = "ledger",
    description = "Verify, export, import into and back up a service's ledger.")
public final class LedgerGroup extends CommandGroup {

  public static CommandLine commands(Shell shell) {
    return new CommandLine(new LedgerGroup())
        .addSubcommand(new LedgerVerifyCommand(shell))
        .addSubcommand(new ExportCommand(shell))
        .addSubcommand(new ImportCommand(shell))
        .addSubcommand(new BackupCommand(shell));
  }
}
