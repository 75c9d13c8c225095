package org.kegver.cli.internal.ledger;

import java.util.concurrent.Callable;
import org.kegver.cli.internal.shell.Exit;
import org.kegver.cli.internal.shell.Shell;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** {@code kegver ledger}. */
@Command(
    name = "ledger",
    description = "Verify, export, import into and back up a service's ledger.")
public final class LedgerGroup implements Callable<Integer> {
  @Spec CommandSpec spec;

  public static CommandLine commands(Shell shell) {
    return new CommandLine(new LedgerGroup())
        .addSubcommand(new LedgerVerifyCommand(shell))
        .addSubcommand(new ExportCommand(shell))
        .addSubcommand(new ImportCommand(shell))
        .addSubcommand(new BackupCommand(shell));
  }

  @Override
  public Integer call() {
    spec.commandLine().usage(spec.commandLine().getErr());
    return Exit.BAD_INPUT;
  }
}
