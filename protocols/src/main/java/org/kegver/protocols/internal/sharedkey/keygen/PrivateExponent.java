package org.kegver.protocols.internal.sharedkey.keygen;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;

import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import org.kegver.protocols.internal.sharedkey.run.Run;
import org.kegver.protocols.internal.transport.message.MessageWriter;
import org.kegver.sibling.math.Arithmetic;

/**
 * Additive shares of d. Each server writes its s as e·h + w and reveals w. With f = 4(K − Σw) and ζ
 * = −1/f mod e, d = (1 + ζf)/e − 4ζ·Σh exactly, so everyone learns φ mod e and nothing more.
 *
 * @param publicTerm (1 + ζf)/e
 * @param share −4ζh. A power to h alone would factor n, so h is kept nowhere.
 */
public record PrivateExponent(BigInteger publicTerm, BigInteger share) {
  /** This server's w. */
  public static BigInteger remainder(Candidate candidate) {
    return candidate.s().mod(PrimeLayout.E);
  }

  /** Reveals the remainders, and goes on as {@link #of}. */
  public static Optional<PrivateExponent> derive(Run run, PrimeLayout layout, Candidate candidate) {
    MessageWriter own = new MessageWriter().below(remainder(candidate), PrimeLayout.E);
    return of(
        layout, candidate, run.exchange("remainder", own, party -> in -> in.below(PrimeLayout.E)));
  }

  /** Empty if e divides φ, so that there is no d. */
  public static Optional<PrivateExponent> of(
      PrimeLayout layout, Candidate candidate, List<BigInteger> remainders) {
    BigInteger e = PrimeLayout.E;
    BigInteger f =
        layout
            .quarter(candidate.n())
            .subtract(remainders.stream().reduce(ZERO, BigInteger::add))
            .shiftLeft(2);
    if (f.mod(e).signum() == 0) {
      return Optional.empty();
    }
    BigInteger zeta = e.subtract(Arithmetic.java().inverse(f.mod(e), e));
    return Optional.of(
        new PrivateExponent(
            zeta.multiply(f).add(ONE).divide(e),
            zeta.multiply(candidate.s().divide(e)).shiftLeft(2).negate()));
  }

  @Override
  public String toString() {
    return "PrivateExponent[secret]";
  }
}
