package org.kegver.sibling.proof;

import static java.math.BigInteger.ONE;
import static org.kegver.sibling.proof.ProofException.require;

import java.math.BigInteger;
import java.security.SecureRandom;
import java.util.List;
import org.kegver.internal.primes.Crt;
import org.kegver.sibling.math.Arithmetic;

/**
 * Commitments by way of the trapdoor: Com(x; w) = h^(Σ aᵢ·xᵢ + w), which is one power for each
 * prime (the paper's section 6). The values are the very same as without it.
 */
final class TrapdoorPowers {
  private final BigInteger h;
  private final List<BigInteger> logarithms;
  private final Crt crt;
  private final SecureRandom random;

  /** Validates the trapdoor against the group, so that a damaged one cannot change a verdict. */
  TrapdoorPowers(FujisakiOkamoto group, Trapdoor trapdoor, SecureRandom random)
      throws ProofException {
    Arithmetic arithmetic = Arithmetic.current();
    BigInteger p = trapdoor.p();
    BigInteger q = trapdoor.q();
    require(
        p.min(q).compareTo(ONE) > 0
            && p.multiply(q).equals(group.modulus())
            && arithmetic.gcd(p, q).equals(ONE),
        "its primes are not those of the modulus");
    for (BigInteger prime : List.of(p, q)) {
      require(
          arithmetic.secretPower(group.h(), prime.subtract(ONE), prime).equals(ONE),
          "its factors are not primes");
    }
    require(
        trapdoor.powers(group.h(), trapdoor.logarithms()).equals(group.generators()),
        "its logarithms are not those of the generators");
    this.h = group.h();
    this.logarithms = trapdoor.logarithms();
    this.crt = new Crt(p, q);
    this.random = random;
  }

  /** Blinds the exponent, because it is secret and the request's sender chooses the values. */
  BigInteger commit(List<BigInteger> values, BigInteger blinder) {
    BigInteger exponent = blinder;
    for (int i = 0; i < values.size(); i++) {
      exponent = exponent.add(logarithms.get(i).multiply(values.get(i)));
    }
    return crt.blindedPower(h, exponent, random);
  }
}
