package org.kegver.internal.proof;

import static java.math.BigInteger.ONE;

import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.kegver.internal.primes.PrimeSearch;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.math.Integers;
import org.kegver.sibling.proof.FramedHash;

/**
 * Section 7.1: the user's share and the seed's share pick, together, the window in which a prime
 * must lie. Primes are written 4x + 3, so that windows count candidates.
 *
 * @param window W, the last step of a window
 * @param smallest X, the smallest x
 * @param starts L, the number of starts
 */
public record Unigen(BigInteger window, BigInteger smallest, BigInteger starts) {
  public static final BigInteger EXPONENT = BigInteger.valueOf(65537);

  private static final BigInteger THREE = BigInteger.valueOf(3);

  /** The secret position of a prime: its window's start, and its step within the window. */
  record Place(BigInteger carry, BigInteger start, BigInteger step) {
    @Override
    public String toString() {
      return "Place[secret]";
    }
  }

  /** The constants for primes of k bits and the window factor λ. */
  public static Unigen of(int k, int windowFactor) {
    BigInteger window = BigInteger.valueOf((347L * windowFactor * k + 999) / 1000);
    BigInteger smallest = Integers.isqrt(Integers.powerOfTwo(2 * k - 5)).add(ONE);
    return new Unigen(
        window, smallest, Integers.powerOfTwo(k - 2).subtract(smallest).subtract(window));
  }

  BigInteger lastStart() {
    return starts.subtract(ONE);
  }

  /** The size in bits of the user's shares v₁ and v₂. */
  List<Integer> shareSizes() {
    return List.of(lastStart().bitLength(), lastStart().bitLength());
  }

  /** The seed's shares u₁ and u₂. */
  List<BigInteger> seedShares(Bytes seed) {
    return FramedHash.label("start").add(seed).draw(2, starts);
  }

  /** The first usable prime of the window that the two shares pick, if it has one. */
  Optional<Place> search(BigInteger userShare, BigInteger seedShare) {
    BigInteger[] carryAndStart = userShare.add(seedShare).divideAndRemainder(starts);
    BigInteger start = carryAndStart[1];
    OptionalInt step =
        PrimeSearch.leastStep(prime(ONE, start, BigInteger.ZERO), window.intValue(), EXPONENT);
    return step.isPresent()
        ? Optional.of(new Place(carryAndStart[0], start, BigInteger.valueOf(step.getAsInt())))
        : Optional.empty();
  }

  /** A window's start, v + u·one − L·carry. {@code one} makes the proof's forms homogeneous. */
  BigInteger start(BigInteger one, BigInteger userShare, BigInteger seedShare, BigInteger carry) {
    return userShare.add(seedShare.multiply(one)).subtract(starts.multiply(carry));
  }

  /** The prime 4·(X·one + start + step) + 3·one. Outside the proof, {@code one} is 1. */
  BigInteger prime(BigInteger one, BigInteger start, BigInteger step) {
    return smallest.multiply(one).add(start).add(step).shiftLeft(2).add(THREE.multiply(one));
  }
}
