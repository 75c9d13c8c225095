package org.kegver.cli.internal.enroll;

import java.math.BigInteger;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.kegver.InputException;
import org.kegver.cli.internal.remote.AccountOptions;
import org.kegver.cli.internal.shell.PasswordOptions;
import org.kegver.cli.internal.shell.ShellCommand;
import org.kegver.client.sibling.CertificateFolder;
import org.kegver.client.sibling.ClientContext;
import org.kegver.client.sibling.Credential;
import org.kegver.client.sibling.ServiceClient;
import org.kegver.client.sibling.ServiceClient.RevocationOrder;
import org.kegver.sibling.pkix.Certificate;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code kegver revoke}. */
@Command(
    name = "revoke",
    description = {
      "Revoke certificates: your own, or any as an administrator.",
      "A holder gives its folder, or its certificate and key, and revokes that certificate with its"
          + " earlier and later renewals. An administrator gives a token, and --serial or"
          + " --requester. It exits with 3 while a revocation has not taken effect."
    },
    footer = {
      "",
      "Examples:",
      "  kegver revoke /etc/kegver/www --reason cessationOfOperation",
      "  kegver revoke --ca https://ca.example.org:8443 --ca-file tls.pem \\",
      "      --token-file admin-token.txt --serial 63FD6440 --reason keyCompromise"
    })
public final class RevokeCommand extends ShellCommand {
  @Parameters(arity = "0..1", paramLabel = "DIR", description = "The --out of `kegver enroll`.")
  @Nullable Path folder;

  @Option(
      names = "--reason",
      required = true,
      paramLabel = "NAME",
      description =
          "One of unspecified, keyCompromise, affiliationChanged, superseded and"
              + " cessationOfOperation, or for an administrator privilegeWithdrawn.")
  String reason;

  @Option(names = "--serial", paramLabel = "HEX", description = "The one certificate to revoke.")
  @Nullable String serial;

  @Option(
      names = "--requester",
      paramLabel = "ID",
      description = "Revoke all that this requester holds, and disable it.")
  @Nullable String requester;

  @Option(
      names = "--only-this-key",
      description = "With keyCompromise, spare the other keys of its line of renewals.")
  boolean onlyThisKey;

  @Option(names = "--dry-run", description = "List what would be revoked, and change nothing.")
  boolean dryRun;

  @Option(names = "--json", description = "Print one JSON object.")
  boolean json;

  @Mixin AccountOptions account = new AccountOptions();

  @Option(
      names = "--client-cert",
      paramLabel = "FILE",
      description = "Your certificate and its chain, in place of a folder.")
  @Nullable Path certificateFile;

  @Option(names = "--client-key", paramLabel = "FILE", description = "That certificate's key.")
  @Nullable Path keyFile;

  @Mixin PasswordOptions.Stored password = new PasswordOptions.Stored();

  @Override
  public Integer call() {
    checkOptions();
    RevocationOrder order =
        new RevocationOrder(
            reason.strip(),
            Optional.ofNullable(serial).map(RevokeCommand::serialNumber),
            Optional.ofNullable(requester).map(String::strip),
            onlyThisKey,
            dryRun);
    ClientContext context = account.ca.context(shell, password.source);
    CertificateFolder own =
        folder == null ? null : new CertificateFolder(context, shell.resolve(folder));
    ServiceClient.RevocationResult result = client(context, own).revoke(order);
    if (own != null && !dryRun) {
      own.recordRevocation(result);
    }
    return new RevocationView(result).report(shell, json, dryRun);
  }

  private ServiceClient client(ClientContext context, @Nullable CertificateFolder own) {
    if (own != null) {
      return new ServiceClient(context, account.ca.address(shell, own), own.credential());
    }
    return certificateFile != null && keyFile != null
        ? new ServiceClient(
            context, account.ca.address(shell), Credential.read(context, certificateFile, keyFile))
        : account.client(shell);
  }

  private void checkOptions() {
    if ((certificateFile == null) != (keyFile == null)) {
      throw new InputException("--client-cert and --client-key go together");
    }
    boolean holder = folder != null || certificateFile != null;
    if ((folder != null && certificateFile != null) || (holder && account.hasToken())) {
      throw new InputException("give only one of a folder, a client certificate and a token");
    }
    if (holder && requester != null) {
      throw new InputException("--requester is for an administrator, with a token");
    }
    if (!holder && (serial == null) == (requester == null)) {
      throw new InputException(
          "give your own certificate's folder, or as an administrator one of --serial and"
              + " --requester");
    }
    if (requester != null && requester.isBlank()) {
      throw new InputException("--requester is empty");
    }
  }

  private static BigInteger serialNumber(String text) {
    return Certificate.parseSerial(text)
        .orElseThrow(
            () ->
                new InputException(
                    "--serial takes hexadecimal digits, as `openssl x509 -noout -serial` prints them"));
  }
}
