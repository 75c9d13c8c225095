package org.kegver.cli.internal.enroll;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.kegver.InputException;
import org.kegver.KeyType;
import org.kegver.cli.internal.key.KeyInProgress;
import org.kegver.cli.internal.key.KeyOptions;
import org.kegver.cli.internal.key.KeyPassword;
import org.kegver.cli.internal.remote.CaOptions;
import org.kegver.cli.internal.remote.ClientKeys;
import org.kegver.cli.internal.remote.Credential;
import org.kegver.cli.internal.remote.Peer;
import org.kegver.cli.internal.shell.Exit;
import org.kegver.cli.internal.shell.PasswordOptions;
import org.kegver.cli.internal.shell.Shell;
import org.kegver.cli.internal.shell.Values;
import org.kegver.internal.Text;
import org.kegver.internal.pkix.Certificate;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code kegver renew}. */
@Command(
    name = "renew",
    description = {
      "Renew the certificate in a folder of `kegver enroll`, if it is due.",
      "It proves itself with that certificate, and finds the service as the last run did. It"
          + " prints nothing unless there is work, so run it daily."
    },
    footer = {"", "Example:", "  kegver renew /etc/kegver/www --reload 'nginx -s reload'"})
public final class RenewCommand implements Callable<Integer> {
  private final Shell shell;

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

  @Mixin CaOptions ca = new CaOptions();

  @Mixin PasswordOptions passwords = new PasswordOptions();

  public RenewCommand(Shell shell) {
    this.shell = shell;
  }

  @Override
  public Integer call() {
    checkOptions();
    try (CertificateFolder folder = CertificateFolder.open(shell.resolve(path))) {
      Optional<ReloadHook> hook =
          Optional.ofNullable(reload).map(command -> new ReloadHook(shell, folder, command));
      // An owed reload must not wait for a renewal that may fail, nor stand in its way.
      boolean reloaded = hook.isEmpty() || hook.orElseThrow().runIfOwed();
      if (force || folder.isUnfinished() || isDue(folder.certificate(shell))) {
        Certificate certificate = renew(folder);
        if (hook.isPresent()) {
          hook.orElseThrow().owe();
        }
        folder.publish();
        shell
            .out()
            .printf(
                "Renewed %s: serial %s, expires %s%n",
                Text.printable(path.toString()), certificate.serialHex(), certificate.notAfter());
        reloaded = hook.isEmpty() || hook.orElseThrow().runIfOwed();
      }
      return reloaded ? Exit.OK : Exit.BAD_INPUT;
    } catch (IOException e) {
      throw Shell.failure(path, "cannot be used", e);
    }
  }

  private void checkOptions() {
    if (keepKey && keyType != null) {
      throw new InputException("give only one of --keep-key and --key-type");
    }
    if (daysLeft != null) {
      Values.requireAtLeast("--days-left", daysLeft, 1);
    }
    if (reload != null && reload.isBlank()) {
      throw new InputException("--reload is empty");
    }
    if (!CertificateFolder.hasCertificate(shell.resolve(path))) {
      throw new InputException(
          path + " holds no certificate from `kegver enroll`, or this user may not read it");
    }
  }

  private boolean isDue(Certificate certificate) {
    Duration margin =
        daysLeft == null
            ? Duration.between(certificate.notBefore(), certificate.notAfter()).dividedBy(3)
            : Duration.ofDays(daysLeft);
    return !shell.clock().instant().isBefore(certificate.notAfter().minus(margin));
  }

  private Certificate renew(CertificateFolder folder) throws IOException {
    Peer peer = ca.peer(shell, SavedPeer.read(shell, folder.current()));
    KeyPassword password = new KeyPassword(shell, passwords);
    Credential.ClientCertificate own =
        ClientKeys.credential(
            shell,
            folder.current().resolve(CertificateFolder.FULL_CHAIN),
            folder.current().resolve(KeyInProgress.KEY),
            password::forExistingFile);
    if (folder.hasKeyStore()) {
      Enrollment.requireKeyStorePassword(password);
    }
    Enrollment enrollment = new Enrollment(shell, folder, ca.client(shell, peer, own), password);
    if (keepKey) {
      enrollment.withSameKey(own.key());
    } else {
      enrollment.withNewKey(
          KeyOptions.ofType(keyType),
          KeyOptions.typeOf(own.key().certificate().key()).orElse(KeyType.RSA_2048));
    }
    return enrollment.certify(folder.hasKeyStore());
  }
}
