package org.kegver.internal.proof;

import static java.math.BigInteger.ONE;

import java.math.BigInteger;
import java.security.SecureRandom;
import java.util.List;
import java.util.Optional;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.proof.HedgedRandom;

/** Section 6: the user's scalar x₁, committed as the point x₁·G. */
public final class EcShare implements Share {
  private final Curve curve;
  private final BigInteger scalar;
  private final Bytes commitment;

  private EcShare(Curve curve, BigInteger scalar) {
    this.curve = curve;
    this.scalar = scalar;
    this.commitment = Bytes.of(curve.timesGenerator(scalar).getEncoded(true));
  }

  public static Share random(Curve curve, HedgedRandom hedge) {
    return new EcShare(curve, hedge.below(curve.order().subtract(ONE)).add(ONE));
  }

  /** The share with these {@link #secrets}, if they are in range. */
  public static Optional<Share> restore(Curve curve, List<BigInteger> secrets) {
    boolean inRange =
        secrets.size() == 1
            && secrets.get(0).signum() > 0
            && secrets.get(0).compareTo(curve.order()) < 0;
    return inRange ? Optional.of(new EcShare(curve, secrets.get(0))) : Optional.empty();
  }

  @Override
  public Bytes commitment() {
    return commitment;
  }

  @Override
  public List<BigInteger> secrets() {
    return List.of(scalar);
  }

  @Override
  public Optional<Finished> finish(Bytes seed, SecureRandom random) {
    BigInteger sum = scalar.add(EcProof.seedScalar(curve, seed)).mod(curve.order());
    return sum.signum() == 0
        ? Optional.empty()
        : Optional.of(new Finished(new SecretKey.Ec(curve, sum), new EcProof(commitment)));
  }
}
