package org.kegver.sibling.math;

import java.math.BigInteger;
import org.bouncycastle.crypto.Digest;
import org.bouncycastle.crypto.signers.ECDSASigner;
import org.bouncycastle.crypto.signers.HMacDSAKCalculator;
import org.bouncycastle.math.ec.ECMultiplier;
import org.bouncycastle.math.ec.ECPoint;
import org.bouncycastle.math.ec.FixedPointCombMultiplier;

/**
 * Multiplies a curve's generator by a secret scalar. Bouncy Castle's comb hides its look-ups, but
 * its field arithmetic branches, and the time shows that. So the comb gets two random summands of
 * the scalar, fresh each time.
 */
public final class SplitMultiplier implements ECMultiplier {
  /** ECDSA as in RFC 6979, which splits its nonce. */
  public static ECDSASigner signer(Digest digest) {
    return new ECDSASigner(new HMacDSAKCalculator(digest)) {
      @Override
      protected ECMultiplier createBasePointMultiplier() {
        return new SplitMultiplier();
      }
    };
  }

  @Override
  public ECPoint multiply(ECPoint generator, BigInteger scalar) {
    BigInteger order = generator.getCurve().getOrder();
    BigInteger part = TimingNoise.beyond(order);
    ECMultiplier comb = new FixedPointCombMultiplier();
    return comb.multiply(generator, part.add(scalar).mod(order))
        .subtract(comb.multiply(generator, part.mod(order)));
  }
}
