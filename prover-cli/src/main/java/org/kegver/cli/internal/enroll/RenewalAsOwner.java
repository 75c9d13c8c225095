package org.kegver.cli.internal.enroll;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.kegver.InputException;
import org.kegver.cli.internal.shell.Exit;
import org.kegver.cli.internal.shell.Shell;
import org.kegver.cli.internal.shell.UserCommand;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.io.FileErrors;
import picocli.CommandLine.Model.OptionSpec;

/**
 * Root's renewal of another user's folder, in a process of that user's. The user can control that
 * process, so it gets neither root's terminal nor an option or variable that may hold a secret.
 */
record RenewalAsOwner(Shell shell, String owner, List<OptionSpec> options) {
  private static final Set<String> OPTIONS =
      Set.of("--force", "--keep-key", "--key-type", "--days-left", "--max-wait");
  private static final List<String> VARIABLES =
      List.of(
          "JAVA_HOME",
          "LANG",
          "LC_ALL",
          "SSL_CERT_FILE",
          "https_proxy",
          "HTTPS_PROXY",
          "no_proxy",
          "NO_PROXY");

  /** Prints what the process printed, and returns its exit status. */
  int run(Path folder) {
    UserCommand.Ended ended;
    try {
      ended = UserCommand.run(process(folder));
    } catch (IOException e) {
      throw new InputException("it cannot be renewed as " + owner + ": " + FileErrors.cause(e));
    }
    int status = ended.status().orElse(Exit.BAD_INPUT);
    if (status == Exit.OK) {
      ended.output().lines().forEach(line -> shell.print(Text.printable(line)));
      return status;
    }
    shell.error(folder + ": the renewal as " + owner + " " + ended.clause());
    new UserCommand.Failure(ended.clause(), ended.output()).showOutput(shell);
    return status <= Exit.PEER_FAILED ? status : Exit.BAD_INPUT;
  }

  private ProcessBuilder process(Path folder) {
    Path launcher =
        shell.resolve(Path.of(shell.variable("KEGVER_COMMAND").orElse("/usr/bin/kegver")));
    List<String> line = new ArrayList<>(List.of("setsid", "-w", "runuser", "-u", owner, "--"));
    line.addAll(List.of(launcher.toAbsolutePath().toString(), "renew"));
    line.addAll(flags());
    line.add(folder.toAbsolutePath().toString());
    ProcessBuilder builder = new ProcessBuilder(line).directory(new File("/"));
    Map<String, String> theirs = builder.environment();
    theirs.clear();
    for (String name : VARIABLES) {
      // A proxy's URL has an at sign if it holds a password.
      shell
          .variable(name)
          .filter(value -> !value.contains("@"))
          .ifPresent(value -> theirs.put(name, value));
    }
    // The PATH of cron lacks runuser.
    theirs.put("PATH", shell.variable("PATH").orElse("/usr/bin:/bin") + ":/usr/sbin:/sbin");
    return builder;
  }

  private List<String> flags() {
    List<String> flags = new ArrayList<>();
    for (OptionSpec option : options) {
      String name = option.longestName();
      if (OPTIONS.contains(name)) {
        flags.add(
            option.arity().max() == 0 ? name : name + "=" + option.originalStringValues().get(0));
      } else if (!name.equals("--all") && !name.equals("--watch")) {
        throw new InputException(
            "it is renewed as %s, who is not given root's %s; run this as that user"
                .formatted(owner, name));
      }
    }
    return flags;
  }
}
