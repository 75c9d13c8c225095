package org.kegver.cli.internal;

import org.kegver.cli.internal.shell.Shell;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
    name = "completion",
    description = "Print the completion script for bash and zsh.",
    footer = {"", "Example:", "  source <(kegver completion)"})
final class CompletionCommand implements Runnable {
  private final Shell shell;

  @Spec CommandSpec spec;

  CompletionCommand(Shell shell) {
    this.shell = shell;
  }

  @Override
  public void run() {
    shell.out().print(AutoComplete.bash("kegver", spec.root().commandLine()));
  }
}
