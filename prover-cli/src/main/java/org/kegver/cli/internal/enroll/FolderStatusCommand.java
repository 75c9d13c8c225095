package org.kegver.cli.internal.enroll;

import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.kegver.cli.internal.shell.ShellCommand;
import org.kegver.sibling.base.Text;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code kegver status}. */
@Command(
    name = "status",
    description = {
      "Show when each folder's certificate expires and renews, and the last failure.",
      "It reads no key, calls nobody and changes nothing. It exits as a Nagios plugin does: with 0"
          + " for OK, 1 for a warning, 2 if critical, and 3 if a folder cannot be read."
    },
    footer = {"", "Example:", "  kegver status --all /etc/kegver"})
public final class FolderStatusCommand extends ShellCommand {
  @Mixin FolderArguments folders = new FolderArguments();

  @Option(names = "--json", description = "Print one JSON object for each folder.")
  boolean json;

  @Override
  public Integer call() {
    Duration margin = folders.margin();
    List<FolderHealth> all =
        folders.find(shell).stream().map(name -> FolderHealth.of(shell, name, margin)).toList();
    if (all.isEmpty()) {
      all =
          folders.paths.stream()
              .map(parent -> FolderHealth.unknown(parent, "no certificate folder is under it"))
              .toList();
    }
    FolderHealth worst = Collections.max(all, Comparator.comparing(FolderHealth::level));
    if (json) {
      all.forEach(one -> shell.out().println(one.json(shell.clock().instant())));
      return worst.level().exitStatus;
    }
    // Nagios shows the first line, and takes what follows a bar there for measurements.
    shell.print(
        worst.level() == FolderHealth.Level.OK
            ? "OK: " + Text.count(all.size(), "certificate")
            : "%s: %s: %s"
                .formatted(worst.level(), worst.name(), worst.reason())
                .replace('|', '/'));
    for (FolderHealth one : all) {
      shell.out().println();
      one.print(shell);
    }
    return worst.level().exitStatus;
  }
}
