package org.kegver.cli.internal;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import org.kegver.InputException;
import org.kegver.KeyType;
import org.kegver.cli.internal.audit.AuditCommand;
import org.kegver.cli.internal.ca.CheckConfigCommand;
import org.kegver.cli.internal.ca.SetupCommand;
import org.kegver.cli.internal.ca.TicketIssueCommand;
import org.kegver.cli.internal.demo.DemoCommand;
import org.kegver.cli.internal.inspect.InspectCommand;
import org.kegver.cli.internal.key.RequestCommand;
import org.kegver.cli.internal.key.TicketAskCommand;
import org.kegver.cli.internal.shell.Exit;
import org.kegver.cli.internal.shell.PasswordOptions;
import org.kegver.cli.internal.shell.Shell;
import org.kegver.cli.internal.verify.VerifyCommand;
import org.kegver.internal.Text;
import org.kegver.internal.io.FileErrors;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.TypeConversionException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Runs one command line, and turns whatever goes wrong into a message and an exit status. */
public final class Cli {
  private Cli() {}

  public static int run(Shell shell, String... arguments) {
    try {
      PasswordOptions.refuseInArguments(List.of(arguments));
      int status = commands(shell).execute(arguments);
      shell.requireOutputWritten();
      return status;
    } catch (RuntimeException | Error e) {
      return report(shell, e);
    }
  }

  private static CommandLine commands(Shell shell) {
    return new CommandLine(new Groups.Root())
        .addSubcommand(new DemoCommand(shell, Cli::run))
        .addSubcommand(new SetupCommand(shell))
        .addSubcommand(new RequestCommand(shell))
        .addSubcommand(new VerifyCommand(shell))
        .addSubcommand(new InspectCommand(shell))
        .addSubcommand(
            new CommandLine(new Groups.TicketGroup())
                .addSubcommand(new TicketAskCommand(shell))
                .addSubcommand(new TicketIssueCommand(shell)))
        .addSubcommand(new AuditCommand(shell))
        .addSubcommand(new CheckConfigCommand(shell))
        .addSubcommand(new CompletionCommand(shell))
        .addSubcommand(new CommandLine.HelpCommand())
        .registerConverter(KeyType.class, Cli::keyType)
        .registerConverter(Path.class, Cli::path)
        // A name or a file may begin with @.
        .setExpandAtFiles(false)
        .setOut(shell.out())
        .setErr(shell.err())
        .setParameterExceptionHandler((e, arguments) -> reportUsage(shell, e))
        .setExecutionExceptionHandler((e, command, parsed) -> report(shell, e));
  }

  private static KeyType keyType(String code) {
    try {
      return KeyType.of(code);
    } catch (InputException e) {
      throw new TypeConversionException(e.getMessage());
    }
  }

  /** Java takes an empty name for the current folder, but it is mostly a variable left unset. */
  private static Path path(String name) {
    if (name.isEmpty()) {
      throw new TypeConversionException("the name is empty");
    }
    try {
      return Path.of(name);
    } catch (InvalidPathException e) {
      throw new TypeConversionException(Text.quote(name) + " is not a file's name on this system");
    }
  }

  private static int reportUsage(Shell shell, ParameterException e) {
    shell.error(String.valueOf(e.getMessage()).replaceFirst("^Error: ", ""));
    List<String> similar =
        e instanceof UnmatchedArgumentException unknown ? unknown.getSuggestions() : List.of();
    if (!similar.isEmpty()) {
      shell.err().println("Did you mean " + String.join(" or ", similar) + "?");
    }
    shell.err().println("See: " + e.getCommandLine().getCommandSpec().qualifiedName() + " --help");
    return Exit.BAD_INPUT;
  }

  private static int report(Shell shell, Throwable problem) {
    Throwable cause = problem instanceof UncheckedIOException ? problem.getCause() : problem;
    if (cause instanceof InputException e) {
      shell.error(e.getMessage());
      return Exit.BAD_INPUT;
    }
    if (cause instanceof IOException e) {
      shell.error(FileErrors.cause(e));
      return Exit.BAD_INPUT;
    }
    shell.error("this is a bug in KEGVER; please report it with the lines below");
    StringWriter trace = new StringWriter();
    problem.printStackTrace(new PrintWriter(trace));
    trace
        .toString()
        .lines()
        .forEach(line -> shell.err().println(Text.printable(line.replace("\t", "  "))));
    return Exit.BUG;
  }
}
