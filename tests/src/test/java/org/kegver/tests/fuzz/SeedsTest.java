package org.kegver.tests.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.kegver.sibling.base.Bytes;

/** Keeps the fuzzer's targets in step with the parsers, without the fuzzer. */
class SeedsTest {
  @ParameterizedTest
  @EnumSource(
      mode = EnumSource.Mode.EXCLUDE,
      names = {"SERVICE", "GENERATIONS", "LONG_INPUTS"})
  void eachParserAcceptsASeedAndFailsOnNone(Target target, @TempDir Path folder) throws Exception {
    for (Parser parser : target.parsers(folder)) {
      int accepted = 0;
      for (Bytes seed : parser.seeds()) {
        accepted += parser.accepts(seed) ? 1 : 0;
      }
      assertThat(accepted).as(parser.name()).isPositive();
    }
  }

  @Test
  void marksStandForTheSameDer() {
    assertThat(Seeds.requests())
        .hasSizeGreaterThan(50)
        .allMatch(der -> Marks.toDer(Marks.fromDer(der)).equals(der));
  }
}
