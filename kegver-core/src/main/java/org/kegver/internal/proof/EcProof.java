package org.kegver.internal.proof;

import static org.kegver.sibling.proof.ProofException.require;

import java.math.BigInteger;
import java.util.Optional;
import org.bouncycastle.math.ec.ECPoint;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.proof.FramedHash;
import org.kegver.sibling.proof.ProofException;

/**
 * Section 6. Statement: the key is the committed point Y₁ plus the seed's scalar times G.
 *
 * <p>It does not prove that the user knows the private key; the request's signature does.
 */
public record EcProof(Bytes commitment) implements KeyProof {
  /** Checks the proof for a key, which is a SEC 1 point in either form. */
  public void verify(Curve curve, Bytes seed, Bytes key) throws ProofException {
    Optional<ECPoint> share = curve.decodeCompressed(commitment);
    require(share.isPresent(), "the share is not a compressed point of the curve");
    ECPoint expected = share.orElseThrow().add(curve.publicTimesGenerator(seedScalar(curve, seed)));
    require(
        curve.decode(key).filter(point -> point.equals(expected)).isPresent(),
        "the key is not the sum of the two shares");
  }

  static BigInteger seedScalar(Curve curve, Bytes seed) {
    return FramedHash.label("scalar").add(seed).draw(1, curve.order()).get(0);
  }
}
