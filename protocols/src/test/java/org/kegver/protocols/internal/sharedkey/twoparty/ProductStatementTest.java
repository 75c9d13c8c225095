package org.kegver.protocols.internal.sharedkey.twoparty;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.TEN;
import static java.math.BigInteger.ZERO;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.kegver.Seeded;
import org.kegver.protocols.internal.sharedkey.keygen.PrimeLayout;
import org.kegver.protocols.internal.sharedkey.twoparty.ProductStatement.Revealed;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.proof.FramedHash;
import org.kegver.sibling.proof.FujisakiOkamoto;
import org.kegver.sibling.proof.FujisakiOkamoto.Opening;
import org.kegver.sibling.proof.HedgedRandom;
import org.kegver.sibling.proof.IntegerProof;
import org.kegver.sibling.proof.ProofException;
import org.kegver.sibling.proof.RangeEquation;

/** Each form of the proof is false once, alone. */
class ProductStatementTest {
  private static final PrimeLayout LAYOUT = new PrimeLayout(512, 2);
  private static final BigInteger Q = LAYOUT.fieldPrime();
  private static final BigInteger R = LAYOUT.shareBound();
  private static final FujisakiOkamoto GROUP = Pairs.groups(0).own();

  private final Random random = new Random(7);
  private final BigInteger c = new BigInteger(128, random);
  private final BigInteger a = new BigInteger(511, random);
  private final BigInteger b = new BigInteger(511, random);
  private final BigInteger u = new BigInteger(511, random);

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void bothEndsOfTheRangeAreProved(int party) throws ProofException {
    List<BigInteger> values = values(party, ZERO, R.subtract(ONE));
    ProductStatement statement = statement(party, values, "");

    verify(statement, values, statement.witness(values));
    assertThat(statement.forms(ONE, values, statement.witness(values)))
        .hasSize(party == 0 ? 6 : 4)
        .containsOnly(ZERO);
  }

  @ParameterizedTest
  @CsvSource({"0, w, 2", "0, alpha, 3", "0, beta, 4", "0, sigma, 5", "1, w, 2", "1, sigma, 3"})
  void aFalseValueFailsItsOwnForm(int party, String lie, int form) {
    List<BigInteger> values = values(party, R.shiftRight(1), R.shiftRight(2));
    ProductStatement statement = statement(party, values, lie);

    assertOnlyFalse(form, statement, values, statement.witness(values));
  }

  @ParameterizedTest
  @CsvSource({"0, 0, true", "0, 1, false", "1, 0, false", "1, 1, true"})
  void aShareJustOutOfRangeFailsItsOwnFormOrTheBoundOnTheRest(int party, int share, boolean above) {
    BigInteger outside = above ? R : ONE.negate();
    List<BigInteger> values = values(party, share == 0 ? outside : TEN, share == 1 ? outside : TEN);
    ProductStatement statement = statement(party, values, "");
    // Root and rest start at zero, and each quotient is what is left of its form.
    List<BigInteger> witness =
        new ArrayList<>(Collections.nCopies(statement.witnessSizes().size(), ZERO));
    List<BigInteger> left = statement.forms(ONE, values, witness);
    for (int form = 2; form < left.size(); form++) {
      witness.set(form + 2, left.get(form).divide(form == 2 ? PrimeLayout.E : Q));
    }
    List<BigInteger> inside = new RangeEquation(R.subtract(ONE)).witness(TEN);
    witness.set(2 - 2 * share, inside.get(0));
    witness.set(3 - 2 * share, inside.get(1));
    assertOnlyFalse(share, statement, values, witness);

    witness.set(2 * share + 1, left.get(share));
    assertThat(statement.forms(ONE, values, witness)).containsOnly(ZERO);
    assertThatThrownBy(() -> verify(statement, values, witness))
        .hasMessage("a response is out of range");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void everyTermHasDegreeTwo(int party) {
    List<BigInteger> values = values(party, a, b);
    ProductStatement statement = statement(party, values, "");
    List<BigInteger> witness =
        statement.witnessSizes().stream().map(size -> new BigInteger(size, random)).toList();

    assertThat(statement.forms(TEN, times(10, values), times(10, witness)))
        .isEqualTo(times(100, statement.forms(ONE, values, witness)));
  }

  @Test
  void theChallengeCoversThePartyAndAllThatWasRevealed() {
    Set<Bytes> challenges = new HashSet<>();
    for (int changed = 0; changed < 13; changed++) {
      BigInteger[] v = new BigInteger[13];
      Arrays.fill(v, ZERO);
      v[changed] = ONE;
      Revealed revealed =
          new Revealed(
              FramedHash.item(v[0]),
              v[1],
              List.of(v[2], v[3]),
              v[4],
              v[5],
              v[6],
              List.of(v[7], v[8]),
              List.of(v[9], v[10]));
      challenges.add(
          new ProductStatement(LAYOUT, v[11].intValue(), revealed).beginChallenge().hash(16));
    }
    assertThat(challenges).hasSize(13);
  }

  private static void assertOnlyFalse(
      int form, ProductStatement statement, List<BigInteger> values, List<BigInteger> witness) {
    List<BigInteger> forms = statement.forms(ONE, values, witness);
    assertThat(IntStream.range(0, forms.size()).filter(i -> forms.get(i).signum() != 0))
        .containsExactly(form);
    assertThatThrownBy(() -> verify(statement, values, witness))
        .hasMessage("the equations do not hold");
  }

  private static void verify(
      ProductStatement statement, List<BigInteger> values, List<BigInteger> witness)
      throws ProofException {
    HedgedRandom hedge = new HedgedRandom(Seeded.random("masks"), FramedHash.label("test"));
    IntegerProof.prove(GROUP, statement, new Opening(values, TEN), witness, hedge)
        .verify(GROUP, statement, GROUP.commit(values, TEN));
  }

  private List<BigInteger> values(int party, BigInteger x, BigInteger y) {
    return party == 0 ? List.of(x, y, a, b, u) : List.of(x, y, u);
  }

  /** What that party reveals, by the formulas of the doc, with one value too large by 1. */
  private ProductStatement statement(int party, List<BigInteger> values, String lie) {
    BigInteger p = LAYOUT.part(values.get(0), party == 0);
    BigInteger q = LAYOUT.part(values.get(1), party == 0);
    BigInteger alpha = party == 0 ? c.multiply(p).add(a).mod(Q) : a;
    BigInteger beta = party == 0 ? c.multiply(q).add(b).mod(Q) : b;
    BigInteger cross = party == 0 ? ZERO : alpha.multiply(q).add(beta.multiply(p));
    BigInteger sigma = c.multiply(p).multiply(q).add(cross).subtract(u).mod(Q);
    BigInteger w = values.get(0).add(values.get(1)).mod(PrimeLayout.E);
    Function<String, BigInteger> off = name -> name.equals(lie) ? ONE : ZERO;
    return new ProductStatement(
        LAYOUT,
        party,
        new Revealed(
            Bytes.EMPTY,
            ONE,
            List.of(ONE, ONE),
            c,
            alpha.add(off.apply("alpha")),
            beta.add(off.apply("beta")),
            Collections.nCopies(2, w.add(off.apply("w"))),
            Collections.nCopies(2, sigma.add(off.apply("sigma")))));
  }

  private static List<BigInteger> times(int factor, List<BigInteger> values) {
    return values.stream().map(BigInteger.valueOf(factor)::multiply).toList();
  }
}
