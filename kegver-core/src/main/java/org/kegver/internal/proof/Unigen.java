package org.kegver.internal.proof;

import static java.math.BigInteger.ONE;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;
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

  /** The first usable prime of each window that a pair of shares picks, if all have one. */
  Optional<List<Place>> search(List<BigInteger> userShares, List<BigInteger> seedShares) {
    List<BigInteger> sums =
        IntStream.range(0, userShares.size())
            .mapToObj(i -> userShares.get(i).add(seedShares.get(i)))
            .toList();
    List<BigInteger> firsts =
        sums.stream().map(sum -> prime(ONE, sum.mod(starts), BigInteger.ZERO)).toList();
    List<OptionalInt> steps = PrimeSearch.leastSteps(firsts, window.intValue(), EXPONENT);
    List<Place> places = new ArrayList<>();
    for (int i = 0; i < sums.size(); i++) {
      if (steps.get(i).isEmpty()) {
        return Optional.empty();
      }
      BigInteger step = BigInteger.valueOf(steps.get(i).getAsInt());
      places.add(new Place(sums.get(i).divide(starts), sums.get(i).mod(starts), step));
    }
    return Optional.of(places);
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
