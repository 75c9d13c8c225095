package org.kegver.cli.internal.remote;

import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.kegver.InputException;
import org.kegver.cli.internal.shell.Shell;
import org.kegver.client.sibling.Credential;
import org.kegver.client.sibling.JwtFile;
import org.kegver.sibling.base.Text;

/** Reads a code or a token from a file, a variable or a prompt, and never from an argument. */
public final class BearerSecrets {
  private static final Pattern JWT = Pattern.compile("\\beyJ[\\w-]{10,}\\.eyJ[\\w-]{10,}\\.");

  private BearerSecrets() {}

  /** This must run before the arguments are parsed, since a parser's error would quote them. */
  public static void refuseInArguments(List<String> arguments) {
    for (String argument : arguments) {
      if (argument.contains("kgv_code_")
          || argument.contains("kgv_token_")
          || JWT.matcher(argument).find()) {
        throw new InputException(
            "other users can see arguments, so a code or a token is never one;"
                + " give the name of a file or a variable that holds it");
      }
    }
  }

  public static Credential.Bearer jwt(Shell shell, Path file) {
    return shell.read(file, content -> JwtFile.parse(content, shell.resolve(file)));
  }

  /** The kind is "code" or "token", as in the options' names. */
  static Credential read(Shell shell, String kind, @Nullable Path file, @Nullable String variable) {
    String options = "--%s-file or --%s-env".formatted(kind, kind);
    if (file != null && variable != null) {
      throw new InputException("give either " + options + ", not both");
    }
    if (file != null) {
      return shell.read(file, content -> Credential.Bearer.parse(kind, Text.decode(content)));
    }
    if (variable != null) {
      return Credential.Bearer.parse(kind, shell.secret("--" + kind + "-env", variable));
    }
    String noTerminal = "a " + kind + " is needed, and there is no terminal to ask on; use ";
    char[] typed =
        Shell.console()
            .orElseThrow(() -> new InputException(noTerminal + options))
            .readPassword("The %s: ", kind);
    return Credential.Bearer.parse(kind, typed == null ? "" : new String(typed));
  }
}
