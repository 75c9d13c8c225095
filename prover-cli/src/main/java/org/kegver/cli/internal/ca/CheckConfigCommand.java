package org.kegver.cli.internal.ca;

import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Instant;
import java.util.TreeMap;
import org.kegver.InputException;
import org.kegver.Parameters;
import org.kegver.ca.sibling.config.GateConfig;
import org.kegver.cli.internal.shell.Exit;
import org.kegver.cli.internal.shell.ShellCommand;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.io.DurableFiles;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** {@code kegver check-config}. */
@Command(
    name = "check-config",
    description = {
      "Check the gate's configuration before the CA uses it.",
      "It reads the file and all that it names, and writes nothing. Run it as the CA's user."
    },
    footer = {"", "Example:", "  kegver check-config /etc/kegver/gate.conf"})
public final class CheckConfigCommand extends ShellCommand {
  @CommandLine.Parameters(paramLabel = "FILE", description = "The configuration.")
  Path file;

  @Override
  public Integer call() {
    GateConfig config = GateConfig.read(shell.resolve(file));
    requireWritable("audit log", config.auditLog(), false);
    requireWritable("archive", config.archive(), true);
    shell.print(file + " is sound.");
    config.parameters().forEach(parameters -> shell.print(describe(parameters)));
    new TreeMap<>(config.profiles())
        .forEach((name, mode) -> shell.print("Profile " + Text.quote(name) + ": " + mode));
    shell.print("Any other profile: " + config.defaultMode());
    shell.print("Keys made offline: " + (config.policy().requireTicket() ? "refused" : "ACCEPTED"));
    shell.print("Hashes on blocklists: " + config.rules().blocklistSize());
    shell.print("Audit log: " + config.auditLog());
    shell.print("Archive:   " + config.archive());
    return Exit.OK;
  }

  private String describe(Parameters parameters) {
    Instant now = shell.clock().instant();
    return "Parameters %s: valid from %s to %s%s"
        .formatted(
            parameters.fingerprint(),
            parameters.notBefore(),
            parameters.notAfter(),
            now.isBefore(parameters.notBefore()) || now.isAfter(parameters.notAfter())
                ? ", so NOT NOW"
                : "");
  }

  /** The gate creates missing paths, so the nearest existing ancestor must be writable. */
  private static void requireWritable(String what, Path target, boolean isFolder) {
    Path path = target.toAbsolutePath();
    boolean folder = isFolder;
    while (!Files.exists(path, LinkOption.NOFOLLOW_LINKS) && path.getParent() != null) {
      path = DurableFiles.folderOf(path);
      folder = true;
    }
    String failure = "the " + what + " cannot be written: " + path;
    if (folder ? !Files.isDirectory(path) : !Files.isRegularFile(path)) {
      throw new InputException(failure + " is not " + (folder ? "a folder" : "an ordinary file"));
    }
    if (!Files.isWritable(path) || !(folder ? Files.isExecutable(path) : Files.isReadable(path))) {
      throw new InputException(failure + ": permission denied");
    }
  }
}
