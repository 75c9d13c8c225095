package org.kegver.cli.internal;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.kegver.InputException;
import org.kegver.cli.internal.shell.CommandGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Lists {@code kegver database} in the help and in completion, as {@link ServeCommand} does. */
@Command(
    name = "database",
    description =
        "Compare a service's tables with its ledger, rebuild them, or move to PostgreSQL.",
    subcommands = {
      DatabaseGroup.Compare.class,
      DatabaseGroup.Rebuild.class,
      DatabaseGroup.Move.class
    })
final class DatabaseGroup extends CommandGroup {
  abstract static class InService implements Runnable {
    @Option(
        names = "--data",
        paramLabel = "DIR",
        description = "The data folder. Default: $KEGVER_DATA, or ./kegver-data.")
    @Nullable Path data;

    @Override
    public void run() {
      throw new InputException("run this by bin/kegver, with database as the first argument");
    }
  }

  @Command(
      name = "compare",
      description = "Check the ledger's rows, and each table that is derived from them.",
      footer = {"", "Example:", "  kegver database compare --data /var/lib/kegver"})
  static final class Compare extends InService {}

  @Command(
      name = "rebuild",
      description = "Derive the tables from the ledger anew.",
      footer = {"", "Example:", "  kegver database rebuild --data /var/lib/kegver"})
  static final class Rebuild extends InService {}

  @Command(
      name = "move",
      description = "Copy the embedded database into an empty PostgreSQL database.",
      footer = {"", "Example:", "  kegver database move --data /var/lib/kegver"})
  static final class Move extends InService {}
}
