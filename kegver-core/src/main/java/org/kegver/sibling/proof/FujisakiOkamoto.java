package org.kegver.sibling.proof;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;
import static org.kegver.sibling.proof.ProofException.require;

import java.math.BigInteger;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.kegver.internal.proof.SetupProof;
import org.kegver.sibling.math.Arithmetic;

/**
 * Commitments to up to 12 integers: Com(x₁…xₘ; w) = g₁^x₁ ··· gₘ^xₘ · h^w mod N.
 *
 * <p>They bind whoever lacks the {@link Trapdoor}. They hide only if every gᵢ is a power of h,
 * which is what the {@link SetupProof} shows.
 */
public final class FujisakiOkamoto {
  public static final int GENERATORS = 12;
  public static final int MIN_BITS = 2048;
  public static final int MAX_BITS = 4096;

  private static final int HIDING_BITS = 128;

  private final BigInteger modulus;
  private final BigInteger h;
  private final List<BigInteger> generators;
  private final Optional<TrapdoorPowers> shortcut;
  private Arithmetic.@Nullable PublicProducts tables;
  private Arithmetic.@Nullable SecretProducts secretTables;

  public FujisakiOkamoto(BigInteger modulus, BigInteger h, List<BigInteger> generators) {
    this(modulus, h, generators, Optional.empty());
  }

  private FujisakiOkamoto(
      BigInteger modulus,
      BigInteger h,
      List<BigInteger> generators,
      Optional<TrapdoorPowers> shortcut) {
    this.modulus = modulus;
    this.h = h;
    this.generators = List.copyOf(generators);
    this.shortcut = shortcut;
  }

  /** The same group, using the trapdoor to compute commitments to public values faster. */
  public FujisakiOkamoto withTrapdoor(Trapdoor trapdoor, SecureRandom random)
      throws ProofException {
    return new FujisakiOkamoto(
        modulus, h, generators, Optional.of(new TrapdoorPowers(this, trapdoor, random)));
  }

  public boolean hasTrapdoor() {
    return shortcut.isPresent();
  }

  public BigInteger modulus() {
    return modulus;
  }

  public BigInteger h() {
    return h;
  }

  public List<BigInteger> generators() {
    return generators;
  }

  /** The checks of section 4 that everyone makes who loads parameters. */
  public void check() throws ProofException {
    int bits = modulus.bitLength();
    require(modulus.signum() > 0 && modulus.testBit(0), "the modulus is not odd and positive");
    require(
        bits >= MIN_BITS && bits <= MAX_BITS,
        "the modulus has " + bits + " bits, not " + MIN_BITS + " to " + MAX_BITS);
    List<BigInteger> bases = bases();
    for (BigInteger base : bases) {
      require(
          base.compareTo(ONE) > 0 && base.compareTo(modulus.subtract(ONE)) < 0,
          "a generator is out of range");
    }
    require(
        Arithmetic.java().allCoprime(bases, modulus),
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

  /** Commits to secret values. The time shows their public sizes in bits, and not their own. */
  public BigInteger commit(List<BigInteger> values, List<Integer> sizes, BigInteger blinder) {
    return secretTables()
        .product(forAllBases(values, ZERO, blinder), forAllBases(sizes, 0, blinderSize()));
  }

  /** Commits to masks. The time shows their lengths, as a proof's responses do anyway. */
  public BigInteger commit(List<BigInteger> masks, BigInteger blinder) {
    return commit(masks, masks.stream().map(BigInteger::bitLength).toList(), blinder);
  }

  /** Com of public values, whose size the caller has bounded. */
  public BigInteger commitPublic(List<BigInteger> values, BigInteger blinder) {
    if (shortcut.isPresent()) {
      return shortcut.orElseThrow().commit(values, blinder);
    }
    return tables().apply(forAllBases(values, ZERO, blinder));
  }

  /** Recomputes the prover's mask commitment as Com(responses; blinder)·commitment^challenge. */
  public BigInteger recommit(
      List<BigInteger> responses, BigInteger blinder, BigInteger commitment, BigInteger challenge) {
    if (shortcut.isEmpty()) {
      return tables().timesPower(forAllBases(responses, ZERO, blinder), commitment, challenge);
    }
    Arithmetic arithmetic = Arithmetic.current();
    return arithmetic.multiply(
        commitPublic(responses, blinder),
        arithmetic.publicPower(commitment, challenge, modulus),
        modulus);
  }

  private synchronized Arithmetic.PublicProducts tables() {
    if (tables == null) {
      tables = Arithmetic.current().fixedBases(bases(), modulus);
    }
    return tables;
  }

  private synchronized Arithmetic.SecretProducts secretTables() {
    if (secretTables == null) {
      secretTables = Arithmetic.current().fixedBasesForSecrets(bases(), modulus);
    }
    return secretTables;
  }

  private List<BigInteger> bases() {
    return forAllBases(generators, ONE, h);
  }

  /** One item for each generator, of which only the first few are given, and then one for h. */
  private <T> List<T> forAllBases(List<T> first, T others, T forH) {
    List<T> all = new ArrayList<>(first);
    all.addAll(Collections.nCopies(generators.size() - first.size(), others));
    all.add(forH);
    return all;
  }

  /** The secret contents of a commitment. */
  public record Opening(List<BigInteger> values, BigInteger blinder) {
    public Opening {
      values = List.copyOf(values);
    }

    @Override
    public String toString() {
      return "Opening[secret]";
    }
  }
}
