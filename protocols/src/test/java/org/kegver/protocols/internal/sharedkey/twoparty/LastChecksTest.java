package org.kegver.protocols.internal.sharedkey.twoparty;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigInteger;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.kegver.protocols.internal.sharedkey.keygen.Candidate;
import org.kegver.protocols.internal.sharedkey.keygen.Dealt;
import org.kegver.protocols.internal.sharedkey.keygen.PrimeLayout;
import org.kegver.protocols.internal.sharedkey.run.Deviation;
import org.kegver.protocols.sibling.failure.PeerException;

/** The user's own checks of a handed-over key, on factors that a whole run would hardly give. */
class LastChecksTest {
  private static final PrimeLayout LAYOUT = new PrimeLayout(512, 2);
  private static final BigInteger PRIME = Dealt.prime(LAYOUT, 1);

  @Test
  void aCompositeOrARepeatedFactorIsRefused() {
    assertRefused(Dealt.composite(LAYOUT, 2), Deviation.class, "not two primes");
    assertRefused(PRIME, Deviation.class, "not two primes");
  }

  @Test
  void aPrimeThatDoesNotSuitTheExponentIsNobodysFault() {
    BigInteger step = PrimeLayout.E.shiftLeft(2);
    // 2e + 1 is 1 mod e, and 3 mod 4.
    BigInteger start = PRIME.subtract(PRIME.mod(step)).add(PrimeLayout.E.shiftLeft(1)).add(ONE);
    BigInteger unsuited =
        Stream.iterate(start, step::add)
            .filter(p -> p.isProbablePrime(20))
            .findFirst()
            .orElseThrow();

    assertRefused(unsuited, PeerException.class, "do not suit the exponent");
  }

  private static void assertRefused(BigInteger factor, Class<?> failure, String words) {
    Candidate own = new Candidate(1, factor.multiply(PRIME), ZERO, ZERO);
    for (var primes : List.of(List.of(factor, PRIME), List.of(PRIME, factor))) {
      List<BigInteger> shares =
          primes.stream().map(p -> p.subtract(LAYOUT.prime(ZERO)).shiftRight(2)).toList();
      assertThatThrownBy(() -> MaliciousKeygen.join(LAYOUT, own, shares))
          .isInstanceOf(failure)
          .hasMessageContaining(words);
    }
  }
}
