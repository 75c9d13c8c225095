package org.kegver.protocols.internal.sharedkey.ot;

import static java.math.BigInteger.ONE;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;
import org.bouncycastle.asn1.x9.X9ECParameters;
import org.bouncycastle.crypto.ec.CustomNamedCurves;
import org.bouncycastle.crypto.hash2curve.HashToCurveProfile;
import org.bouncycastle.crypto.hash2curve.HashToEllipticCurve;
import org.bouncycastle.math.ec.ECAlgorithms;
import org.bouncycastle.math.ec.ECPoint;
import org.kegver.protocols.internal.sharedkey.run.Coins;
import org.kegver.protocols.internal.sharedkey.run.Run;
import org.kegver.protocols.internal.transport.message.MessageReader;
import org.kegver.protocols.internal.transport.message.MessageWriter;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.math.SplitMultiplier;
import org.kegver.sibling.proof.FramedHash;

/**
 * 128 random oblivious transfers on P-256, in one round (Masny and Rindal, CCS 2019). The sender
 * learns two seeds of each; the receiver learns the one that it chose, and the sender not which.
 *
 * <p>The receiver's two points are tied by a hash, so it can know the logarithm of only one sum.
 */
final class BaseOt {
  static final int COUNT = 128;

  private static final String STEP = "base transfers";
  private static final X9ECParameters CURVE = CustomNamedCurves.getByName("secp256r1");
  private static final int POINT_BYTES = 33;
  private static final int SEED_BYTES = 16;

  /** The seeds for the choices 0 and 1. */
  record Seeds(Bytes zero, Bytes one) {}

  private final Run run;
  private final Bytes context;
  private final HashToEllipticCurve hashing =
      HashToEllipticCurve.getInstance(
          HashToCurveProfile.P256_XMD_SHA_256, "KEGVER-v1-shared-ot-P256_XMD:SHA-256_SSWU_RO_");

  BaseOt(Run run) {
    this.run = run;
    this.context = run.hash("base-ot").hash(Coins.SEED_BYTES);
  }

  List<Seeds> send() {
    List<BigInteger> a = Stream.generate(this::scalar).limit(COUNT).toList();
    List<ECPoint> ours = a.stream().map(BaseOt::timesGenerator).toList();
    List<ECPoint> theirs = swap(ours, 2 * COUNT);
    List<Seeds> seeds = new ArrayList<>();
    for (int j = 0; j < COUNT; j++) {
      List<ECPoint> pair = theirs.subList(2 * j, 2 * j + 2);
      List<Bytes> both = new ArrayList<>();
      for (int i = 0; i < 2; i++) {
        ECPoint sum = pair.get(i).add(hashToCurve(j, i, pair.get(1 - i)));
        both.add(seed(j, i, ours.get(j), pair, ECAlgorithms.multiplySecret(sum, a.get(j))));
      }
      seeds.add(new Seeds(both.get(0), both.get(1)));
    }
    return seeds;
  }

  /** Each choice is 0 or 1. */
  List<Bytes> receive(IntUnaryOperator choices) {
    List<BigInteger> t = Stream.generate(this::scalar).limit(COUNT).toList();
    ECPoint[] points = new ECPoint[2 * COUNT];
    for (int j = 0; j < COUNT; j++) {
      int choice = choices.applyAsInt(j);
      ECPoint other = timesGenerator(scalar());
      points[2 * j + 1 - choice] = other;
      points[2 * j + choice] =
          timesGenerator(t.get(j)).subtract(hashToCurve(j, choice, other)).normalize();
    }
    List<ECPoint> ours = List.of(points);
    List<ECPoint> theirs = swap(ours, COUNT);
    List<Bytes> seeds = new ArrayList<>();
    for (int j = 0; j < COUNT; j++) {
      ECPoint shared = ECAlgorithms.multiplySecret(theirs.get(j), t.get(j));
      seeds.add(
          seed(j, choices.applyAsInt(j), theirs.get(j), ours.subList(2 * j, 2 * j + 2), shared));
    }
    return seeds;
  }

  private List<ECPoint> swap(List<ECPoint> ours, int expected) {
    MessageWriter message = new MessageWriter();
    ours.forEach(point -> message.fixed(encode(point)));
    return run.swap(STEP, message, in -> in.list(expected, BaseOt::readPoint));
  }

  /** At this length Bouncy Castle reads only the compressed form of a point of the curve. */
  private static ECPoint readPoint(MessageReader in) throws FormatException {
    try {
      return CURVE.getCurve().decodePoint(in.fixed(POINT_BYTES).toArray());
    } catch (IllegalArgumentException e) {
      throw new FormatException("a point is not on the curve");
    }
  }

  private static ECPoint timesGenerator(BigInteger scalar) {
    return new SplitMultiplier().multiply(CURVE.getG(), scalar).normalize();
  }

  private BigInteger scalar() {
    return run.coins().below(CURVE.getN().subtract(ONE)).add(ONE);
  }

  ECPoint hashToCurve(int transfer, int choice, ECPoint point) {
    Bytes input = frame("shared/ot-point", transfer, choice).add(encode(point)).frame();
    return CURVE.getCurve().importPoint(hashing.hashToCurve(input.toArray()));
  }

  private Bytes seed(int transfer, int choice, ECPoint sent, List<ECPoint> pair, ECPoint shared) {
    FramedHash hash = frame("shared/ot-seed", transfer, choice);
    List.of(sent, pair.get(0), pair.get(1), shared).forEach(point -> hash.add(encode(point)));
    return hash.hash(SEED_BYTES);
  }

  private FramedHash frame(String label, int transfer, int choice) {
    return FramedHash.label(label)
        .add(context)
        .add(BigInteger.valueOf(transfer))
        .add(BigInteger.valueOf(choice));
  }

  private static Bytes encode(ECPoint point) {
    return Bytes.of(point.getEncoded(true));
  }
}
