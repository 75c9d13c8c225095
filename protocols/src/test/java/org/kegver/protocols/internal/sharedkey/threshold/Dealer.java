package org.kegver.protocols.internal.sharedkey.threshold;

import java.math.BigInteger;
import java.security.KeyPair;
import java.security.SecureRandom;
import java.security.interfaces.RSAPrivateCrtKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.kegver.Seeded;
import org.kegver.protocols.internal.sharedkey.share.KeyShare;
import org.kegver.protocols.internal.sharedkey.share.Quorum;
import org.kegver.protocols.internal.sharedkey.share.SharedPublicKey;

/** Splits an ordinary key as generation would leave it. Only tests may know d. */
public record Dealer(KeyPair pair, SharedPublicKey key, List<BigInteger> pieces) {
  private static final Map<Integer, KeyPair> PAIRS = new ConcurrentHashMap<>();

  /** The servers are s0, s1 and so on. Odd pieces are negative. */
  public static Dealer deal(int bits, int threshold, int servers) {
    KeyPair pair = PAIRS.computeIfAbsent(bits, size -> Seeded.keyPair("RSA", size, "dealer"));
    RSAPrivateCrtKey secret = (RSAPrivateCrtKey) pair.getPrivate();
    SecureRandom random = Seeded.random(threshold + " of " + servers);
    BigInteger n = secret.getModulus();
    List<BigInteger> pieces = new ArrayList<>();
    for (int i = 1; i < new Quorum(servers, threshold).pieces(); i++) {
      BigInteger piece = new BigInteger(bits / 2 + 150, random);
      pieces.add(i % 2 == 1 ? piece.negate() : piece);
    }
    pieces.add(0, pieces.stream().reduce(secret.getPrivateExponent(), BigInteger::subtract));
    BigInteger g = new BigInteger(bits, random).pow(2).mod(n);
    return of(pair, g, pieces, threshold, servers);
  }

  /** The same key and g on new pieces, as a resharing would leave them. */
  public Dealer reshared(int threshold, int servers) {
    List<BigInteger> fresh = new ArrayList<>(deal(key.n().bitLength(), threshold, servers).pieces);
    BigInteger moved = new BigInteger(128, Seeded.random(key.witnesses().toString()));
    fresh.set(0, fresh.get(0).add(moved));
    fresh.set(1, fresh.get(1).subtract(moved));
    return of(pair, key.g(), fresh, threshold, servers);
  }

  private static Dealer of(
      KeyPair pair, BigInteger g, List<BigInteger> pieces, int threshold, int servers) {
    RSAPrivateCrtKey secret = (RSAPrivateCrtKey) pair.getPrivate();
    BigInteger n = secret.getModulus();
    return new Dealer(
        pair,
        new SharedPublicKey(
            n,
            secret.getPublicExponent(),
            g,
            pieces.stream().map(piece -> g.modPow(piece, n)).toList(),
            threshold,
            IntStream.range(0, servers).mapToObj(i -> "s" + i).toList()),
        pieces);
  }

  public KeyShare share(int server) {
    return new KeyShare(
        key, server, key.quorum().piecesOf(server).stream().map(pieces::get).toList());
  }

  /** A multiple of every element's order. */
  public BigInteger phi() {
    RSAPrivateCrtKey secret = (RSAPrivateCrtKey) pair.getPrivate();
    return key.n().subtract(secret.getPrimeP()).subtract(secret.getPrimeQ()).add(BigInteger.ONE);
  }
}
