package org.kegver.sibling.math;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * All expensive modular arithmetic. Public and secret exponents have separate methods: the public
 * ones are as fast as possible, and the secret ones take the same steps for all exponents of one
 * length.
 */
public interface Arithmetic {
  /** A back end outside this module, found as a service. */
  interface Provider {
    /** Empty if its library is not on this machine. */
    Optional<Arithmetic> load();
  }

  static Arithmetic current() {
    return BackEnds.CURRENT;
  }

  static Arithmetic java() {
    return JavaArithmetic.INSTANCE;
  }

  /** For people, such as "OpenSSL 3.0.19". */
  String name();

  /** Multiplication modulo an odd number above 1. */
  Ring<?> ring(BigInteger modulus);

  /** One power. Its time depends on the exponent, which is not negative. */
  BigInteger publicPower(BigInteger base, BigInteger exponent, BigInteger modulus);

  /**
   * The product of basesᵢ^exponentsᵢ, for secret exponents that are not negative and an odd
   * modulus.
   */
  BigInteger productOfSecretMagnitudes(
      List<BigInteger> bases, List<BigInteger> exponents, BigInteger modulus);

  /** The product for secret exponents. Its time shows each one's sign and length in words. */
  default BigInteger productOfSecretPowers(
      List<BigInteger> bases, List<BigInteger> exponents, BigInteger modulus) {
    return productOfSecretMagnitudes(
        invertWhereNegative(bases, exponents, modulus), magnitudes(exponents), modulus);
  }

  /**
   * One power, where the exponent or the odd modulus is secret. Its time shows the exponent's sign
   * and length in words.
   */
  default BigInteger secretPower(BigInteger base, BigInteger exponent, BigInteger modulus) {
    return productOfSecretPowers(List.of(base), List.of(exponent), modulus);
  }

  /**
   * Like {@link #secretPower} for each one, but faster. Powers gain most if they have the same
   * object as their modulus.
   */
  default List<BigInteger> secretPowers(List<SecretPower> powers) {
    return powers.stream()
        .map(power -> secretPower(power.base(), power.exponent(), power.modulus()))
        .toList();
  }

  /**
   * One power of a public base that is coprime to the odd, public modulus. Its time shows the
   * exponent's public size in bits, and neither its sign nor, within that size, its length.
   */
  default BigInteger paddedSecretPower(
      BigInteger base, BigInteger exponent, int size, BigInteger modulus) {
    return FixedWindows.signedPower(
            ring(SecretDigits.fillingWords(modulus)),
            base.mod(modulus),
            inverse(base, modulus),
            exponent,
            Math.max(size, exponent.bitLength()))
        .mod(modulus);
  }

  /**
   * Gives products of public powers of these bases, which are coprime to the odd modulus. It takes
   * one exponent for each base. Its tables grow with the longest exponent, so the caller must have
   * limited their size.
   */
  default PublicProducts fixedBases(List<BigInteger> bases, BigInteger modulus) {
    return new FixedBases<>(this, ring(modulus), bases, modulus);
  }

  /**
   * Gives products of secret powers of these bases, which are coprime to the odd, public modulus. A
   * base's tables cost about one ordinary power, and each power then costs a fifth of one.
   */
  default SecretProducts fixedBasesForSecrets(List<BigInteger> bases, BigInteger modulus) {
    return new SecretComb<>(this, ring(SecretDigits.fillingWords(modulus)), bases, modulus);
  }

  default BigInteger multiply(BigInteger a, BigInteger b, BigInteger modulus) {
    return a.multiply(b).mod(modulus);
  }

  default BigInteger product(Collection<BigInteger> values, BigInteger modulus) {
    return values.stream().reduce(BigInteger.ONE, (a, b) -> multiply(a, b, modulus));
  }

  /** The inverse of a value that is coprime to the modulus. */
  default BigInteger inverse(BigInteger value, BigInteger modulus) {
    return Euclid.inverse(value, modulus);
  }

  default BigInteger gcd(BigInteger a, BigInteger b) {
    return Euclid.gcd(a.abs().max(b.abs()), a.abs().min(b.abs()), quotient -> {});
  }

  /** Whether a secret, randomly chosen candidate is prime. */
  default boolean isProbablePrime(BigInteger candidate) {
    return MillerRabin.passes(this, candidate);
  }

  /** Whether the product of the values is coprime to the modulus. */
  default boolean allCoprime(List<BigInteger> values, BigInteger modulus) {
    Barrett barrett = new Barrett(modulus);
    BigInteger product = BigInteger.ONE;
    for (BigInteger value : values) {
      product = barrett.multiply(product, value);
    }
    return gcd(product, modulus).equals(BigInteger.ONE);
  }

  private List<BigInteger> invertWhereNegative(
      List<BigInteger> bases, List<BigInteger> exponents, BigInteger modulus) {
    if (bases.size() != exponents.size()) {
      throw new IllegalArgumentException("each base needs one exponent");
    }
    List<BigInteger> signed = new ArrayList<>();
    for (int i = 0; i < bases.size(); i++) {
      signed.add(
          exponents.get(i).signum() < 0
              ? inverse(bases.get(i), modulus)
              : bases.get(i).mod(modulus));
    }
    return signed;
  }

  private static List<BigInteger> magnitudes(List<BigInteger> exponents) {
    return exponents.stream().map(BigInteger::abs).toList();
  }

  /** A power to compute, with an exponent that is not negative and an odd modulus. */
  record SecretPower(BigInteger base, BigInteger exponent, BigInteger modulus) {
    @Override
    public String toString() {
      return "SecretPower[secret]";
    }
  }

  /** Products of public powers of some fixed bases. It is safe across threads. */
  interface PublicProducts extends Function<List<BigInteger>, BigInteger> {
    /** The product, times a power of one more base, whose exponent is not negative. */
    BigInteger timesPower(List<BigInteger> exponents, BigInteger base, BigInteger exponent);

    @Override
    default BigInteger apply(List<BigInteger> exponents) {
      return timesPower(exponents, BigInteger.ONE, BigInteger.ZERO);
    }
  }

  /** Products of secret powers of some fixed bases. It is safe across threads. */
  interface SecretProducts {
    /**
     * Takes an exponent of either sign for each base, and its public size in bits. The time shows
     * only the sizes, and the length of any exponent that exceeds its size.
     */
    BigInteger product(List<BigInteger> exponents, List<Integer> sizes);
  }

  /**
   * The integers modulo one odd number, in a back end's own form. A ring is safe across threads,
   * and so is a residue while nothing writes to it.
   *
   * @param <T> a mutable residue
   */
  interface Ring<T> {
    /** A new residue, for a value that is not negative. */
    T enter(BigInteger value);

    /** The residue's value, below the modulus. */
    BigInteger leave(T residue);

    /** A new residue a·b. */
    T product(T a, T b);

    /** Multiplies the first residue, in place, by the second, which may be the same one. */
    void multiplyInto(T target, T factor);

    /** A copy of the residue in the ring's own layout. All copies have one length. */
    long[] words(T residue);

    /** Sets a residue from such a copy, in a time that does not depend on it. */
    void load(T target, long[] words);
  }
}
