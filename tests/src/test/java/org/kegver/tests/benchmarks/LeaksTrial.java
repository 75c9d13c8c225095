package org.kegver.tests.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

/** Runs {@link Leaks} alone, and prints its table. */
class LeaksTrial {
  @Test
  void noNewLeakIsFound() {
    List<Leaks.Result> results = Leaks.measure();
    Leaks.rows(results).forEach(System.out::println);

    assertThat(results)
        .filteredOn(
            result ->
                result.t() >= Leaks.CERTAIN
                    && result.routine().expected() == SecretRoutines.Expected.NO_LEAK)
        .extracting(Leaks.Result::row)
        .isEmpty();
  }
}
