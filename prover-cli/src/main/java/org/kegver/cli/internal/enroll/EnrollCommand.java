package org.kegver.cli.internal.enroll;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.kegver.InputException;
import org.kegver.KeyType;
import org.kegver.cli.internal.key.KeyInProgress;
import org.kegver.cli.internal.key.KeyOptions;
import org.kegver.cli.internal.key.KeyPassword;
import org.kegver.cli.internal.remote.CaOptions;
import org.kegver.cli.internal.remote.CertificateStatus;
import org.kegver.cli.internal.remote.Credential;
import org.kegver.cli.internal.remote.Peer;
import org.kegver.cli.internal.remote.RequesterOptions;
import org.kegver.cli.internal.shell.Exit;
import org.kegver.cli.internal.shell.PasswordOptions;
import org.kegver.cli.internal.shell.Shell;
import org.kegver.cli.internal.shell.TextLayout;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.pkix.AltName;
import org.kegver.sibling.pkix.Certificate;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code kegver enroll}. */
@Command(
    name = "enroll",
    description = {
      "Make a key jointly with a CA's service, and get its certificate.",
      "The subject and the names default to all that the code allows. If a run is killed or loses"
          + " its connection, run the same command again."
    },
    footer = {
      "",
      "Examples:",
      "  kegver enroll --ca https://ca.example.org:8443 --ca-file tls.pem \\",
      "      --code-file code.txt --out /etc/kegver/www",
      "  kegver enroll --ca https://ca.example.org --code-env CODE --out app \\",
      "      --key-type ec-p256 --pkcs12 --password-file password.txt"
    })
public final class EnrollCommand implements Callable<Integer> {
  private final Shell shell;

  @Mixin CaOptions ca = new CaOptions();

  @Mixin RequesterOptions credentials = new RequesterOptions();

  @Mixin KeyOptions options = new KeyOptions();

  @Option(
      names = "--out",
      required = true,
      paramLabel = "DIR",
      description = "The folder for key.pem, cert.pem, chain.pem and fullchain.pem.")
  Path out;

  @Option(names = "--pkcs12", description = "Write keystore.p12 too. It needs a password.")
  boolean pkcs12;

  @Option(names = "--force", description = "Enroll even if the folder has a valid certificate.")
  boolean force;

  @Mixin PasswordOptions passwords = new PasswordOptions();

  public EnrollCommand(Shell shell) {
    this.shell = shell;
  }

  @Override
  public Integer call() {
    if (Shell.isStream(out)) {
      throw new InputException("--out must be a folder, which keeps the state between runs");
    }
    Peer peer = ca.peer(shell);
    try (CertificateFolder folder = CertificateFolder.open(shell.resolve(out))) {
      if (isEnrolled(folder, peer)) {
        shell.out().println("This folder has a valid certificate. Only --force replaces it.");
      } else {
        enroll(folder, peer);
      }
      summarise(folder);
      return Exit.OK;
    } catch (IOException e) {
      throw CertificateFolder.failure(out, e);
    }
  }

  private void enroll(CertificateFolder folder, Peer peer) throws IOException {
    KeyPassword password = new KeyPassword(shell, passwords);
    Credential credential = credentials.credential(shell, password::forExistingFile);
    boolean keyStore = pkcs12 || folder.hasKeyStore();
    if (keyStore) {
      KeyStoreFile.requirePassword(password);
    }
    // An unfinished renewal belongs to the old certificate, and its key lay beside the old key.
    if (Enrollment.isRenewal(folder)) {
      folder.abandon();
    }
    Enrollment enrollment =
        new Enrollment(shell, folder, ca.client(shell, peer, credential), password, false);
    enrollment.withNewKey(options, KeyType.RSA_2048);
    enrollment.certify(keyStore);
    folder.publish();
  }

  /** Whether the work is done, as after a run that was killed at its very end. */
  private boolean isEnrolled(CertificateFolder folder, Peer peer) throws IOException {
    if (folder.isUnfinished() && !Enrollment.isRenewal(folder)) {
      return false;
    }
    if (force || !CertificateFolder.hasCertificate(folder.path())) {
      return false;
    }
    CurrentVersion current = CurrentVersion.in(shell, folder.path());
    Certificate certificate = current.certificate();
    if (hasEnded(certificate, peer)) {
      return false;
    }
    current.requireWhole();
    folder.restoreLinks();
    if (!current.savedPeer().equals(peer)
        || (pkcs12 && !folder.hasKeyStore())
        || !options.areMetBy(certificate.key(), certificate.subject(), names(certificate))) {
      throw new InputException(
          out
              + " has a valid certificate that was made with other options or another service;"
              + " give --force to replace it, or choose another folder");
    }
    return true;
  }

  /** Whether the certificate has expired, or the service says that it is revoked. */
  private boolean hasEnded(Certificate certificate, Peer peer) {
    if (!shell.clock().instant().isBefore(certificate.notAfter())) {
      return true;
    }
    CertificateStatus status = ca.status(shell, peer, certificate);
    if (status instanceof CertificateStatus.Revoked revoked) {
      shell.error(
          "note: the certificate in %s %s, so it is replaced".formatted(out, revoked.clause()));
    } else if (status instanceof CertificateStatus.Away) {
      shell.error("note: " + peer.url() + " is away, and cannot say if the certificate is revoked");
    }
    return status instanceof CertificateStatus.Revoked;
  }

  private void summarise(CertificateFolder folder) {
    Certificate certificate = CurrentVersion.in(shell, folder.path()).certificate();
    PrintWriter writer = shell.out();
    String type = KeyOptions.typeOf(certificate.key()).map(KeyType::code).orElse("unknown type");
    writer.println("Key:     " + shown(KeyInProgress.KEY) + " (" + type + "; keep it secret)");
    writer.printf(
        "Cert:    %s (serial %s)%n", shown(CertificateFolder.CERTIFICATE), certificate.serialHex());
    writer.printf(
        "Chain:   %s, and both in %s%n",
        shown(CertificateFolder.CHAIN), shown(CertificateFolder.FULL_CHAIN));
    if (folder.hasKeyStore()) {
      writer.println("PKCS#12: " + shown(CertificateFolder.KEY_STORE));
    }
    TextLayout.names(
        writer, "", certificate.subject().text(), AltName.describe(names(certificate)));
    writer.println("Expires: " + certificate.notAfter());
    writer.println(
        "To keep it fresh, run daily: "
            + command()
            + " renew "
            + Text.shellWord(folder.path().toAbsolutePath().normalize().toString()));
  }

  /** By its whole path, since cron has its own folder and a short PATH. */
  private String command() {
    String started = shell.variable("KEGVER_COMMAND").orElse("kegver");
    return Text.shellWord(
        started.contains("/")
            ? shell.resolve(Path.of(started.replaceFirst("^\\./", ""))).toAbsolutePath().toString()
            : started);
  }

  private Bytes names(Certificate certificate) {
    return Shell.about(out.resolve(CertificateFolder.FULL_CHAIN), certificate.extensions()::names);
  }

  private String shown(String name) {
    return Text.printable(out.resolve(name).toString());
  }
}
