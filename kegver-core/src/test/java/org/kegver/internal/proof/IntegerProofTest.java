package org.kegver.internal.proof;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.kegver.Edits;
import org.kegver.Seeded;
import org.kegver.TestCa;
import org.kegver.internal.codec.ParametersFields;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.proof.FramedHash;
import org.kegver.sibling.proof.FujisakiOkamoto;
import org.kegver.sibling.proof.FujisakiOkamoto.Opening;
import org.kegver.sibling.proof.HedgedRandom;
import org.kegver.sibling.proof.IntegerProof;
import org.kegver.sibling.proof.ProofException;

/** Dishonest provers for section 7.3, each of which fails one check. */
class IntegerProofTest {
  private static final Unigen UNIGEN = Unigen.of(1024, 57);
  private static final Bytes SEED = Bytes.utf8("seed");
  private static final List<Unigen.Place> EXTREMES =
      List.of(place(ZERO, UNIGEN.window()), place(UNIGEN.lastStart(), ZERO));

  private static FujisakiOkamoto group;

  @BeforeAll
  static void readGroup() throws FormatException {
    group = ParametersFields.decode(Edits.der(TestCa.paramsPem())).body().group();
  }

  @Test
  void bothEndsOfBothRangesAreAccepted() throws Exception {
    proveAndVerify(
        statement(EXTREMES, ZERO), EXTREMES, statement(EXTREMES, ZERO).witness(EXTREMES));
  }

  @ParameterizedTest
  @CsvSource({"0, 3", "1, 5", "2, 9", "3, 11"})
  void oneRangeFormIsFalse(int form, int rest) {
    RsaStatement statement = statement(EXTREMES, ZERO);
    List<BigInteger> x = statement.witness(EXTREMES);
    x.set(rest, x.get(rest).add(ONE));

    assertOnlyFalseForm(form, statement, x);
  }

  @Test
  void productFormIsFalse() {
    RsaStatement statement = statement(EXTREMES, ONE);

    assertOnlyFalseForm(4, statement, statement.witness(EXTREMES));
  }

  static Stream<Unigen.Place> justOutside() {
    return Stream.of(
        place(ONE.negate(), ZERO),
        place(UNIGEN.starts(), ZERO),
        place(ZERO, ONE.negate()),
        place(ZERO, UNIGEN.window().add(ONE)));
  }

  /** The only rest that makes the equations true is too large to hide. */
  @ParameterizedTest
  @MethodSource("justOutside")
  void startOrStepOneOutsideItsRange(Unigen.Place outside) {
    List<Unigen.Place> places = List.of(outside, EXTREMES.get(1));
    RsaStatement statement = statement(places, ZERO);
    List<BigInteger> x = statement.witness(EXTREMES);
    x.set(1, outside.step());
    List<BigInteger> excess = statement.forms(ONE, shares(places), x);
    x.set(3, x.get(3).add(excess.get(0)));
    x.set(5, x.get(5).add(excess.get(1)));

    assertThat(statement.forms(ONE, shares(places), x)).containsOnly(ZERO);
    assertThatThrownBy(() -> proveAndVerify(statement, places, x))
        .hasMessage("a response is out of range");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2})
  void oneCommitmentOutOfRangeWithTrueEquations(int which) throws Exception {
    BigInteger N = group.modulus();
    List<BigInteger> commitments = new ArrayList<>(List.of(ONE, ONE, ONE));
    verifyProofOfZeros(commitments);

    for (BigInteger forged : List.of(ONE.subtract(N), ZERO, N, N.add(ONE))) {
      commitments.set(which, forged);
      assertThatThrownBy(() -> verifyProofOfZeros(commitments))
          .hasMessage("a commitment is out of range");
    }
  }

  /** A response beyond the statement's would meet no bound. */
  @Test
  void oneResponseTooMany() {
    List<BigInteger> zero = List.of(ZERO);
    IntegerProof proof =
        new IntegerProof(ONE, ONE, SEED, List.of(ZERO, ZERO), zero, List.of(ZERO, ZERO, ZERO));

    assertThatThrownBy(() -> proof.verify(group, new ZeroProduct(), ONE))
        .hasMessage("the number of responses is wrong");
  }

  /** With every value and mask 0, each D is its commitment mod N if that is 0 or 1. */
  private static void verifyProofOfZeros(List<BigInteger> commitments) throws ProofException {
    List<BigInteger> zero = List.of(ZERO);
    Bytes challenge =
        new ZeroProduct()
            .beginChallenge()
            .addAll(commitments.subList(1, 3))
            .addAll(commitments.stream().map(c -> c.mod(group.modulus())).toList())
            .hash(IntegerProof.CHALLENGE_BYTES);
    new IntegerProof(
            commitments.get(1),
            commitments.get(2),
            challenge,
            zero,
            zero,
            List.of(ZERO, ZERO, ZERO))
        .verify(group, new ZeroProduct(), commitments.get(0));
  }

  private static void assertOnlyFalseForm(int form, RsaStatement statement, List<BigInteger> x) {
    List<BigInteger> forms = statement.forms(ONE, shares(EXTREMES), x);

    assertThat(IntStream.range(0, 5).filter(i -> forms.get(i).signum() != 0)).containsExactly(form);
    assertThatThrownBy(() -> proveAndVerify(statement, EXTREMES, x))
        .hasMessageContaining("the equations do not hold");
  }

  private static void proveAndVerify(
      RsaStatement statement, List<Unigen.Place> places, List<BigInteger> x) throws ProofException {
    HedgedRandom hedge = new HedgedRandom(Seeded.random("masks"), FramedHash.label("test"));
    Opening share = new Opening(shares(places), hedge.ofSize(group.blinderSize()));
    IntegerProof.prove(group, statement, share, x, hedge)
        .verify(group, statement, group.commit(share.values(), share.blinder()));
  }

  /** The shares that lead to these places with no carry. Section 7.3 does not ask for primes. */
  private static List<BigInteger> shares(List<Unigen.Place> places) {
    return IntStream.range(0, 2)
        .mapToObj(i -> places.get(i).start().subtract(UNIGEN.seedShares(SEED).get(i)))
        .toList();
  }

  private static RsaStatement statement(List<Unigen.Place> places, BigInteger error) {
    BigInteger n =
        places.stream()
            .map(place -> UNIGEN.prime(ONE, place.start(), place.step()))
            .reduce(ONE, BigInteger::multiply);
    return new RsaStatement(UNIGEN, SEED, n.add(error));
  }

  private static Unigen.Place place(BigInteger start, BigInteger step) {
    return new Unigen.Place(ZERO, start, step);
  }

  /** The statement v·x = 0. */
  private static final class ZeroProduct implements IntegerProof.Statement {
    @Override
    public List<Integer> shareSizes() {
      return List.of(1);
    }

    @Override
    public List<Integer> witnessSizes() {
      return List.of(1);
    }

    @Override
    public List<BigInteger> forms(BigInteger one, List<BigInteger> v, List<BigInteger> x) {
      return List.of(v.get(0).multiply(x.get(0)));
    }

    @Override
    public FramedHash beginChallenge() {
      return FramedHash.label("test");
    }
  }
}
