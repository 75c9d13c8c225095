package org.kegver.cli.internal.offload;

import org.kegver.cli.internal.shell.CommandGroup;
import org.kegver.cli.internal.shell.Shell;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** {@code kegver offload}. */
@Command(name = "offload", description = "Hand the heavy arithmetic of RSA to a server.")
public final class OffloadGroup extends CommandGroup {

  public static CommandLine commands(Shell shell) {
    CommandLine group = new CommandLine(new OffloadGroup());
    group.addSubcommand(new OffloadInitCommand(shell));
    group.addSubcommand(new OffloadServeCommand(shell));
    group.addSubcommand(new StatusCommand(shell));
    group.addSubcommand(new BenchCommand(shell));
    group.addSubcommand(new AidedKeygenCommand(shell));
    group.addSubcommand(new UnbalancedEncryptCommand(shell));
    group.addSubcommand(new UnbalancedDecryptCommand(shell));
    return group;
  }
}
