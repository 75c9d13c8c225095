package org.kegver.protocols.internal.offload.server;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.kegver.InputException;
import org.kegver.protocols.internal.offload.CrtKey;
import org.kegver.protocols.internal.offload.RsaPublicKey;
import org.kegver.protocols.internal.transport.tls.PartyCertificate;
import org.kegver.sibling.base.Text;

/** Who may call a server, and which of its keys each may use. */
public final class ClientAccess {
  /** A key, and the names of the clients that may use it. */
  public record Grant(CrtKey key, List<String> clients) {}

  private record Use(RsaPublicKey key, PartyCertificate client) {}

  private final Map<String, PartyCertificate> clients = new HashMap<>();
  private final Map<Use, CrtKey> keys = new HashMap<>();

  public ClientAccess(List<PartyCertificate> certificates, List<Grant> grants) {
    if (certificates.isEmpty()) {
      throw new InputException("the server has no clients, so nobody could be answered");
    }
    for (PartyCertificate certificate : certificates) {
      PartyCertificate other = clients.put(certificate.name(), certificate);
      if (other != null && !other.equals(certificate)) {
        throw new InputException("two clients' certificates are in the name of " + certificate);
      }
    }
    for (Grant grant : grants) {
      for (String name : grant.clients()) {
        PartyCertificate client = clients.get(name);
        if (client == null) {
          throw new InputException(
              "a key is held for " + Text.quote(name) + ", but no client has that name");
        }
        keys.put(new Use(grant.key().publicKey(), client), grant.key());
      }
    }
  }

  public Set<PartyCertificate> clients() {
    return new HashSet<>(clients.values());
  }

  /** Empty both for an unknown key and for another client's, so a caller cannot tell which. */
  Optional<CrtKey> key(RsaPublicKey key, PartyCertificate client) {
    return Optional.ofNullable(keys.get(new Use(key, client)));
  }
}
