package org.kegver.cli.internal.enroll;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.kegver.InputException;
import org.kegver.KeyType;
import org.kegver.cli.internal.key.KeyOptions;
import org.kegver.cli.internal.remote.CaOptions;
import org.kegver.cli.internal.shell.Exit;
import org.kegver.cli.internal.shell.PasswordOptions;
import org.kegver.cli.internal.shell.ShellCommand;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code kegver renew}. */
@Command(
    name = "renew",
    description = {
      "Renew the certificates in folders of `kegver enroll`, if they are due.",
      "It finds the service as the last run did, and asks whether the certificate is revoked or"
          + " should be renewed early. It prints nothing unless there is work, so run it daily."
    },
    footer = {
      "",
      "Examples:",
      "  kegver renew /etc/kegver/www --reload 'nginx -s reload' --remember-reload",
      "  kegver renew --all /etc/kegver",
      "  kegver renew --watch /run/certificate"
    })
public final class RenewCommand extends ShellCommand {
  @Mixin FolderArguments folders = new FolderArguments();

  @Option(names = "--watch", description = "Keep running, and renew whenever it is due.")
  boolean watch;

  @Option(
      names = "--reload",
      paramLabel = "COMMAND",
      description = "A shell command to run after a renewal, and on later runs until it succeeds.")
  @Nullable String reload;

  @Option(
      names = "--remember-reload",
      description = "Store --reload in the folder, for later runs that give none.")
  boolean rememberReload;

  @Option(names = "--forget-reload", description = "Delete the stored reload command.")
  boolean forgetReload;

  @Option(names = "--force", description = "Renew even if it is not due.")
  boolean force;

  @Option(names = "--keep-key", description = "Have the same key certified again.")
  boolean keepKey;

  @Option(
      names = "--key-type",
      paramLabel = "TYPE",
      completionCandidates = KeyOptions.KeyTypes.class,
      description = "One of ${COMPLETION-CANDIDATES}. Default: as before.")
  @Nullable KeyType keyType;

  @Option(
      names = "--jwt-file",
      paramLabel = "FILE",
      description = "Holds a workload's JWT. Default: the file of the last run, read anew.")
  @Nullable Path jwtFile;

  @Mixin CaOptions ca = new CaOptions();

  @Mixin PasswordOptions passwords = new PasswordOptions();

  @Spec @Nullable CommandSpec parsed;

  @Override
  public Integer call() {
    checkOptions();
    if (watch) {
      new RenewalWatch(shell, folders, this::renewAndSurvive).run();
      return Exit.OK;
    }
    int status = Exit.OK;
    List<RuntimeException> bugs = new ArrayList<>();
    for (Path folder : folders.find(shell)) {
      try {
        status = Math.max(status, new FolderRenewal(shell, this, folder).run());
      } catch (RuntimeException e) {
        bugs.add(e);
      }
    }
    if (!bugs.isEmpty()) {
      throw bugs.get(0);
    }
    return status;
  }

  /** The options that were given. */
  List<OptionSpec> options() {
    return Objects.requireNonNull(parsed).commandLine().getParseResult().matchedOptions();
  }

  private int renewAndSurvive(Path folder) {
    try {
      return new FolderRenewal(shell, this, folder).run();
    } catch (RuntimeException e) {
      shell.error(folder + ": this is a bug in KEGVER; run it without --watch for a report: " + e);
      return Exit.BUG;
    }
  }

  private void checkOptions() {
    if (keepKey && keyType != null) {
      throw new InputException("give only one of --keep-key and --key-type");
    }
    // These two check their own options, which --watch would otherwise fail on for ever.
    folders.margin();
    ca.context(shell, passwords);
    if (watch && (force || rememberReload || forgetReload)) {
      throw new InputException(
          "--force, --remember-reload and --forget-reload act once, so give them without --watch");
    }
    if (rememberReload && (reload == null || forgetReload)) {
      throw new InputException("--remember-reload needs --reload, and no --forget-reload");
    }
    if (reload != null && reload.isBlank()) {
      throw new InputException("--reload is empty");
    }
  }
}
