package org.kegver.internal.proof;

import java.math.BigInteger;
import java.util.Optional;
import org.bouncycastle.asn1.x9.X9ECParameters;
import org.bouncycastle.crypto.ec.CustomNamedCurves;
import org.bouncycastle.math.ec.ECPoint;
import org.bouncycastle.math.ec.FixedPointCombMultiplier;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.math.SplitMultiplier;

/** The curves of the protocol. Both have cofactor 1, so every point is in the group. */
public enum Curve {
  P256("secp256r1", "1.2.840.10045.3.1.7"),
  P384("secp384r1", "1.3.132.0.34");

  private final String standardName;
  private final String oid;

  Curve(String standardName, String oid) {
    this.standardName = standardName;
    this.oid = oid;
  }

  public String standardName() {
    return standardName;
  }

  public String oid() {
    return oid;
  }

  /** Bouncy Castle builds each curve once, on first use. */
  public X9ECParameters domain() {
    return CustomNamedCurves.getByName(standardName);
  }

  public BigInteger order() {
    return domain().getN();
  }

  /** For a secret scalar. */
  public ECPoint timesGenerator(BigInteger scalar) {
    return new SplitMultiplier().multiply(domain().getG(), scalar).normalize();
  }

  ECPoint publicTimesGenerator(BigInteger scalar) {
    return new FixedPointCombMultiplier().multiply(domain().getG(), scalar).normalize();
  }

  /** Decodes a point. The result is empty for infinity and for a point off the curve. */
  Optional<ECPoint> decode(Bytes encoded) {
    if (encoded.isEmpty()) {
      return Optional.empty();
    }
    try {
      return Optional.of(domain().getCurve().decodePoint(encoded.toArray()))
          .filter(point -> !point.isInfinity());
    } catch (IllegalArgumentException notOnTheCurve) {
      return Optional.empty();
    }
  }

  /** Decodes a point only if it is in its canonical compressed form. */
  public Optional<ECPoint> decodeCompressed(Bytes encoded) {
    return decode(encoded).filter(point -> Bytes.of(point.getEncoded(true)).equals(encoded));
  }
}
