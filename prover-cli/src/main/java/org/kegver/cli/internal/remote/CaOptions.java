package org.kegver.cli.internal.remote;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.kegver.InputException;
import org.kegver.cli.internal.shell.OptionValues;
import org.kegver.cli.internal.shell.Shell;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.pkix.Certificate;
import picocli.CommandLine.Option;

/** The options that say which service to call, and how to know it. */
public final class CaOptions {
  @Option(names = "--ca", paramLabel = "URL", description = "The service, as https://HOST:PORT.")
  @Nullable String url;

  @Option(
      names = "--ca-file",
      paramLabel = "FILE",
      description = "Trust only this TLS certificate or CA. Default: Java's trust store.")
  @Nullable Path file;

  @Option(
      names = "--ca-fingerprint",
      paramLabel = "SHA256",
      description = "Trust only the TLS certificate with this fingerprint.")
  @Nullable String fingerprint;

  @Option(
      names = "--max-wait",
      paramLabel = "SECONDS",
      description = "How long to pause in all between tries. Default: 300.")
  int maxWait = 300;

  /** Whether any option names or pins a service. */
  public boolean isGiven() {
    return url != null || file != null || fingerprint != null;
  }

  /** Whether the options both name and pin a service, and so need nothing remembered. */
  public boolean isComplete() {
    return url != null && (file != null || fingerprint != null);
  }

  public Peer peer(Shell shell) {
    if (url == null) {
      throw new InputException("--ca URL is missing");
    }
    return peer(shell, new Peer(url, "", ""));
  }

  /** A remembered service, with whatever the options change. A new address keeps the old pin. */
  public Peer peer(Shell shell, Peer remembered) {
    String address = Objects.requireNonNullElse(url, remembered.url());
    // Without a scheme, the name of a file would pass for that of a host.
    if (url != null && url.matches("(?i)[^:]*\\.(pem|crt|cer|der)")) {
      throw new InputException("--ca takes the service's URL; a certificate goes in --ca-file");
    }
    if (file != null && fingerprint != null) {
      throw new InputException("give only one of --ca-file and --ca-fingerprint");
    }
    if (file != null) {
      return new Peer(address, shell.read(file, CaOptions::certificates), "");
    }
    return fingerprint != null
        ? new Peer(address, "", OptionValues.fingerprint("--ca-fingerprint", fingerprint))
        : new Peer(address, remembered.trusted(), remembered.fingerprint());
  }

  public Client client(Shell shell, Credential credential) {
    return client(shell, peer(shell), credential);
  }

  public Client client(Shell shell, Peer peer, Credential credential) {
    OptionValues.requireAtLeast("--max-wait", maxWait, 0);
    return new Client(shell, peer, credential, Duration.ofSeconds(maxWait), Client.TIMEOUT);
  }

  /** Asks the service about a certificate, as {@link CertificateStatus#ask} does. */
  public CertificateStatus status(Shell shell, Peer peer, Certificate certificate) {
    return CertificateStatus.ask(client(shell, peer, new Credential.None()), certificate);
  }

  /** Only the certificates are kept, since the file may hold a key too. */
  private static String certificates(byte[] content) throws FormatException {
    return ServerTrust.certificates(content).stream()
        .map(certificate -> FileKind.CERTIFICATE.pem(certificate.encoded()))
        .collect(Collectors.joining());
  }
}
