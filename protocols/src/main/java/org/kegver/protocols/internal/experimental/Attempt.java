package org.kegver.protocols.internal.experimental;

import static java.math.BigInteger.TWO;

import java.math.BigInteger;
import java.util.List;
import java.util.function.Predicate;
import org.kegver.protocols.internal.offload.Power;
import org.kegver.sibling.math.Arithmetic;

/**
 * One try at a key. A server sees the modulus and its own exponents, and nothing else.
 *
 * @param candidates the secret factors of the modulus that must be prime
 * @param exponents for each server, those to which it is to raise {@link #BASE}
 * @param test given each server's powers, whether the candidates look prime
 */
record Attempt(
    List<BigInteger> candidates,
    BigInteger modulus,
    List<List<BigInteger>> exponents,
    Predicate<List<List<BigInteger>>> test) {
  /**
   * The paper draws a base and sends it, so it hides nothing. A fixed one filters as well, and the
   * client's own test has the last word.
   */
  static final BigInteger BASE = TWO;

  /** A mask this much longer than a secret hides it to within 2^−128. */
  static final int HIDING_BITS = 128;

  List<Power> questions(int server) {
    return exponents.get(server).stream().map(each -> new Power(BASE, each, modulus)).toList();
  }

  /** Whether the server's powers are right modulo the candidates, which is all that tests use. */
  boolean isRight(int server, List<BigInteger> powers) {
    for (BigInteger candidate : candidates) {
      for (int i = 0; i < powers.size(); i++) {
        BigInteger right =
            Arithmetic.current().secretPower(BASE, exponents.get(server).get(i), candidate);
        if (!powers.get(i).mod(candidate).equals(right)) {
          return false;
        }
      }
    }
    return true;
  }

  /** The client's own verdict, in which no server has a part. */
  boolean isConfirmed() {
    return candidates.stream().allMatch(Arithmetic.current()::isProbablePrime);
  }

  @Override
  public String toString() {
    return "Attempt[secret]";
  }
}
