package org.kegver.cli.internal.enroll;

import java.nio.file.Path;
import org.kegver.InputException;
import org.kegver.KeyType;
import org.kegver.cli.internal.key.KeyOptions;
import org.kegver.cli.internal.remote.CaOptions;
import org.kegver.cli.internal.remote.RequesterOptions;
import org.kegver.cli.internal.shell.Exit;
import org.kegver.cli.internal.shell.PasswordOptions;
import org.kegver.cli.internal.shell.Shell;
import org.kegver.cli.internal.shell.ShellCommand;
import org.kegver.cli.internal.shell.TextLayout;
import org.kegver.client.sibling.CertificateFolder;
import org.kegver.client.sibling.ClientContext;
import org.kegver.client.sibling.KeyChoices;
import org.kegver.client.sibling.ServiceAddress;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.sibling.pkix.Names;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code kegver enroll}. */
@Command(
    name = "enroll",
    description = {
      "Make a key jointly with a CA's service, and get its certificate.",
      "The subject and the names default to all that the code allows, but a code for several"
          + " hosts needs --san. If a run is killed or loses its connection, run the same command again."
    },
    footer = {
      "",
      "Examples:",
      "  kegver enroll --ca https://ca.example.org:8443 --ca-file tls.pem \\",
      "      --code-file code.txt --out /etc/kegver/www",
      "  kegver enroll --ca https://ca.example.org --code-env CODE --out app \\",
      "      --key-type ec-p256 --pkcs12 --password-file password.txt"
    })
public final class EnrollCommand extends ShellCommand {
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

  @Override
  public Integer call() {
    if (Shell.isStream(out)) {
      throw new InputException("--out must be a folder, which keeps the state between runs");
    }
    ServiceAddress service = ca.address(shell);
    ClientContext context = ca.context(shell, passwords);
    CertificateFolder folder = new CertificateFolder(context, shell.resolve(out));
    if (!folder.enroll(
        service, () -> credentials.credential(shell, context), options.choices(), pkcs12, force)) {
      // With --san, the names have been compared already. Nobody is prompted for a code.
      if (credentials.isGiven() && options.choices().names().isEmpty()) {
        folder.requireNamesOf(service, () -> credentials.credential(shell, context));
      }
      shell.out().println("This folder has a valid certificate. Only --force replaces it.");
    }
    summarise(folder);
    return Exit.OK;
  }

  private void summarise(CertificateFolder folder) {
    Certificate certificate = folder.certificate();
    String type = KeyChoices.typeOf(certificate.key()).map(KeyType::code).orElse("unknown type");
    shell.print("Key:     " + out.resolve("key.pem") + " (" + type + "; keep it secret)");
    shell.print(
        "Cert:    " + out.resolve("cert.pem") + " (serial " + certificate.serialHex() + ")");
    shell.print(
        "Chain:   " + out.resolve("chain.pem") + ", and both in " + out.resolve("fullchain.pem"));
    if (folder.hasKeyStore()) {
      shell.print("PKCS#12: " + out.resolve("keystore.p12"));
    }
    Names names = Shell.about(out.resolve("fullchain.pem"), () -> Names.of(certificate));
    TextLayout.names(shell.out(), "", names.subject().text(), names.texts());
    shell.print("Expires: " + certificate.notAfter());
    String whole = shell.resolve(out).toAbsolutePath().normalize().toString();
    shell.print(
        "Unless a timer renews it, run daily: " + command() + " renew " + Text.shellWord(whole));
  }

  /** Names this command by its whole path, since cron has its own folder and a short PATH. */
  private String command() {
    String started = shell.variable("KEGVER_COMMAND").orElse("kegver");
    return Text.shellWord(
        started.contains("/")
            ? shell.resolve(Path.of(started.replaceFirst("^\\./", ""))).toAbsolutePath().toString()
            : started);
  }
}
