package org.kegver.cli.internal.ledger;

import org.kegver.cli.internal.shell.CommandGroup;
import picocli.CommandLine.Command;

/** {@code kegver ledger}. */
@Command(
    name = "ledger",
    description = "Verify, export, pack, import into and back up a service's ledger.",
    subcommands = {
      LedgerVerifyCommand.class,
      ExportCommand.class,
      PackCommand.class,
      ImportCommand.class,
      BackupCommand.class
    })
public final class LedgerGroup extends CommandGroup {}
