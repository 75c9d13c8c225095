package org.kegver.cli.internal.shared;

import org.kegver.cli.internal.shell.CommandGroup;
import picocli.CommandLine.Command;

/** {@code kegver shared}. */
@Command(
    name = "shared",
    description = "Make and use an RSA key that no machine ever holds.",
    subcommands = {
      InitCommand.class,
      KeygenCommand.class,
      SharedServeCommand.class,
      SharedStatusCommand.class,
      SharedUpdateCommand.class,
      ReshareCommand.class,
      SignCommand.class,
      DecryptCommand.class,
      SharedRequestCommand.class,
      CaCertCommand.class,
      JointSetupCommand.class
    })
public final class SharedGroup extends CommandGroup {}
