package org.kegver.cli.internal.offload;

import org.kegver.cli.internal.shell.CommandGroup;
import picocli.CommandLine.Command;

/** {@code kegver offload}. */
@Command(
    name = "offload",
    description = "Hand the heavy arithmetic of RSA to a server.",
    subcommands = {
      OffloadInitCommand.class,
      OffloadServeCommand.class,
      StatusCommand.class,
      BenchCommand.class,
      AidedKeygenCommand.class,
      UnbalancedEncryptCommand.class,
      UnbalancedDecryptCommand.class
    })
public final class OffloadGroup extends CommandGroup {}
