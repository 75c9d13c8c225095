package org.kegver.cli.internal.remote;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.kegver.InputException;
import org.kegver.cli.internal.shell.OptionValues;
import org.kegver.cli.internal.shell.PasswordOptions;
import org.kegver.cli.internal.shell.Shell;
import org.kegver.client.sibling.CertificateFolder;
import org.kegver.client.sibling.ClientContext;
import org.kegver.client.sibling.ServiceAddress;
import picocli.CommandLine.Option;

/** The options that say which service to call, and how to authenticate it. */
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
      description = "Trust only the TLS certificate or CA with this fingerprint.")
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

  public ServiceAddress address(Shell shell) {
    if (url == null) {
      throw new InputException("--ca URL is missing");
    }
    return changed(shell, new ServiceAddress(url, "", ""));
  }

  /** The folder's stored service with the options applied. A URL with a pin skips the folder. */
  public ServiceAddress address(Shell shell, CertificateFolder folder) {
    boolean complete = url != null && (file != null || fingerprint != null);
    return folder.withLearnt(complete ? address(shell) : changed(shell, folder.address()));
  }

  public ClientContext context(Shell shell, PasswordOptions passwords) {
    OptionValues.requireAtLeast("--max-wait", maxWait, 0);
    // Java drops a proxy's Basic credentials from a CONNECT unless this property is cleared before
    // its first HTTP call.
    System.setProperty("jdk.http.auth.tunneling.disabledSchemes", "");
    return new ShellContext(shell, passwords, Duration.ofSeconds(maxWait), shell.progress());
  }

  /** Applies the options to a remembered service. A new address keeps the old pin. */
  private ServiceAddress changed(Shell shell, ServiceAddress remembered) {
    String address = Objects.requireNonNullElse(url, remembered.url());
    // Without a scheme, the name of a file would pass for that of a host.
    if (url != null && url.matches("(?i)[^:]*\\.(pem|crt|cer|der)")) {
      throw new InputException("--ca takes the service's URL; a certificate goes in --ca-file");
    }
    if (file != null && fingerprint != null) {
      throw new InputException("give only one of --ca-file and --ca-fingerprint");
    }
    if (file != null) {
      return new ServiceAddress(address, shell.read(file, ServiceAddress::trustedIn), "");
    }
    return fingerprint != null
        ? new ServiceAddress(
            address, "", ServiceAddress.parseFingerprint("--ca-fingerprint", fingerprint))
        : new ServiceAddress(address, remembered.trusted(), remembered.fingerprint());
  }
}
