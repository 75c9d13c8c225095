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
      description = "Encrypt, or unlock, with the first line of this file.")
  @Nullable Path file;

  @Option(
      names = "--password-env",
      paramLabel = "NAME",
      description = "Encrypt, or unlock, with the value of this environment variable.")
  @Nullable String variable;

  /** Read only once, since it may come from a terminal or standard input. */
  private char @Nullable [] password;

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
    if (password == null) {
      Optional<char[]> given = given(shell);
      password = prompt ? askTwice() : given.orElse(null);
    }
    return Optional.ofNullable(password).map(char[]::clone);
  }

  /** The password of an encrypted file. If no source is named, the user is asked. */
  public char[] forExistingFile(Shell shell) {
    if (password == null) {
      password = given(shell).orElseGet(() -> ask("Password: "));
    }
    return password.clone();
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

  private static char[] askTwice() {
    char[] typed = ask("New password: ");
    if (!Arrays.equals(typed, ask("Again: "))) {
      throw new InputException("the two passwords differ");
    }
    return typed;
  }

  private static char[] ask(String question) {
    String noTerminal =
        "a password is needed, and there is no terminal to ask on, or input or output is"
            + " redirected; use --password-file or --password-env";
    Console console = Shell.console().orElseThrow(() -> new InputException(noTerminal));
    char[] typed = console.readPassword("%s", question);
    if (typed == null) {
      throw new InputException("no password was typed");
    }
    return checked(new String(typed));
  }

  private static char[] checked(String password) {
    return FormatException.asInput(() -> PasswordText.checked(password));
  }

  /** For a command that only opens a stored share or key, and so offers no new password. */
  public static final class Stored {
    public final PasswordOptions source = new PasswordOptions();

    @Option(
        names = "--password-file",
        paramLabel = "FILE",
        description = "The password is this file's first line. Default: ask, if one is needed.")
    void file(Path file) {
      source.file = file;
    }

    @Option(
        names = "--password-env",
        paramLabel = "NAME",
        description = "The password is the value of this environment variable.")
    void variable(String name) {
      source.variable = name;
    }
  }
}
