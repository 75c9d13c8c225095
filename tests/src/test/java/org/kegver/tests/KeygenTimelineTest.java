package org.kegver.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.Locale;
import java.util.function.IntToDoubleFunction;
import org.junit.jupiter.api.Test;

class KeygenTimelineTest {
  @Test
  void neitherAWarmUpNorASlowEndOfALongRunBendsTheEstimate() {
    // A start of 2 s, 2 ms a candidate, 1 s more in the first 1,000, and a slow spell after 5,120.
    IntToDoubleFunction clock = n -> 2 + 0.002 * n + 0.001 * Math.min(n, 1000) + (n > 5120 ? 9 : 0);
    KeygenTimeline shortRun = run(1500, clock);

    KeygenTimeline.Estimate estimate =
        KeygenTimeline.estimate(List.of(shortRun, run(9000, clock)), 3597);

    assertThat(shortRun.showsRate()).isFalse();
    assertThat(estimate.millisPerCandidate()).isCloseTo(2, within(1e-6));
    assertThat(estimate.seconds()).isCloseTo(clock.applyAsDouble(3597) + 3, within(1e-6));
  }

  /** A run whose last checks take 3 s. */
  private static KeygenTimeline run(int candidates, IntToDoubleFunction clock) {
    KeygenTimeline timeline = new KeygenTimeline();
    StringBuilder printed = new StringBuilder();
    for (int tried = 0; tried < candidates; tried += 256) {
      printed.append(String.format(Locale.ROOT, "\rTried %,d candidates; 3,597 are", tried));
      timeline.hear(printed.toString(), clock.applyAsDouble(tried));
    }
    timeline.end(candidates, clock.applyAsDouble(candidates) + 3);
    return timeline;
  }
}
