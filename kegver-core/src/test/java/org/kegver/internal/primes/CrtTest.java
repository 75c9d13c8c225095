package org.kegver.internal.primes;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.TWO;
import static java.math.BigInteger.ZERO;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.security.SecureRandom;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.kegver.Seeded;

class CrtTest {
  private static final BigInteger P = TWO.pow(1279).subtract(ONE);
  private static final BigInteger Q = TWO.pow(607).subtract(ONE);
  private static final BigInteger ORDER = P.subtract(ONE);

  /** Those just above and just below the order would reduce to very different lengths. */
  private static final List<BigInteger> EXPONENTS =
      List.of(ZERO, ORDER.add(TWO.pow(64)), ORDER.subtract(TWO.pow(64)), TWO.pow(6000).negate());

  private final SecureRandom random = Seeded.random("blinding");

  @Test
  void blindedExponentsDifferEachTimeAndAreAllOfOneLengthInWords() {
    for (BigInteger exponent : EXPONENTS) {
      BigInteger blinded = Crt.blind(exponent, P, random);

      assertThat(blinded.bitLength()).isBetween(P.bitLength() + 126, P.bitLength() + 128);
      assertThat(blinded).isNotEqualTo(Crt.blind(exponent, P, random));
    }
  }

  @Test
  void paddedExponentsHaveOneLengthInWordsForEverySizeOfPrime() {
    for (int bits = 1020; bits < 1090; bits++) {
      for (BigInteger prime : List.of(TWO.pow(bits).subtract(ONE), TWO.pow(bits).add(ONE))) {
        assertThat((Crt.pad(ZERO, prime).bitLength() + 63) / 64)
            .isEqualTo((Crt.pad(ONE.negate(), prime).bitLength() + 63) / 64);
      }
    }
  }

  @Test
  void blindingChangesNoPower() {
    BigInteger base = BigInteger.valueOf(7);
    for (BigInteger exponent : EXPONENTS) {
      assertThat(new Crt(P, Q).blindedPower(base, exponent, random))
          .isEqualTo(base.modPow(exponent, P.multiply(Q)));
    }
  }
}
