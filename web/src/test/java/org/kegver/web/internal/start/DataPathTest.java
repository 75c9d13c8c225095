package org.kegver.web.internal.start;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.kegver.InputException;

class DataPathTest {
  @ParameterizedTest
  @DisabledOnOs(OS.WINDOWS)
  @ValueSource(strings = {"a;b", "a,b", "a*b", "a${b}", "a\\b"})
  void aPathThatSpringOrH2WouldMisreadIsRefused(String path) {
    assertThatThrownBy(() -> Options.of("--data", path))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("the data folder's path");
  }
}
