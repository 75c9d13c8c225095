package org.kegver.web.internal.issuer;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.kegver.InputException;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.pkix.AltName;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.sibling.pkix.Names;
import org.kegver.web.internal.data.DataFolder;
import org.springframework.boot.web.server.autoconfigure.ServerProperties;
import org.springframework.stereotype.Component;
import org.springframework.util.function.SingletonSupplier;

/** The plain HTTP addresses that certificates name for their CRL and their issuer's certificate. */
@Component
public final class PublicAddresses {
  private final PublicPorts ports;
  private final SingletonSupplier<String> base;

  PublicAddresses(
      CaSettings settings, ServerProperties server, DataFolder folder, PublicPorts ports) {
    this.ports = ports;
    // This is computed lazily, because the first start makes tls.pem after the issuer.
    this.base =
        SingletonSupplier.of(
            () ->
                settings.publicUrl().isEmpty()
                    ? "http://" + host(folder, server) + ":" + ports.named().orElseThrow()
                    : settings.publicUrl().replaceFirst("/$", ""));
  }

  public String crlUrl(String caId) {
    return base.obtain() + PublicFiles.crlPath(caId);
  }

  public String certificateUrl(String caId) {
    return base.obtain() + PublicFiles.certificatePath(caId);
  }

  /** Keeps these addresses working until a certificate's end. */
  void keepUntil(Instant end) {
    ports.keepUntil(end);
  }

  /**
   * The host for these addresses: a name in the TLS certificate, which outlasts the setting that it
   * came from. If it has only loopback or wildcard names, this uses the listening address.
   */
  private static String host(DataFolder folder, ServerProperties server) {
    String host =
        tlsNames(folder).stream()
            .filter(name -> !name.matches("(?i)\\*.*|(.*\\.)?localhost|127\\.[0-9.]+|[0:]+1"))
            .findFirst()
            .orElseGet(() -> listeningAddress(server.getAddress()));
    return host.contains(":") ? "[" + host.replaceFirst("%.*", "") + "]" : host;
  }

  private static String listeningAddress(@Nullable InetAddress address) {
    if (address != null && !address.isAnyLocalAddress()) {
      return address.getHostAddress();
    }
    try {
      return InetAddress.getLocalHost().getCanonicalHostName();
    } catch (UnknownHostException e) {
      throw new InputException("this machine has no name; set kegver.ca.public-url");
    }
  }

  private static List<String> tlsNames(DataFolder folder) {
    Names names =
        folder.read(
            "tls.pem",
            file -> FormatException.asInput(() -> Names.of(Certificate.readAll(file).get(0))));
    return names.altNames().stream().filter(AltName::isHost).map(AltName::value).toList();
  }
}
