package org.kegver.cli.internal.shell;

import java.io.Console;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.kegver.InputException;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.format.PasswordText;
import picocli.CommandLine.Option;

/** Where a password comes from: a prompt, a file or a variable, and never an argument. */
public final class PasswordOptions {
  @Option(names = "--password-prompt", description = "Encrypt under a password that you type.")
  boolean prompt;

  @Option(
      names = "--password-file",
      paramLabel = "FILE",
      description = "Encrypt under the first line of this file.")
  @Nullable Path file;

  @Option(
      names = "--password-env",
      paramLabel = "NAME",
      description = "Encrypt under the value of this environment variable.")
  @Nullable String variable;

  /** For a command that only opens a file, and so describes these two options itself. */
  public static PasswordOptions from(@Nullable Path file, @Nullable String variable) {
    PasswordOptions options = new PasswordOptions();
    options.file = file;
    options.variable = variable;
    return options;
  }

  /** This must run before the arguments are parsed, since a parser's error would quote them. */
  public static void refuseInArguments(List<String> arguments) {
    String previous = "";
    for (String argument : arguments.stream().takeWhile(word -> !word.equals("--")).toList()) {
      boolean foreign =
          argument.matches("(?is)-[\\w-]*(pass|pwd)[\\w-]*(=.*)?")
              && !argument.matches("(?s)--password-(prompt|(file|env)(=.*)?)");
      if (foreign || (previous.equals("--password-prompt") && !argument.startsWith("-"))) {
        throw new InputException(
            "other users can see arguments, so a password is never one;"
                + " use --password-prompt, --password-file or --password-env");
      }
      previous = argument;
    }
  }

  public boolean isGiven() {
    return prompt || file != null || variable != null;
  }

  /** The password for a new file, if the user asked for one. */
  public Optional<char[]> forNewFile(Shell shell) {
    Optional<char[]> given = given(shell);
    if (!prompt) {
      return given;
    }
    char[] typed = ask("New password: ");
    if (!Arrays.equals(typed, ask("Again: "))) {
      throw new InputException("the two passwords differ");
    }
    return Optional.of(typed);
  }

  /** The password of an encrypted file. If no source is named, the user is asked. */
  public char[] forExistingFile(Shell shell) {
    return given(shell).orElseGet(() -> ask("Password: "));
  }

  private Optional<char[]> given(Shell shell) {
    if (Stream.of(prompt ? "" : null, file, variable).filter(Objects::nonNull).count() > 1) {
      throw new InputException(
          "give only one of --password-prompt, --password-file and --password-env");
    }
    if (file != null) {
      return Optional.of(shell.read(file, PasswordText::firstLine));
    }
    return Optional.ofNullable(variable).map(name -> checked(shell.secret("--password-env", name)));
  }

  private static char[] ask(String question) {
    Optional<Console> console = Shell.console();
    if (console.isEmpty()) {
      throw new InputException(
          "a password is needed, and there is no terminal to ask on, or input or output is"
              + " redirected; use --password-file or --password-env");
    }
    char[] typed = console.orElseThrow().readPassword("%s", question);
    if (typed == null) {
      throw new InputException("no password was typed");
    }
    return checked(new String(typed));
  }

  private static char[] checked(String password) {
    return FormatException.asInput(() -> PasswordText.checked(password));
  }
}
