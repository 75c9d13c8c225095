package org.kegver.cli.internal.enroll;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.kegver.InputException;
import org.kegver.KeyType;
import org.kegver.cli.internal.key.KeyOptions;
import org.kegver.cli.internal.remote.BearerSecrets;
import org.kegver.cli.internal.remote.CaOptions;
import org.kegver.cli.internal.shell.Exit;
import org.kegver.cli.internal.shell.OptionValues;
import org.kegver.cli.internal.shell.PasswordOptions;
import org.kegver.cli.internal.shell.Shell;
import org.kegver.cli.internal.shell.ShellCommand;
import org.kegver.cli.internal.shell.UserCommand;
import org.kegver.client.sibling.CertificateFolder;
import org.kegver.client.sibling.ServiceException;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.pkix.Certificate;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code kegver renew}. */
@Command(
    name = "renew",
    description = {
      "Renew the certificate in a folder of `kegver enroll`, if it is due.",
      "It finds the service as the last run did, and asks whether the certificate is revoked or"
          + " should be renewed early. It prints nothing unless there is work, so run it daily."
    },
    footer = {"", "Example:", "  kegver renew /etc/kegver/www --reload 'nginx -s reload'"})
public final class RenewCommand extends ShellCommand implements CertificateFolder.RenewalListener {
  private boolean reloadFailed;

  @picocli.CommandLine.Parameters(paramLabel = "DIR", description = "The --out of `kegver enroll`.")
  Path path;

  @Option(
      names = "--reload",
      paramLabel = "COMMAND",
      description = "A shell command to run after a renewal, and on later runs until it succeeds.")
  @Nullable String reload;

  @Option(
      names = "--days-left",
      paramLabel = "N",
      description = "Renew when fewer days are left. Default: a third of the lifetime.")
  @Nullable Integer daysLeft;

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

  @Override
  public Integer call() {
    checkOptions();
    CertificateFolder folder =
        new CertificateFolder(ca.context(shell, passwords), shell.resolve(path));
    String command = reload;
    CertificateFolder.RenewalOptions options =
        new CertificateFolder.RenewalOptions(
            daysLeft == null ? null : Duration.ofDays(daysLeft),
            force,
            keepKey,
            keyType,
            command == null ? null : () -> reload(command),
            Optional.ofNullable(jwtFile).map(file -> BearerSecrets.jwt(shell, file)));
    try {
      folder.renew(() -> ca.address(shell, folder), options, this);
    } catch (ServiceException.Refused e) {
      shell.error(e.getMessage());
      return reloadFailed ? Exit.BAD_INPUT : Exit.REJECTED;
    }
    return reloadFailed ? Exit.BAD_INPUT : Exit.OK;
  }

  @Override
  public void requested(String why) {
    shell.out().println("The service asks for a renewal: " + Text.printable(why));
  }

  @Override
  public void renewed(Certificate certificate) {
    shell.print(
        "Renewed %s: serial %s, expires %s"
            .formatted(path, certificate.serialHex(), certificate.notAfter()));
  }

  private boolean reload(String command) {
    Map<String, String> variables =
        Map.of("KEGVER_DIR", shell.resolve(path).toAbsolutePath().toString());
    Optional<UserCommand.Failure> failure;
    try {
      failure = UserCommand.run(command, shell.resolve(Path.of("")), variables);
    } catch (IOException e) {
      throw Shell.failure(path, "cannot run --reload", e);
    }
    reloadFailed = failure.isPresent();
    if (reloadFailed) {
      shell.error(
          "the new certificate is in place, but --reload %s; the next run tries it again"
              .formatted(failure.orElseThrow().what()));
      failure.orElseThrow().showOutput(shell);
    }
    return !reloadFailed;
  }

  private void checkOptions() {
    if (keepKey && keyType != null) {
      throw new InputException("give only one of --keep-key and --key-type");
    }
    if (daysLeft != null) {
      OptionValues.requireAtLeast("--days-left", daysLeft, 1);
    }
    if (reload != null && reload.isBlank()) {
      throw new InputException("--reload is empty");
    }
  }
}
