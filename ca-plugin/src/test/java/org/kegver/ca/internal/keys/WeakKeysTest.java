package org.kegver.ca.internal.keys;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.TWO;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.util.List;
import org.bouncycastle.asn1.x9.ECNamedCurveTable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.kegver.Edits;
import org.kegver.KeyType;
import org.kegver.Seeded;
import org.kegver.TestCa;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.format.Der;
import org.kegver.sibling.format.DerWriter;
import org.kegver.sibling.pkix.SubjectKey;

/** Each weak key fails one check and no other. */
class WeakKeysTest {
  private static final BigInteger F4 = BigInteger.valueOf(65537);
  private static final BigInteger P = prime(1024, "p");
  private static final BigInteger N = P.multiply(prime(1024, "q"));

  @Test
  void goodKeysPass() {
    assertThat(findings(N)).isEmpty();
    assertThat(
            List.of(
                Seeded.keyPair("RSA", 2048, "good"),
                Seeded.keyPair("RSA", 3072, "good"),
                Seeded.keyPair("EC", 256, "good"),
                Seeded.keyPair("EC", 384, "good"),
                Seeded.keyPair("EC", 521, "good"),
                Seeded.keyPair("DSA", 2048, "good"),
                Seeded.keyPair("Ed25519", 255, "good"),
                TestCa.offline(KeyType.RSA_2048).keyPair()))
        .allSatisfy(pair -> assertThat(findings(SubjectKey.of(pair.getPublic()))).isEmpty());
  }

  @ParameterizedTest
  @ValueSource(ints = {1536, 2040, 2047, 2049})
  void size(int bits) {
    assertThat(findings(P.multiply(prime(bits - 1024, "size")))).containsExactly("size 6.1.5");
  }

  @Test
  void absurdModuliAreRefusedWithoutAnException() {
    assertThat(findings(ONE.shiftLeft(1_000_000).add(ONE))).containsExactly("size 6.1.6");
    for (int n = 1; n < 10; n++) {
      assertThat(findings(BigInteger.valueOf(n))).contains("size 6.1.5");
    }
  }

  @Test
  void exponent() {
    BigInteger top = ONE.shiftLeft(256);
    for (BigInteger bad : List.of(ONE, TWO, F4.add(ONE))) {
      assertThat(findings(new SubjectKey.Rsa(N, bad, true))).containsExactly("exponent 6.1.6");
    }
    for (BigInteger odd : List.of(BigInteger.valueOf(3), F4.subtract(TWO), top.add(ONE))) {
      assertThat(findings(new SubjectKey.Rsa(N, odd, true)))
          .containsExactly("exponent 6.1.6 advisory");
    }
    assertThat(findings(new SubjectKey.Rsa(N, top.subtract(ONE), true))).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"2, true", "3, true", "751, true", "757, false"})
  void smallFactor(int factor, boolean found) {
    BigInteger small = BigInteger.valueOf(factor);
    BigInteger n =
        small.multiply(P).multiply(prime(1024, "rest").divide(small).nextProbablePrime());

    assertThat(findings(n)).isEqualTo(found ? List.of("small-factor 6.1.6") : List.of());
  }

  @Test
  void primeAndPrimeCube() {
    assertThat(findings(prime(2048, "whole"))).containsExactly("prime-power 6.1.6");
    assertThat(findings(prime(688, "root").pow(3))).containsExactly("prime-power 6.1.6");
  }

  @Test
  void aSquareFallsToBothTests() {
    assertThat(findings(P.pow(2))).containsExactly("prime-power 6.1.6", "fermat 6.1.1.3(5)");
  }

  @ParameterizedTest
  @CsvSource({"1, true", "100, true", "101, false"})
  void fermat(int round, boolean found) {
    // (p + q)/2 exceeds √n by about (q − p)²/8p, which this gap makes round − 1/2.
    BigInteger q = P.add(P.multiply(BigInteger.valueOf(8L * round - 4)).sqrt()).nextProbablePrime();
    BigInteger n = P.multiply(q);

    assertThat(P.add(q).shiftRight(1).subtract(n.sqrt())).isEqualTo(round);
    assertThat(findings(n)).isEqualTo(found ? List.of("fermat 6.1.1.3(5)") : List.of());
  }

  @Test
  void roca() {
    assertThat(Roca.PRIMORIAL.toString(16))
        .isEqualTo("924cba6ae99dfa084537facc54948df0c23da044d8cabe0edd75bc6");
    assertThat(findings(rocaPrime("p").multiply(rocaPrime("q"))))
        .containsExactly("roca 6.1.1.3(5)");
  }

  @Test
  void aModulusThatLooksLikeRocaToEachPrimeAlonePasses() {
    // It is 65537^1 modulo 3 and 65537^0 modulo every other prime, and no exponent gives both.
    BigInteger rest = Roca.PRIMORIAL.divide(BigInteger.valueOf(3));
    BigInteger n = ONE;
    while (n.mod(BigInteger.valueOf(3)).intValue() != 2) {
      n = n.add(rest);
    }

    assertThat(Roca.matches(n)).isFalse();
  }

  @Test
  void otherKinds() throws FormatException {
    Bytes p224 = Bytes.of(ECNamedCurveTable.getByName("P-224").getG().getEncoded(false));
    Bytes good = Bytes.of(Seeded.keyPair("EC", 256, "good").getPublic().getEncoded());
    Bytes small = Edits.replace(good, "0.1", DerWriter.oid("1.3.132.0.33"));

    assertThat(findings(Edits.replace(small, "1", DerWriter.bitString(p224))))
        .containsExactly("size 6.1.5");
    assertThat(findings(Edits.flipLastBit(good))).containsExactly("unreadable 6.1.5");
    assertThat(findings(SubjectKey.of(Seeded.keyPair("DSA", 1024, "weak").getPublic())))
        .containsExactly("size 6.1.5");
  }

  @Test
  void explicitCurve() throws Exception {
    Bytes good = Bytes.of(Seeded.keyPair("EC", 256, "good").getPublic().getEncoded());
    Bytes curve = Bytes.of(ECNamedCurveTable.getByName("P-256").getEncoded());

    assertThat(findings(Edits.replace(good, "0.1", curve))).containsExactly("curve 6.1.5");
  }

  /** k·M + (65537^a mod M). */
  private static BigInteger rocaPrime(String seed) {
    BigInteger M = Roca.PRIMORIAL;
    BigInteger a = new BigInteger(62, Seeded.random(seed));
    BigInteger p = high(1024, seed).divide(M).multiply(M).add(F4.modPow(a, M));
    while (!p.isProbablePrime(40)) {
      p = p.add(M);
    }
    return p;
  }

  private static BigInteger prime(int bits, String seed) {
    return high(bits, seed).nextProbablePrime();
  }

  /** Its top three bits are set, so that the lengths of up to three factors add up. */
  private static BigInteger high(int bits, String seed) {
    return new BigInteger(bits, Seeded.random(seed)).or(BigInteger.valueOf(7).shiftLeft(bits - 3));
  }

  private static List<String> findings(BigInteger n) {
    return findings(new SubjectKey.Rsa(n, F4, true));
  }

  private static List<String> findings(Bytes key) throws FormatException {
    return findings(SubjectKey.decode(Der.lenient(key)));
  }

  private static List<String> findings(SubjectKey key) {
    return WeakKeys.check(key).stream()
        .map(found -> found.check() + " " + found.clause() + (found.advisory() ? " advisory" : ""))
        .toList();
  }
}
