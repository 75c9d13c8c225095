package org.kegver.protocols.internal.sharedkey.share;

import java.io.IOException;
import java.io.InputStream;
import java.math.BigInteger;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.kegver.Seeded;

/** Keys split by a dealer, and the files of version 1. */
public final class Samples {
  private Samples() {}

  public static byte[] file(String name) throws IOException {
    try (InputStream in = Samples.class.getResourceAsStream("/samples/shared-v1/" + name)) {
      return in.readAllBytes();
    }
  }

  /** The share of each server. The same arguments give the same key. */
  public static List<KeyShare> deal(int bits, int threshold, List<String> names) {
    SecureRandom random = Seeded.random("a dealer of " + bits + " bits");
    BigInteger p =
        new BigInteger(bits / 2, random)
            .setBit(bits / 2 - 1)
            .setBit(bits / 2 - 2)
            .nextProbablePrime();
    BigInteger q =
        new BigInteger(bits / 2, random)
            .setBit(bits / 2 - 1)
            .setBit(bits / 2 - 2)
            .nextProbablePrime();
    BigInteger n = p.multiply(q);
    BigInteger e = BigInteger.valueOf(65_537);
    BigInteger rest = e.modInverse(n.subtract(p).subtract(q).add(BigInteger.ONE));
    Quorum quorum = new Quorum(names.size(), threshold);
    List<BigInteger> pieces = new ArrayList<>();
    while (pieces.size() < quorum.pieces() - 1) {
      BigInteger piece = new BigInteger(bits - 8, random);
      pieces.add(pieces.size() % 2 == 0 ? piece.negate() : piece);
      rest = rest.subtract(pieces.get(pieces.size() - 1));
    }
    pieces.add(rest);
    BigInteger g = new BigInteger(bits, random).pow(2).mod(n);
    SharedPublicKey key =
        new SharedPublicKey(
            n, e, g, pieces.stream().map(piece -> g.modPow(piece, n)).toList(), threshold, names);
    return IntStream.range(0, names.size())
        .mapToObj(
            server ->
                new KeyShare(
                    key, server, quorum.piecesOf(server).stream().map(pieces::get).toList()))
        .toList();
  }
}
