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
   * The paper sends a random base, which hides nothing from the server. A fixed base rejects
   * composites just as well, and the client's own primality test makes the final decision.
   */
  static final BigInteger BASE = TWO;

  /** A mask this much longer than a secret hides it to within 2^−128. */
  static final int HIDING_BITS = 128;

  /** An attempt, and each server's powers for it. */
  record Answered(Attempt attempt, List<List<BigInteger>> powers) {
    boolean passes() {
      return attempt.test().test(powers);
    }
  }

  List<Power> questions(int server) {
    return exponents.get(server).stream().map(each -> new Power(BASE, each, modulus)).toList();
  }

  /** Whether a server's powers are right modulo the candidates, the only part that tests use. */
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

  /** The client's own primality test, which depends on no server. */
  boolean isConfirmed() {
    return candidates.stream().allMatch(Arithmetic.current()::isProbablePrime);
  }

  @Override
  public String toString() {
    return "Attempt[secret]";
  }
}
