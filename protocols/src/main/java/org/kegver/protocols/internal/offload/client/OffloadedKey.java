package org.kegver.protocols.internal.offload.client;

import static java.math.BigInteger.ONE;

import java.math.BigInteger;
import java.util.List;
import java.util.function.UnaryOperator;
import org.kegver.InputException;
import org.kegver.protocols.internal.offload.Call;
import org.kegver.protocols.internal.offload.CrtKey;
import org.kegver.protocols.internal.offload.RsaPublicKey;
import org.kegver.protocols.internal.transport.remotekey.PrivateOperation;
import org.kegver.sibling.math.Arithmetic;

/** An RSA key whose private operation is done by a pool's servers, at one level of trust. */
public final class OffloadedKey implements PrivateOperation {
  private final RsaPublicKey publicKey;
  private final UnaryOperator<BigInteger> root;

  private OffloadedKey(RsaPublicKey publicKey, TrustLevel level, UnaryOperator<BigInteger> remote) {
    Blinding blinding = new Blinding(publicKey);
    this.publicKey = publicKey;
    this.root = level == TrustLevel.KEY_AND_MESSAGE ? remote : x -> blinding.root(x, remote);
  }

  /** A key that the client has. */
  public static OffloadedKey own(CrtKey key, TrustLevel level, ServerPool pool) {
    if (level != TrustLevel.ONE_SHARE) {
      return new OffloadedKey(
          key.publicKey(), level, x -> pool.roots(new Call.SentKey(key, List.of(x))).get(0));
    }
    if (pool.size() < 2) {
      throw new InputException("one-share needs two servers or more");
    }
    BigInteger phi = key.p().subtract(ONE).multiply(key.q().subtract(ONE));
    BigInteger exponent = Arithmetic.current().inverse(key.publicKey().e(), phi);
    return new OffloadedKey(key.publicKey(), level, x -> pool.splitRoot(key, exponent, x));
  }

  /**
   * A key that the servers hold. Its public key must not come from them, because a lying server
   * could substitute a key of its own and then pass every check.
   */
  public static OffloadedKey held(RsaPublicKey key, TrustLevel level, ServerPool pool) {
    if (level == TrustLevel.ONE_SHARE) {
      throw new InputException("a server that holds the key has more than one share of it");
    }
    return new OffloadedKey(key, level, x -> pool.roots(new Call.HeldKey(key, List.of(x))).get(0));
  }

  @Override
  public BigInteger modulus() {
    return publicKey.n();
  }

  @Override
  public BigInteger publicExponent() {
    return publicKey.e();
  }

  @Override
  public BigInteger root(BigInteger value) {
    return root.apply(value);
  }
}
