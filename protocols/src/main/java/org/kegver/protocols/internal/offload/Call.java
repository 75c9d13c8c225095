package org.kegver.protocols.internal.offload;

import java.math.BigInteger;
import java.util.List;

/**
 * A request to a server, which answers with one number for each item. The constructors enforce
 * {@link CallLimits}, and throw an {@code InputException} for a call that exceeds them.
 */
public sealed interface Call {
  int size();

  /** The modulus that this item's result is below. */
  BigInteger modulus(int item);

  /** A call that carries all its inputs, so that it can be computed without a held key. */
  sealed interface Complete extends Call {
    BigInteger compute(int item);

    /** A measure of the item's time; see {@link CallLimits#UNIT}. */
    long work(int item);
  }

  /** A call for e-th roots, each of which its caller can check. */
  sealed interface Roots extends Call {
    RsaPublicKey publicKey();

    List<BigInteger> values();

    @Override
    default int size() {
      return values().size();
    }

    @Override
    default BigInteger modulus(int item) {
      return publicKey().n();
    }
  }

  /** The paper's MODEXP and MODEXPARRAY: many bases, one exponent and one modulus. */
  record Powers(List<BigInteger> bases, BigInteger exponent, BigInteger modulus)
      implements Complete {
    public Powers {
      CallLimits.requireModulus(modulus);
      CallLimits.requireExponent(exponent, modulus);
      bases = checked(bases, modulus);
    }

    @Override
    public int size() {
      return bases.size();
    }

    @Override
    public BigInteger modulus(int item) {
      return modulus;
    }

    @Override
    public BigInteger compute(int item) {
      return new Power(bases.get(item), exponent, modulus).compute();
    }

    @Override
    public long work(int item) {
      return CallLimits.work(exponent.bitLength(), modulus.bitLength());
    }

    @Override
    public String toString() {
      return "powers modulo a number of " + modulus.bitLength() + " bits";
    }
  }

  /** The paper's MULTIMODEXPARRAY: each base has its own exponent and modulus. */
  record MultiPowers(List<Power> powers) implements Complete {
    public MultiPowers {
      CallLimits.requireLength(powers.size());
      powers = List.copyOf(powers);
    }

    @Override
    public int size() {
      return powers.size();
    }

    @Override
    public BigInteger modulus(int item) {
      return powers.get(item).modulus();
    }

    @Override
    public BigInteger compute(int item) {
      return powers.get(item).compute();
    }

    @Override
    public long work(int item) {
      return CallLimits.work(powers.get(item).exponent().bitLength(), modulus(item).bitLength());
    }
  }

  /** The paper's RSACRTEXP and RSACRTARRAY: roots by a key that goes with the call. */
  record SentKey(CrtKey key, List<BigInteger> values) implements Complete, Roots {
    public SentKey {
      values = checked(values, key.publicKey().n());
    }

    @Override
    public RsaPublicKey publicKey() {
      return key.publicKey();
    }

    @Override
    public BigInteger compute(int item) {
      return key.root(values.get(item));
    }

    @Override
    public long work(int item) {
      return key.work();
    }

    @Override
    public String toString() {
      return "roots by " + publicKey();
    }
  }

  /** Roots by a key that the server holds for this client (the paper's section 7). */
  record HeldKey(RsaPublicKey publicKey, List<BigInteger> values) implements Roots {
    public HeldKey {
      values = checked(values, publicKey.n());
    }

    @Override
    public String toString() {
      return "roots by " + publicKey;
    }
  }

  private static List<BigInteger> checked(List<BigInteger> bases, BigInteger modulus) {
    CallLimits.requireLength(bases.size());
    bases.forEach(base -> CallLimits.requireBase(base, modulus));
    return List.copyOf(bases);
  }
}
