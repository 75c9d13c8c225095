package org.kegver.protocols.internal.sharedkey.twoparty;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.kegver.protocols.internal.sharedkey.keygen.PrimeLayout;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.proof.FramedHash;
import org.kegver.sibling.proof.IntegerProof;
import org.kegver.sibling.proof.RangeEquation;

/**
 * Statement: a party's committed x and y are in [0, R), and all that it revealed after the
 * challenge c follows from what it had committed to. With σ₁ + σ₂ ≡ c·n, the two statements show
 * that n = p·q.
 *
 * <p>Party 0 has committed to (x, y, a, b, u), and party 1 to (x, y, v), where u + v ≡ a·q₂ + b·p₂
 * unless someone cheated. They need not prove that: an error fixed before c fits at most one c.
 */
record ProductStatement(PrimeLayout layout, int party, Revealed revealed)
    implements IntegerProof.Statement {
  private static final int QUOTIENT_SPARE_BITS = 6;

  /** The witness begins with a root and a rest for x, and for y. The quotients follow. */
  private static final int RANGE_WITNESSES = 4;

  /**
   * What both parties know. Lists are by party.
   *
   * @param context a hash of the run, the place in it, and both parties' parameters
   * @param remainders each s mod e, or none where no shares of d are wanted
   */
  record Revealed(
      Bytes context,
      BigInteger n,
      List<BigInteger> commitments,
      BigInteger c,
      BigInteger alpha,
      BigInteger beta,
      List<BigInteger> remainders,
      List<BigInteger> sigmas) {}

  /** A congruence: the value, which has degree 2, is a multiple of the modulus. */
  private record Multiple(BigInteger value, BigInteger modulus) {}

  /** The sizes in bits of what a party commits to. */
  static List<Integer> sizes(PrimeLayout layout, int party) {
    List<Integer> sizes =
        new ArrayList<>(Collections.nCopies(2, layout.shareBound().subtract(ONE).bitLength()));
    sizes.addAll(Collections.nCopies(party == 0 ? 3 : 1, layout.fieldPrime().bitLength()));
    return sizes;
  }

  @Override
  public List<Integer> shareSizes() {
    return sizes(layout, party);
  }

  @Override
  public List<Integer> witnessSizes() {
    int quotients = (revealed.remainders().isEmpty() ? 0 : 1) + (party == 0 ? 3 : 1);
    List<Integer> sizes =
        new ArrayList<>(Collections.nCopies(RANGE_WITNESSES, range().witnessSize()));
    sizes.addAll(Collections.nCopies(quotients, layout.k() + QUOTIENT_SPARE_BITS));
    return sizes;
  }

  /** The witness for committed values that make the statement true. */
  List<BigInteger> witness(List<BigInteger> values) {
    List<BigInteger> witness = new ArrayList<>(range().witness(values.get(0)));
    witness.addAll(range().witness(values.get(1)));
    multiples(ONE, values)
        .forEach(multiple -> witness.add(multiple.value().divide(multiple.modulus())));
    return witness;
  }

  @Override
  public List<BigInteger> forms(BigInteger one, List<BigInteger> values, List<BigInteger> witness) {
    List<BigInteger> forms = new ArrayList<>();
    forms.add(range().form(one, values.get(0), witness.get(0), witness.get(1)));
    forms.add(range().form(one, values.get(1), witness.get(2), witness.get(3)));
    int quotient = RANGE_WITNESSES;
    for (Multiple multiple : multiples(one, values)) {
      forms.add(
          multiple
              .value()
              .subtract(one.multiply(multiple.modulus()).multiply(witness.get(quotient++))));
    }
    return forms;
  }

  private List<Multiple> multiples(BigInteger one, List<BigInteger> values) {
    BigInteger x = values.get(0);
    BigInteger y = values.get(1);
    List<Multiple> multiples = new ArrayList<>();
    if (!revealed.remainders().isEmpty()) {
      multiples.add(
          new Multiple(excess(one, x.add(y), revealed.remainders().get(party)), PrimeLayout.E));
    }
    BigInteger c = revealed.c();
    BigInteger sigma = revealed.sigmas().get(party);
    BigInteger p = part(one, x);
    BigInteger q = part(one, y);
    BigInteger product = c.multiply(p).multiply(q);
    BigInteger Q = layout.fieldPrime();
    if (party == 0) {
      multiples.add(
          new Multiple(excess(one, c.multiply(p).add(values.get(2)), revealed.alpha()), Q));
      multiples.add(
          new Multiple(excess(one, c.multiply(q).add(values.get(3)), revealed.beta()), Q));
      multiples.add(new Multiple(product.add(excess(one, values.get(4).negate(), sigma)), Q));
    } else {
      BigInteger linear = revealed.alpha().multiply(q).add(revealed.beta().multiply(p));
      multiples.add(
          new Multiple(product.add(excess(one, linear.subtract(values.get(2)), sigma)), Q));
    }
    return multiples;
  }

  /** {@link PrimeLayout#part}, with its constant raised to degree 1. */
  private BigInteger part(BigInteger one, BigInteger share) {
    return layout.part(share, false).add(one.multiply(layout.part(ZERO, party == 0)));
  }

  /** one·(linear − constant·one). The integer proof checks only terms of degree exactly 2. */
  private static BigInteger excess(BigInteger one, BigInteger linear, BigInteger constant) {
    return one.multiply(linear.subtract(constant.multiply(one)));
  }

  private RangeEquation range() {
    return new RangeEquation(layout.shareBound().subtract(ONE));
  }

  @Override
  public FramedHash beginChallenge() {
    return FramedHash.label("shared/product")
        .add(revealed.context())
        .add(BigInteger.valueOf(party))
        .add(revealed.n())
        .addAll(revealed.commitments())
        .addAll(List.of(revealed.c(), revealed.alpha(), revealed.beta()))
        .addAll(revealed.remainders())
        .addAll(revealed.sigmas());
  }
}
