package org.kegver.cli.internal.enroll;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.kegver.InputException;
import org.kegver.KeyType;
import org.kegver.cli.internal.key.KeyOptions;
import org.kegver.cli.internal.key.KeyPassword;
import org.kegver.cli.internal.remote.CaOptions;
import org.kegver.cli.internal.remote.CertificateStatus;
import org.kegver.cli.internal.remote.Credential;
import org.kegver.cli.internal.remote.Peer;
import org.kegver.cli.internal.shell.Exit;
import org.kegver.cli.internal.shell.OptionValues;
import org.kegver.cli.internal.shell.PasswordOptions;
import org.kegver.cli.internal.shell.Shell;
import org.kegver.protocols.sibling.failure.PeerException;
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
    try {
      new FolderLinks(shell.resolve(path)).requireEnrolled();
      try (CertificateFolder folder = CertificateFolder.open(shell.resolve(path))) {
        return run(folder);
      }
    } catch (IOException e) {
      throw CertificateFolder.failure(path, e);
    }
  }

  private int run(CertificateFolder folder) throws IOException {
    folder.restoreLinks();
    Optional<ReloadHook> hook =
        Optional.ofNullable(reload).map(command -> new ReloadHook(shell, folder, command));
    // An owed reload must not wait for a renewal that may fail, nor stand in its way.
    boolean reloaded = hook.isEmpty() || hook.orElseThrow().runIfOwed();
    CurrentVersion current = CurrentVersion.in(shell, folder.path());
    Certificate certificate = current.certificate();
    Peer peer = current.peer(ca);
    KeyPassword password = new KeyPassword(shell, passwords);
    boolean due = force || folder.isUnfinished() || isDue(certificate);
    // What is wrong on this host is told before anything is sent.
    Optional<Credential.ClientCertificate> own =
        due ? Optional.of(current.credential(password::forExistingFile)) : Optional.empty();

    CertificateStatus status = ask(folder, peer, certificate, due);
    if (status instanceof CertificateStatus.Revoked revoked) {
      shell.error(
          "the certificate in %s %s; get a new code, and run `kegver enroll` on this folder"
              .formatted(path, revoked.clause()));
      return reloaded ? Exit.REJECTED : Exit.BAD_INPUT;
    }
    Optional<String> wish =
        status instanceof CertificateStatus.Good good ? good.renew() : Optional.empty();
    if (!due && wish.isEmpty()) {
      current.requireWhole();
      return reloaded ? Exit.OK : Exit.BAD_INPUT;
    }

    wish.ifPresent(
        why -> shell.out().println("The service asks for a renewal: " + Text.printable(why)));
    boolean newKey = status instanceof CertificateStatus.Good good && good.newKey();
    Certificate renewed =
        renew(
            folder,
            peer,
            own.orElseGet(() -> current.credential(password::forExistingFile)),
            password,
            newKey);
    if (hook.isPresent()) {
      hook.orElseThrow().owe();
    }
    folder.publish();
    shell
        .out()
        .printf(
            "Renewed %s: serial %s, expires %s%n",
            Text.printable(path.toString()), renewed.serialHex(), renewed.notAfter());
    return hook.isEmpty() || hook.orElseThrow().runIfOwed() ? Exit.OK : Exit.BAD_INPUT;
  }

  /** Asks about the certificate, and stores a new address or pin unless the server belies it. */
  private CertificateStatus ask(
      CertificateFolder folder, Peer peer, Certificate certificate, boolean due)
      throws IOException {
    CertificateStatus status;
    try {
      status = ca.status(shell, peer, certificate);
    } catch (PeerException e) {
      if (due) {
        // A fault of this one route must not let the certificate run out. Any other comes again.
        return new CertificateStatus.Unknown();
      }
      throw e.advise(
          ca.isGiven()
              ? "the folder keeps the address and the pin that it had"
              : "if the service has moved or has a new TLS certificate, run this once with --ca,"
                  + " --ca-file or --ca-fingerprint");
    }
    boolean away = status instanceof CertificateStatus.Away;
    // A renewal that is due stores them itself, once it has reached the service.
    if (!(away && due) && SavedPeer.store(shell, folder, peer) && away) {
      shell.error("note: the new address or pin is stored untried, as " + peer.url() + " is away");
    }
    return status;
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

  private boolean isDue(Certificate certificate) {
    Duration margin =
        daysLeft == null
            ? Duration.between(certificate.notBefore(), certificate.notAfter()).dividedBy(3)
            : Duration.ofDays(daysLeft);
    return !shell.clock().instant().isBefore(certificate.notAfter().minus(margin));
  }

  private Certificate renew(
      CertificateFolder folder,
      Peer peer,
      Credential.ClientCertificate own,
      KeyPassword password,
      boolean newKey)
      throws IOException {
    if (folder.hasKeyStore()) {
      KeyStoreFile.requirePassword(password);
    }
    if (keepKey && newKey) {
      shell.error("note: the service wants a new key, so --keep-key is passed over this time");
    }
    Enrollment enrollment =
        new Enrollment(shell, folder, ca.client(shell, peer, own), password, true);
    if (keepKey && !newKey) {
      enrollment.withSameKey(own.key());
    } else {
      enrollment.withNewKey(
          KeyOptions.ofType(keyType),
          KeyOptions.typeOf(own.key().certificate().key()).orElse(KeyType.RSA_2048));
    }
    return enrollment.certify(folder.hasKeyStore());
  }
}
