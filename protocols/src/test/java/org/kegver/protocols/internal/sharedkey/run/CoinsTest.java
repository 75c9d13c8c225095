package org.kegver.protocols.internal.sharedkey.run;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.math.Integers;

class CoinsTest {
  private final Coins coins =
      new Coins(Bytes.utf8("seed"), new PartyInRun(Bytes.utf8("run"), List.of("alpha"), 0));

  /** Reducing 16 bits modulo 43,691 without rejection would put 2/3 in the lower half. */
  @Test
  void smallDrawsAreUniform() {
    int[] draws = IntStream.range(0, 60_000).map(i -> coins.below(43_691)).toArray();

    assertThat(Arrays.stream(draws).filter(draw -> draw < 21_845).count())
        .isBetween(29_400L, 30_600L);
    // Scaling without rejection would favour every other value instead.
    assertThat(Arrays.stream(draws).filter(draw -> draw % 2 == 0).count())
        .isBetween(29_400L, 30_600L);
    assertThat(Arrays.stream(draws).max().orElseThrow()).isBetween(43_600, 43_690);
  }

  @Test
  void piecesAddUpAndAreFarLongerThanTheSecret() {
    BigInteger secret = Integers.powerOfTwo(200).negate().add(ONE);
    List<BigInteger> pieces = coins.split(secret, 200, 126);

    assertThat(pieces.stream().reduce(ZERO, BigInteger::add)).isEqualTo(secret);
    assertThat(pieces)
        .allSatisfy(piece -> assertThat(piece.bitLength()).isBetween(310, Coins.pieceBits(200)));
  }
}
