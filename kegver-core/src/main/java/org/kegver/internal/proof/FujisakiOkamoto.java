package org.kegver.internal.proof;

import static java.math.BigInteger.ONE;
import static org.kegver.internal.proof.ProofException.require;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import org.kegver.internal.math.Arithmetic;

/**
 * Commitments to up to 12 integers: Com(x₁…xₘ; w) = g₁^x₁ ··· gₘ^xₘ · h^w mod N.
 *
 * <p>They bind whoever lacks the {@link Trapdoor}. They hide only if every gᵢ is a power of h,
 * which is what the {@link SetupProof} shows.
 */
public record FujisakiOkamoto(BigInteger modulus, BigInteger h, List<BigInteger> generators) {
  public static final int GENERATORS = 12;
  public static final int MIN_BITS = 2048;
  public static final int MAX_BITS = 4096;

  private static final int HIDING_BITS = 128;

  public FujisakiOkamoto {
    generators = List.copyOf(generators);
  }

  /** The checks of section 4 that everyone makes who loads parameters. */
  public void check() throws ProofException {
    int bits = modulus.bitLength();
    require(modulus.signum() > 0 && modulus.testBit(0), "the modulus is not odd and positive");
    require(
        bits >= MIN_BITS && bits <= MAX_BITS,
        "the modulus has " + bits + " bits, not " + MIN_BITS + " to " + MAX_BITS);
    List<BigInteger> bases = bases(GENERATORS);
    for (BigInteger base : bases) {
      require(
          base.compareTo(ONE) > 0 && base.compareTo(modulus.subtract(ONE)) < 0,
          "a generator is out of range");
    }
    require(
        Arithmetic.current().allCoprime(bases, modulus),
        "a generator shares a factor with the modulus");
  }

  /** The size of a blinder, in bits. */
  public int blinderSize() {
    return modulus.bitLength() + HIDING_BITS;
  }

  /** Whether the value is in (0, N), as every commitment is. */
  public boolean isInRange(BigInteger commitment) {
    return commitment.signum() > 0 && commitment.compareTo(modulus) < 0;
  }

  /** Commits to secret values. */
  public BigInteger commit(List<BigInteger> values, BigInteger blinder) {
    return Arithmetic.current()
        .productOfSecretPowers(bases(values.size()), append(values, blinder), modulus);
  }

  /** Com of public values. */
  BigInteger commitPublic(List<BigInteger> values, BigInteger blinder) {
    return Arithmetic.current()
        .productOfPublicPowers(bases(values.size()), append(values, blinder), modulus);
  }

  /** Com(responses; blinder)·commitment^challenge: a prover's commitment to its masks, again. */
  BigInteger recommit(
      List<BigInteger> responses, BigInteger blinder, BigInteger commitment, BigInteger challenge) {
    return Arithmetic.current()
        .productOfPublicPowers(
            append(bases(responses.size()), commitment),
            append(append(responses, blinder), challenge),
            modulus);
  }

  private List<BigInteger> bases(int count) {
    return append(generators.subList(0, count), h);
  }

  private static List<BigInteger> append(List<BigInteger> list, BigInteger last) {
    List<BigInteger> longer = new ArrayList<>(list);
    longer.add(last);
    return longer;
  }
}
