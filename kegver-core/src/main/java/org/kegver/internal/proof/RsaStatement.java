package org.kegver.internal.proof;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.proof.FramedHash;
import org.kegver.sibling.proof.IntegerProof;
import org.kegver.sibling.proof.RangeEquation;

/**
 * Section 7.2. Statement: n is the product of two numbers, each in the window that a committed
 * share and the seed pick. That they are primes is left to the {@link BlumProof}.
 */
final class RsaStatement implements IntegerProof.Statement {
  /** Each prime has a carry, a step, and a root and a rest for both its start and its step. */
  static final int WITNESSES_PER_PRIME = 6;

  private final Unigen unigen;
  private final Bytes seed;
  private final BigInteger n;
  private final List<BigInteger> seedShares;
  private final RangeEquation startRange;
  private final RangeEquation stepRange;

  RsaStatement(Unigen unigen, Bytes seed, BigInteger n) {
    this.unigen = unigen;
    this.seed = seed;
    this.n = n;
    this.seedShares = unigen.seedShares(seed);
    this.startRange = new RangeEquation(unigen.lastStart());
    this.stepRange = new RangeEquation(unigen.window());
  }

  /** The witness x for the places of the two primes. */
  List<BigInteger> witness(List<Unigen.Place> places) {
    List<BigInteger> x = new ArrayList<>();
    for (Unigen.Place place : places) {
      x.add(place.carry());
      x.add(place.step());
      x.addAll(startRange.witness(place.start()));
      x.addAll(stepRange.witness(place.step()));
    }
    return x;
  }

  @Override
  public List<Integer> shareSizes() {
    return unigen.shareSizes();
  }

  @Override
  public List<Integer> witnessSizes() {
    int ofStart = startRange.witnessSize();
    int ofStep = stepRange.witnessSize();
    List<Integer> sizes = List.of(1, unigen.window().bitLength(), ofStart, ofStart, ofStep, ofStep);
    return Stream.concat(sizes.stream(), sizes.stream()).toList();
  }

  @Override
  public List<BigInteger> forms(BigInteger one, List<BigInteger> v, List<BigInteger> x) {
    List<BigInteger> forms = new ArrayList<>();
    BigInteger product = BigInteger.ONE;
    for (int i = 0; i < 2; i++) {
      List<BigInteger> own = x.subList(i * WITNESSES_PER_PRIME, (i + 1) * WITNESSES_PER_PRIME);
      BigInteger carry = own.get(0);
      BigInteger step = own.get(1);
      BigInteger start = unigen.start(one, v.get(i), seedShares.get(i), carry);
      forms.add(startRange.form(one, start, own.get(2), own.get(3)));
      forms.add(stepRange.form(one, step, own.get(4), own.get(5)));
      product = product.multiply(unigen.prime(one, start, step));
    }
    forms.add(product.subtract(n.multiply(one).multiply(one)));
    return forms;
  }

  /** The seed already depends on the parameters, the key's size and Cv, so they are not added. */
  @Override
  public FramedHash beginChallenge() {
    return FramedHash.label("challenge").add(seed).add(n);
  }
}
