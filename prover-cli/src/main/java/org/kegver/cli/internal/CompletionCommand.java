package org.kegver.cli.internal;

import org.kegver.cli.internal.shell.Exit;
import org.kegver.cli.internal.shell.ShellCommand;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
    name = "completion",
    description = "Print the completion script for bash and zsh.",
    footer = {"", "Example:", "  source <(kegver completion)"})
final class CompletionCommand extends ShellCommand {
  @Spec CommandSpec spec;

  @Override
  public Integer call() {
    shell.out().print(AutoComplete.bash("kegver", spec.root().commandLine()));
    return Exit.OK;
  }
}
