package org.kegver;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.TWO;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.kegver.Expect.assertRefused;
import static org.kegver.Expect.assertVerdict;
import static org.kegver.sibling.format.DerWriter.bitString;
import static org.kegver.sibling.format.DerWriter.element;
import static org.kegver.sibling.format.DerWriter.integer;
import static org.kegver.sibling.format.DerWriter.integers;
import static org.kegver.sibling.format.DerWriter.octets;
import static org.kegver.sibling.format.DerWriter.oid;
import static org.kegver.sibling.format.DerWriter.sequence;

import java.math.BigInteger;
import java.security.interfaces.RSAPublicKey;
import java.util.List;
import java.util.stream.IntStream;
import org.bouncycastle.asn1.x9.ECNamedCurveTable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.kegver.internal.proof.Unigen;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.format.Der;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.format.Oids;
import org.kegver.sibling.format.Tag;
import org.kegver.sibling.pkix.SubjectKey;

class LimitsTest {
  private static final Forger FORGER = Forger.RSA_ONLINE;
  private static final BigInteger HUGE = TWO.pow(800_000).subtract(ONE);

  @ParameterizedTest
  @CsvSource({"262144, OK", "262145, MALFORMED_REQUEST"})
  void requestOfExactlyThisManyBytes(int size, Verdict verdict) {
    int overhead = withAttribute(octets(Bytes.of(new byte[100_000]))).length() - 100_000;
    Bytes request = withAttribute(octets(Bytes.of(new byte[size - overhead])));

    assertThat(request.length()).isEqualTo(size);
    assertVerdict(TestCa.verifier().verify(request.toArray()), verdict);
    assertVerdict(TestCa.verifier().verify(FileKind.REQUEST.pem(request).getBytes(UTF_8)), verdict);
  }

  @ParameterizedTest
  @CsvSource({"4194304, OK", "4194305, MALFORMED_REQUEST"})
  void fileOfExactlyThisManyBytes(int size, Verdict verdict) {
    String pem = FileKind.REQUEST.pem(FORGER.request());

    assertVerdict(
        TestCa.verifier().verify((pem + "#".repeat(size - pem.length())).getBytes(UTF_8)), verdict);
  }

  /** An attribute's values are the fifth level of a request. */
  @ParameterizedTest
  @CsvSource({"32, OK", "33, MALFORMED_REQUEST"})
  void requestNestedExactlyThisDeep(int depth, Verdict verdict) {
    assertVerdict(
        TestCa.verifier().verify(withAttribute(Edits.nested(depth - 5)).toArray()), verdict);
  }

  @Test
  void deepNestingWithIndefiniteLengths() {
    Bytes request = withAttribute(Bytes.fromHex("3080".repeat(50_000) + "0000".repeat(50_000)));

    assertVerdict(TestCa.verifier().verify(request.toArray()), Verdict.MALFORMED_REQUEST, "nested");
  }

  @Test
  void parametersPastTheSizeLimit() {
    Bytes der = Edits.replace(Edits.der(TestCa.paramsPem()), "1.1.0", integer(HUGE.pow(3)));

    assertRefused(() -> Parameters.read(der.toArray()), "256 KiB");
  }

  @Test
  void hugeIntegerInEachPositionOfATranscriptFailsARangeCheck() {
    List<String> paths = Edits.paths(FORGER.transcript(), Tag.INTEGER);

    assertThat(paths).hasSize(22);
    for (BigInteger huge : List.of(HUGE, HUGE.negate())) {
      for (String path : paths) {
        assertThat(FORGER.verifyWith(path, integer(huge)).reason())
            .containsPattern("out of range|a number of 800000 bits|another share")
            .hasSizeLessThan(300);
      }
      assertVerdict(
          Forger.RSA.verifyWith("3.0.0", integer(huge)), Verdict.BAD_PROOF, "out of range");
    }
  }

  @Test
  void hugeIntegerInEachPositionOfParametersFailsARangeCheck() {
    Bytes der = Edits.der(TestCa.paramsPem());

    for (String path : Edits.paths(der, Tag.INTEGER)) {
      byte[] forged = Edits.replace(der, path, integer(HUGE)).toArray();
      assertThatThrownBy(() -> Prover.of(Parameters.read(forged)))
          .isInstanceOf(InputException.class)
          .hasMessageFindingMatch("out of range|800000 bits");
    }
  }

  @Test
  void hugeIntegerInEachPositionAroundATranscript() {
    Bytes rsa = FORGER.request();
    BigInteger n = ((RSAPublicKey) FORGER.key().pair().getPublic()).getModulus();

    assertVerdict(verify(rsa, "0.0", integer(HUGE)), Verdict.MALFORMED_REQUEST);
    for (List<BigInteger> pair : List.of(List.of(HUGE, Unigen.EXPONENT), List.of(n, HUGE))) {
      assertVerdict(
          verify(rsa, "0.2.1", bitString(integers(pair))),
          Verdict.BAD_REQUEST_SIGNATURE,
          "limits of RSA");
    }
    for (List<BigInteger> pair : List.of(List.of(HUGE, ONE), List.of(ONE, HUGE))) {
      assertVerdict(
          verify(Forger.EC.request(), "2", bitString(integers(pair))),
          Verdict.BAD_REQUEST_SIGNATURE);
    }
  }

  /** Bouncy Castle never returns from decompressing a point over a reducible polynomial. */
  @Test
  void onlyStandardPrimeCurvesAreBuiltFromExplicitParameters() throws Exception {
    Bytes prime = explicitKey("P-256");
    Bytes binary = explicitKey("sect233r1");

    assertThat(SubjectKey.decode(Der.strict(prime))).isInstanceOf(SubjectKey.Ec.class);
    for (Bytes key :
        List.of(
            binary,
            Edits.replace(binary, "0.1.1.1.0", integer(Integer.MAX_VALUE - 8)),
            Edits.change(prime, "0.1.1.1", Edits::flipLastBit),
            Edits.change(prime, "0.1.2.0", Edits::flipLastBit),
            Edits.change(prime, "0.1.2.1", Edits::flipLastBit),
            Edits.change(prime, "0.1.3", Edits::flipLastBit),
            Edits.change(prime, "0.1.4", Edits::flipLastBit))) {
      assertThat(SubjectKey.decode(Der.strict(key))).isInstanceOf(SubjectKey.Other.class);
    }
  }

  private static Bytes explicitKey(String name) throws Exception {
    Bytes curve = Bytes.of(ECNamedCurveTable.getByName(name).getEncoded());
    return sequence(sequence(oid(Oids.EC), curve), bitString(Edits.content(Edits.at(curve, "3"))));
  }

  @Test
  void proverRefusesNamesThatWouldTakeTheRequestPastALimit() {
    Prover prover = TestCa.prover(KeyType.EC_P256);
    String[] names =
        IntStream.range(0, 7000).mapToObj(i -> "host-" + i + ".example.org").toArray(String[]::new);

    assertRefused(() -> prover.withNames(names), "128 KiB");
    assertVerdict(
        prover.withSubject("2.999=#" + Edits.nested(27).hex()).proveOffline().report(), Verdict.OK);
    assertRefused(() -> prover.withSubject("2.999=#" + Edits.nested(28).hex()), "nested");
  }

  private static Report verify(Bytes request, String path, Bytes value) {
    return TestCa.verifier().verify(Edits.replace(request, path, value).toArray());
  }

  private static Bytes withAttribute(Bytes value) {
    Bytes attribute = sequence(oid("2.999"), element(Tag.SET, value));
    return FORGER.key().sign(Edits.append(FORGER.info(), Forger.ATTRIBUTES, attribute));
  }
}
