package org.kegver.protocols.internal.sharedkey.share;

import java.math.BigInteger;
import java.util.List;

/**
 * One server's secret part of a shared key.
 *
 * @param server its index in the key's list of servers
 * @param pieces those of {@link Quorum#piecesOf}, in that order; a piece may be negative
 */
public record KeyShare(SharedPublicKey key, int server, List<BigInteger> pieces) {
  public KeyShare {
    pieces = List.copyOf(pieces);
    if (server < 0
        || server >= key.servers().size()
        || pieces.size() != key.quorum().piecesOf(server).size()) {
      throw new IllegalArgumentException("these are not the pieces of server " + server);
    }
  }

  public String name() {
    return key.servers().get(server);
  }

  @Override
  public String toString() {
    return "the share of " + name();
  }
}
