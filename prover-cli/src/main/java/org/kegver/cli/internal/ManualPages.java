package org.kegver.cli.internal;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import org.kegver.cli.internal.shell.Shell;
import picocli.CommandLine;
import picocli.CommandLine.Help.Ansi;

/**
 * Writes each command's help as a manual page, for the Debian packages. The arguments are the
 * folders for the client's pages and for the service's.
 */
public final class ManualPages {
  private ManualPages() {}

  public static void main(String[] arguments) throws IOException {
    CommandLine root = Cli.allCommands(Shell.ofProcess());
    write(root, Path.of(arguments[0]));
    for (CommandLine command : root.getSubcommands().values()) {
      boolean ofService = LeftOutCommand.NAMES.contains(command.getCommandName());
      writeAll(command, Path.of(arguments[ofService ? 1 : 0]));
    }
  }

  private static void writeAll(CommandLine command, Path folder) throws IOException {
    write(command, folder);
    for (CommandLine below : command.getSubcommands().values()) {
      writeAll(below, folder);
    }
  }

  private static void write(CommandLine command, Path folder) throws IOException {
    String name = command.getCommandSpec().qualifiedName("-");
    String summary = command.getCommandSpec().usageMessage().description()[0].strip();
    String page =
        """
        .TH %s 1 2026-01-01 "KEGVER %s"
        .SH NAME
        %s \\- %s
        .SH DESCRIPTION
        .nf
        %s
        .fi
        .SH SEE ALSO
        .BR kegver (1),
        and a page for each command, such as
        .BR kegver\\-enroll (1).
        """
            .formatted(
                name.toUpperCase(Locale.ROOT),
                Cli.versionNumber(),
                name,
                roff(summary.replace("%n", " ")),
                roff(command.getUsageMessage(Ansi.OFF).strip()));
    Files.writeString(Files.createDirectories(folder).resolve(name + ".1"), page);
  }

  /** Escapes what roff would take for a request, or would print as a typographic sign. */
  private static String roff(String text) {
    return text.replace("\\", "\\e")
        .replace("-", "\\-")
        .replace("'", "\\(aq")
        .replace("`", "\\(ga")
        .replaceAll("(?m)^\\.", "\\\\&.");
  }
}
