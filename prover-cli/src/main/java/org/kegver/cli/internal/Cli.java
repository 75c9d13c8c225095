package org.kegver.cli.internal;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.kegver.InputException;
import org.kegver.KeyType;
import org.kegver.cli.internal.audit.AuditCommand;
import org.kegver.cli.internal.ca.CheckConfigCommand;
import org.kegver.cli.internal.ca.InstallParamsCommand;
import org.kegver.cli.internal.ca.SetupCommand;
import org.kegver.cli.internal.demo.DemoCommand;
import org.kegver.cli.internal.demo.SharedDemoCommand;
import org.kegver.cli.internal.enroll.CodesCommand;
import org.kegver.cli.internal.enroll.EnrollCommand;
import org.kegver.cli.internal.enroll.FolderStatusCommand;
import org.kegver.cli.internal.enroll.RenewCommand;
import org.kegver.cli.internal.enroll.RevokeCommand;
import org.kegver.cli.internal.generator.CheckGeneratorCommand;
import org.kegver.cli.internal.inspect.InspectCommand;
import org.kegver.cli.internal.key.RequestCommand;
import org.kegver.cli.internal.ledger.HandBackCommand;
import org.kegver.cli.internal.ledger.LedgerGroup;
import org.kegver.cli.internal.offload.OffloadGroup;
import org.kegver.cli.internal.remote.BearerSecrets;
import org.kegver.cli.internal.shared.SharedGroup;
import org.kegver.cli.internal.shell.Exit;
import org.kegver.cli.internal.shell.PasswordOptions;
import org.kegver.cli.internal.shell.Shell;
import org.kegver.cli.internal.shell.ShellCommand;
import org.kegver.cli.internal.verify.VerifyCommand;
import org.kegver.client.sibling.ServiceException;
import org.kegver.protocols.sibling.failure.CheatingException;
import org.kegver.protocols.sibling.failure.PeerException;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.io.FileErrors;
import org.kegver.sibling.math.Arithmetic;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.TypeConversionException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Runs one command line, and turns whatever goes wrong into a message and an exit status. */
public final class Cli {
  /** The commands, in the order of the help text. Each has a case in {@link #command}. */
  private static final List<String> NAMES =
      List.of(
          "demo",
          "enroll",
          "renew",
          "status",
          "revoke",
          "hand-back",
          "serve",
          "ca-csr",
          "codes",
          "setup",
          "install-params",
          "request",
          "verify",
          "inspect",
          "ticket",
          "audit",
          "ledger",
          "database",
          "check-config",
          "check-generator",
          "shared",
          "offload",
          "completion",
          "help");

  /** These need the arithmetic's back end, which can load while the options are parsed. */
  private static final List<String> COMPUTING =
      List.of("enroll", "request", "verify", "audit", "--version", "-V");

  /** The options of `kegver` itself, which run no command. */
  private static final List<String> ROOT_OPTIONS = List.of("--help", "-h", "--version", "-V");

  private Cli() {}

  public static int run(Shell shell, String... arguments) {
    boolean computes = arguments.length > 0 && COMPUTING.contains(arguments[0]);
    if (computes) {
      new Thread(Arithmetic::current, "arithmetic").start();
    }
    try {
      PasswordOptions.refuseInArguments(List.of(arguments));
      BearerSecrets.refuseInArguments(List.of(arguments));
      int status = commands(shell, List.of(arguments)).execute(arguments);
      shell.requireOutputWritten();
      return status;
    } catch (RuntimeException | Error e) {
      return report(shell, e);
    } finally {
      if (computes) {
        // Wait for the back end to load, since exiting midway would leave a temporary file.
        Arithmetic.current();
      }
    }
  }

  /** Every command, with all its options. */
  static CommandLine allCommands(Shell shell) {
    return commands(shell, List.of("help"));
  }

  /**
   * Reading a command's options takes time, so only those that the arguments can reach are read.
   */
  private static CommandLine commands(Shell shell, List<String> arguments) {
    String first = arguments.isEmpty() ? "--help" : arguments.get(0);
    CommandLine root = new CommandLine(new CommandGroups.Root());
    if (arguments.contains("--version") || arguments.contains("-V")) {
      root.getCommandSpec().version(version());
    }
    if (arguments.size() <= 1 && ROOT_OPTIONS.contains(first)) {
      if (first.equals("--help") || first.equals("-h")) {
        NAMES.forEach(name -> root.addSubcommand(summary(name)));
      }
    } else {
      boolean alone = NAMES.contains(first) && !first.equals("completion") && !first.equals("help");
      (alone ? List.of(first) : NAMES).forEach(name -> root.addSubcommand(withOptions(name)));
    }
    return root.registerConverter(KeyType.class, Cli::keyType)
        .registerConverter(Path.class, Cli::path)
        // A name or a file may begin with @.
        .setExpandAtFiles(false)
        .setOut(shell.out())
        .setErr(shell.err())
        .setExecutionStrategy(parsed -> execute(shell, parsed))
        .setParameterExceptionHandler((e, given) -> reportUsage(shell, e))
        .setExecutionExceptionHandler((e, command, parsed) -> report(shell, e));
  }

  private static int execute(Shell shell, CommandLine.ParseResult parsed) {
    for (CommandLine named : parsed.asCommandLineList()) {
      if (named.getCommand() instanceof ShellCommand command) {
        command.in(shell);
      }
    }
    return new CommandLine.RunLast().execute(parsed);
  }

  /** This is called only on demand, since it loads the arithmetic's back end. */
  private static String[] version() {
    return new String[] {"kegver " + versionNumber(), "arithmetic: " + Arithmetic.current().name()};
  }

  static String versionNumber() {
    Module module = Cli.class.getModule();
    return module.isNamed()
        ? module.getDescriptor().rawVersion().orElseThrow()
        : Objects.requireNonNullElse(
            Cli.class.getPackage().getImplementationVersion(), "(not packaged)");
  }

  /** All that the list of commands shows of one. */
  private static CommandLine summary(String name) {
    if (LeftOutCommand.isLeftOut(name)) {
      return LeftOutCommand.named(name);
    }
    Command declared = command(name).getClass().getAnnotation(Command.class);
    CommandSpec spec = CommandSpec.create().name(name);
    spec.usageMessage().header(declared.header()).description(declared.description());
    return new CommandLine(spec);
  }

  private static CommandLine withOptions(String name) {
    if (LeftOutCommand.isLeftOut(name)) {
      return LeftOutCommand.named(name);
    }
    CommandLine line = new CommandLine(command(name));
    return name.equals("shared") ? line.addSubcommand(new SharedDemoCommand(Cli::run)) : line;
  }

  private static Object command(String name) {
    return switch (name) {
      case "demo" -> new DemoCommand(Cli::run);
      case "enroll" -> new EnrollCommand();
      case "renew" -> new RenewCommand();
      case "status" -> new FolderStatusCommand();
      case "revoke" -> new RevokeCommand();
      case "hand-back" -> new HandBackCommand();
      case "serve" -> new ServeCommand();
      case "ca-csr" -> new CaCsrCommand();
      case "codes" -> new CodesCommand();
      case "setup" -> new SetupCommand();
      case "install-params" -> new InstallParamsCommand();
      case "request" -> new RequestCommand();
      case "verify" -> new VerifyCommand();
      case "inspect" -> new InspectCommand();
      case "ticket" -> new CommandGroups.TicketGroup();
      case "audit" -> new AuditCommand();
      case "ledger" -> new LedgerGroup();
      case "database" -> new DatabaseGroup();
      case "check-config" -> new CheckConfigCommand();
      case "check-generator" -> new CheckGeneratorCommand();
      case "shared" -> new SharedGroup();
      case "offload" -> new OffloadGroup();
      case "completion" -> new CompletionCommand();
      case "help" -> new CommandLine.HelpCommand();
      default -> throw new IllegalArgumentException(name);
    };
  }

  private static KeyType keyType(String code) {
    try {
      return KeyType.of(code);
    } catch (InputException e) {
      throw new TypeConversionException(e.getMessage());
    }
  }

  /** Rejects an empty name, usually an unset variable, which Java reads as the current folder. */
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
    if (cause instanceof ServiceException.Refused || cause instanceof CheatingException) {
      shell.error(String.valueOf(cause.getMessage()));
      return Exit.REJECTED;
    }
    if (cause instanceof ServiceException.Failed || cause instanceof PeerException) {
      shell.error(String.valueOf(cause.getMessage()));
      return Exit.PEER_FAILED;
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
