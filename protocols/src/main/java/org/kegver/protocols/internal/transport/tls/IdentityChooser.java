package org.kegver.protocols.internal.transport.tls;

import java.net.Socket;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.stream.IntStream;
import javax.net.ssl.ExtendedSSLSession;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.X509ExtendedKeyManager;
import org.jspecify.annotations.Nullable;

/**
 * Lets one port have several TLS keys. A client names the certificate that it has pinned by SNI,
 * and one that names none of them is shown the first.
 */
final class IdentityChooser extends X509ExtendedKeyManager {
  /** A label of a host name has at most 63 characters. */
  private static final int NAME_BYTES = 16;

  private final List<PartyIdentity> identities;

  IdentityChooser(List<PartyIdentity> identities) {
    this.identities = List.copyOf(identities);
  }

  /** RFC 2606 reserves the domain, so this is no real host's name. */
  static String serverName(PartyCertificate certificate) {
    return "c" + certificate.fingerprint().slice(0, NAME_BYTES).hex() + ".kegver.invalid";
  }

  @Override
  public String chooseEngineServerAlias(String type, Principal[] issuers, SSLEngine engine) {
    List<?> asked =
        engine.getHandshakeSession() instanceof ExtendedSSLSession session
            ? session.getRequestedServerNames()
            : List.of();
    return String.valueOf(
        IntStream.range(0, identities.size())
            .filter(
                i -> asked.contains(new SNIHostName(serverName(identities.get(i).certificate()))))
            .findFirst()
            .orElse(0));
  }

  @Override
  public X509Certificate[] getCertificateChain(String alias) {
    return new X509Certificate[] {identities.get(Integer.parseInt(alias)).certificate().x509()};
  }

  @Override
  public PrivateKey getPrivateKey(String alias) {
    return identities.get(Integer.parseInt(alias)).key();
  }

  @Override
  public String[] getServerAliases(String type, Principal[] issuers) {
    return IntStream.range(0, identities.size()).mapToObj(String::valueOf).toArray(String[]::new);
  }

  @Override
  public @Nullable String chooseServerAlias(String type, Principal[] issuers, Socket socket) {
    return null;
  }

  @Override
  public String[] getClientAliases(String type, Principal[] issuers) {
    return new String[0];
  }

  @Override
  public @Nullable String chooseClientAlias(String[] types, Principal[] issuers, Socket socket) {
    return null;
  }
}
