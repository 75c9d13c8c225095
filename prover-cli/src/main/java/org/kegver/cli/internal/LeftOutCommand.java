package org.kegver.cli.internal;

import java.util.List;
import org.kegver.InputException;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/** Stands in for a command that the client's packages leave out, and says which package has it. */
final class LeftOutCommand implements Runnable {
  /** The launcher has the same list, to pass these on to an installed service. */
  static final List<String> NAMES = List.of("serve", "ca-csr", "database", "shared", "offload");

  private final String name;

  private LeftOutCommand(String name) {
    this.name = name;
  }

  /** The program is a named module only inside the client's own runtime. */
  static boolean isLeftOut(String name) {
    return LeftOutCommand.class.getModule().isNamed() && NAMES.contains(name);
  }

  static CommandLine named(String name) {
    CommandSpec spec = CommandSpec.wrapWithoutInspection(new LeftOutCommand(name)).name(name);
    spec.usageMessage().description("In the package kegver-service, and in the full archive.");
    return new CommandLine(spec).setUnmatchedArgumentsAllowed(true);
  }

  @Override
  public void run() {
    throw new InputException(
        "the client's package has no `kegver %s`. Install the Debian package kegver-service, or the full archive kegver-%s.tar.gz"
            .formatted(name, Cli.versionNumber()));
  }
}
