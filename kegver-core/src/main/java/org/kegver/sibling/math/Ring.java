package org.kegver.sibling.math;

import java.math.BigInteger;

/**
 * The integers modulo one odd number, in a back end's own form. A ring is safe across threads, and
 * so is a residue while nothing writes to it.
 *
 * @param <T> a mutable residue
 */
public interface Ring<T> {
  /** A new residue, for a value that is not negative. */
  T enter(BigInteger value);

  /** The residue's value, below the modulus. */
  BigInteger leave(T residue);

  /** A new residue a·b. */
  T product(T a, T b);

  /** Multiplies the first residue, in place, by the second, which may be the same one. */
  void multiplyInto(T target, T factor);
}
