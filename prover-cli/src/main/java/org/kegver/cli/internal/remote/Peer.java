package org.kegver.cli.internal.remote;

import org.kegver.client.sibling.ServiceUrl;
import org.kegver.protocols.sibling.failure.PeerException;

/**
 * A service, and how to know it. With neither certificates nor a fingerprint, the system's trust
 * store decides.
 *
 * @param url https, with no slash at its end
 * @param trusted PEM of the certificates that may vouch for the server, or the empty string
 * @param fingerprint SHA-256 of the server's own certificate, or the empty string
 */
public record Peer(String url, String trusted, String fingerprint) {
  public Peer {
    url = ServiceUrl.normalise(url);
  }

  /** A failure of this peer. The clause goes on from its name, as in "sent no ticket". */
  public PeerException failure(String clause) {
    return new PeerException(url + " " + clause, false);
  }

  PeerException lost(String clause) {
    return new PeerException(url + " " + clause, true);
  }
}
