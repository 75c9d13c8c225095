package org.kegver.cli.internal.ca;

import java.nio.file.Path;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import org.kegver.ca.internal.config.ConfigWatcher;
import org.kegver.ca.internal.config.GateConfig;
import org.kegver.cli.internal.shell.Exit;
import org.kegver.cli.internal.shell.Shell;
import org.kegver.internal.Text;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code kegver check-config}. */
@Command(
    name = "check-config",
    description = {
      "Check the CA plugin's configuration before the CA uses it.",
      "It reads the file and all that it names, and writes nothing. Run it as the CA's user."
    },
    footer = {"", "Example:", "  kegver check-config /etc/kegver/gate.conf"})
public final class CheckConfigCommand implements Callable<Integer> {
  private final Shell shell;

  @Parameters(paramLabel = "FILE", description = "The configuration.")
  Path file;

  public CheckConfigCommand(Shell shell) {
    this.shell = shell;
  }

  @Override
  public Integer call() {
    GateConfig config = new ConfigWatcher(shell.resolve(file)).current();
    print(file + " is sound.");
    new TreeMap<>(config.profiles())
        .forEach((name, mode) -> print("Profile " + Text.quote(name) + ": " + mode));
    print("Any other profile: " + config.defaultMode());
    print("Audit log: " + config.auditLog());
    print("Archive:   " + config.archive());
    return Exit.OK;
  }

  private void print(String line) {
    shell.out().println(Text.printable(line));
  }
}
