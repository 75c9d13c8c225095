package org.kegver.protocols.internal.sharedkey.share;

import java.math.BigInteger;
import java.util.List;

/**
 * What everyone may know of a shared key.
 *
 * @param g a random square modulo n
 * @param witnesses g^piece for each piece of the {@link Quorum}; the pieces add up to d
 * @param servers the holders' names, in the quorum's order
 */
public record SharedPublicKey(
    BigInteger n,
    BigInteger e,
    BigInteger g,
    List<BigInteger> witnesses,
    int threshold,
    List<String> servers) {
  public SharedPublicKey {
    witnesses = List.copyOf(witnesses);
    servers = List.copyOf(servers);
    if (witnesses.size() != new Quorum(servers.size(), threshold).pieces()) {
      throw new IllegalArgumentException("each piece needs one witness");
    }
  }

  public Quorum quorum() {
    return new Quorum(servers.size(), threshold);
  }

  /** No piece has more bits than this, its sign apart. Most have far fewer. */
  public int pieceBits() {
    return n.bitLength() + 1;
  }
}
