package org.kegver.cli.internal.shared;

import org.kegver.cli.internal.shell.CommandGroup;
import org.kegver.cli.internal.shell.Shell;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** {@code kegver shared}. */
@Command(name = "shared", description = "Make and use an RSA key that no machine ever holds.")
public final class SharedGroup extends CommandGroup {

  public static CommandLine commands(Shell shell) {
    return new CommandLine(new SharedGroup())
        .addSubcommand(new InitCommand(shell))
        .addSubcommand(new KeygenCommand(shell))
        .addSubcommand(new SharedServeCommand(shell))
        .addSubcommand(new SignCommand(shell))
        .addSubcommand(new DecryptCommand(shell))
        .addSubcommand(new SharedRequestCommand(shell))
        .addSubcommand(new CaCertCommand(shell));
  }
}
