package org.kegver.tests.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class WelchTest {
  private final Random random = new Random(1);

  /** The means are 3 and 8, and the variances 2.5 and 16, so t is −5/√(2.5/5 + 16/3). */
  @Test
  void weighsEachVarianceByItsOwnCount() {
    assertThat(Welch.t(new long[] {1, 2, 3, 4, 5}, new long[] {4, 8, 12}))
        .isCloseTo(-2.0702, within(0.0001));
  }

  @Test
  void samplesOfOneDistributionShowNoLeak() {
    for (int i = 0; i < 20; i++) {
      assertThat(Welch.largestT(times(0), times(0))).isLessThan(Leaks.SUSPECT);
    }
  }

  @Test
  void croppingFindsAShiftThatInterruptionsHide() {
    long[] fast = times(0);
    long[] slow = times(500);

    assertThat(Math.abs(Welch.t(fast, slow))).isLessThan(Leaks.SUSPECT);
    assertThat(Welch.largestT(fast, slow)).isGreaterThan(Leaks.CERTAIN);
  }

  @Test
  void samplesThatDoNotOverlapShowALeak() {
    assertThat(Welch.largestT(times(0), times(100_000))).isGreaterThan(Leaks.CERTAIN);
  }

  @Test
  void tooFewTimesDoNotPassForNoLeak() {
    assertThatThrownBy(() -> Welch.largestT(times(0), new long[5]))
        .isInstanceOf(IllegalArgumentException.class);
  }

  /** Times near a millisecond, of which one in 30 is interrupted for up to ten more. */
  private long[] times(long shift) {
    return LongStream.generate(
            () ->
                (long) random.nextGaussian(1_000_000 + shift, 1000)
                    + (random.nextInt(30) == 0 ? random.nextInt(10_000_000) : 0))
        .limit(3000)
        .toArray();
  }
}
