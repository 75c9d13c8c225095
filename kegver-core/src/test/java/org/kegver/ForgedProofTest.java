package org.kegver;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.TWO;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;
import static org.kegver.Expect.assertVerdict;
import static org.kegver.sibling.format.DerWriter.bitString;
import static org.kegver.sibling.format.DerWriter.integer;
import static org.kegver.sibling.format.DerWriter.octets;

import java.math.BigInteger;
import java.security.interfaces.ECPrivateKey;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.bouncycastle.asn1.x9.ECNamedCurveTable;
import org.bouncycastle.math.ec.ECPoint;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.kegver.internal.codec.TrapdoorFields;
import org.kegver.internal.proof.Curve;
import org.kegver.internal.proof.SecretKey;
import org.kegver.internal.proof.Seed;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.pkix.SigningKey;
import org.kegver.sibling.proof.FramedHash;

/** Whole requests whose proof fails one check. Those that need a dishonest prover are in proof/. */
class ForgedProofTest {
  private static final BigInteger ORDER =
      FormatException.asInput(() -> TrapdoorFields.decode(Edits.der(TestCa.sample("trapdoor.pem"))))
          .trapdoor()
          .order();

  /** Each response's path, and its size by section 7.2 for k = 1024, λ = 57 and a 2048-bit N. */
  static List<Arguments> responses() {
    int start = 1021;
    int step = 15;
    int[] witness = {1, step, start + 258, start + 258, step + 258, step + 258};
    List<Arguments> all = new ArrayList<>();
    IntStream.range(0, 2).forEach(i -> all.add(arguments("3.0.1.3." + i, start)));
    IntStream.range(0, 12).forEach(i -> all.add(arguments("3.0.1.4." + i, witness[i % 6])));
    IntStream.range(0, 3).forEach(i -> all.add(arguments("3.0.1.5." + i, 2048 + 128)));
    return all;
  }

  /** A multiple of the group's order changes no equation, so only the bound can object. */
  @ParameterizedTest
  @MethodSource("responses")
  void responseAboveOrBelowItsBoundWithTrueEquations(String path, int size) {
    BigInteger shift = TWO.pow(size + 256).divide(ORDER).add(ONE).multiply(ORDER);
    BigInteger honest = Edits.integerAt(Forger.RSA.transcript(), path);

    assertBadProof(path, honest.add(shift), "a response is out of range");
    assertBadProof(path, honest.subtract(shift), "a response is out of range");
  }

  @ParameterizedTest
  @MethodSource("responses")
  void responseBoundIsExact(String path, int size) {
    BigInteger bound = TWO.pow(size + 256);

    assertBadProof(path, bound, "a response is out of range");
    assertBadProof(path, ONE.negate(), "a response is out of range");
    assertBadProof(path, bound.subtract(ONE), "the equations do not hold");
  }

  @Test
  void multipleOfTheOrderWithinTheBoundGoesUnnoticed() {
    String blinder = "3.0.1.5.0";
    BigInteger shifted = Edits.integerAt(Forger.RSA.transcript(), blinder).add(ORDER);

    assertVerdict(Forger.RSA.verifyWith(blinder, integer(shifted)), Verdict.OK);
  }

  @Test
  void oneRootTooMany() {
    Bytes longer = Edits.append(Forger.RSA.transcript(), "3.0.2.1", Bytes.of(new byte[128]));

    assertVerdict(Forger.RSA.verifyTranscript(longer), Verdict.BAD_BLUM_PROOF, "128 roots");
  }

  @Test
  void rsaProofForAnEcKey() {
    assertVerdict(
        Forger.EC.verifyWith("3", Edits.at(Forger.RSA.transcript(), "3")),
        Verdict.BAD_PROOF,
        "another kind of key");
  }

  @Test
  void emptyEcShare() {
    assertVerdict(Forger.EC.verifyWith("3.0", octets(Bytes.EMPTY)), Verdict.BAD_PROOF);
  }

  /** A second form of one share would get a second seed. */
  @Test
  void uncompressedOrHybridEcShareWithTheKeyThatFollowsFromIt() {
    ECPoint share = Curve.P256.timesGenerator(BigInteger.TEN);
    Bytes uncompressed = Bytes.of(share.getEncoded(false));
    Bytes hybrid = Edits.xor(uncompressed, 0, share.getEncoded(true)[0]);

    assertVerdict(withShareOfTen(Bytes.of(share.getEncoded(true))), Verdict.OK);
    assertVerdict(withShareOfTen(uncompressed), Verdict.BAD_PROOF, "not a compressed point");
    assertVerdict(withShareOfTen(hybrid), Verdict.BAD_PROOF, "not a compressed point");
  }

  /** Anyone who has the seed could work that key out. */
  @Test
  void shareAtInfinityWithTheKeyThatFollowsFromIt() {
    assertVerdict(
        withShare(BigInteger.ZERO, Bytes.fromHex("00")),
        Verdict.BAD_PROOF,
        "not a compressed point");
  }

  @Test
  void negatedEcKeyWithTheSameXCoordinate() {
    BigInteger scalar = ((ECPrivateKey) Forger.EC.key().pair().getPrivate()).getS();

    assertVerdict(
        withEcKey(scalar.negate()).verifyTranscript(Forger.EC.transcript()),
        Verdict.BAD_PROOF,
        "not the sum");
  }

  @Test
  void compressedPublicKeyIsTheSameKey() {
    ECPoint key =
        Curve.P256.timesGenerator(((ECPrivateKey) Forger.EC.key().pair().getPrivate()).getS());
    Report report =
        Forger.EC.verifyInfo(
            Edits.replace(Forger.EC.info(), "2.1", bitString(Bytes.of(key.getEncoded(true)))));

    assertVerdict(report, Verdict.OK);
    assertThat(report.keyHash()).contains(Forger.EC.key().publicKeyInfo().sha256().hex());
  }

  @Test
  void sameCurveGivenByExplicitParameters() throws Exception {
    Bytes curve = Bytes.of(ECNamedCurveTable.getByName("P-256").getEncoded());

    assertVerdict(
        Forger.EC.verifyInfo(Edits.replace(Forger.EC.info(), "2.0.1", curve)),
        Verdict.UNSUPPORTED_KEY,
        "explicit");
  }

  private static Report withShareOfTen(Bytes commitment) {
    return withShare(BigInteger.TEN, commitment);
  }

  private static Report withShare(BigInteger x1, Bytes commitment) {
    Bytes context = Edits.content(Edits.at(Forger.EC.transcript(), "2"));
    Bytes seed = Seed.seed(Seed.binding(context, commitment), Bytes.EMPTY);
    BigInteger x2 = FramedHash.label("scalar").add(seed).draw(1, Curve.P256.order()).get(0);
    return withEcKey(x2.add(x1)).verifyWith("3.0", octets(commitment));
  }

  private static Forger withEcKey(BigInteger scalar) {
    SigningKey key = new SigningKey(new SecretKey.Ec(Curve.P256, scalar.mod(Curve.P256.order())));
    return new Forger(key, Edits.replace(Forger.EC.request(), "0.2", key.publicKeyInfo()));
  }

  private static void assertBadProof(String path, BigInteger response, String reason) {
    assertVerdict(Forger.RSA.verifyWith(path, integer(response)), Verdict.BAD_PROOF, reason);
  }
}
