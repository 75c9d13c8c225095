package org.kegver.client.sibling;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonObjectsTest {
  @Test
  void valuesKeepTheirKinds() {
    String text = "{\"a\":[1,\"1\",1.5,true,{\"b\":[]}]}";

    assertThat(JsonObjects.read(text.getBytes(UTF_8)))
        .contains(Map.of("a", List.of(1L, "1", 1.5, true, Map.of("b", List.of()))));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "null",
        "[]",
        "{",
        "{\"a\"",
        "{\"a\":",
        "{\"a\":[",
        "{\"a\":[1,",
        "{\"a\":1",
        "{\"a\":1,",
        "{}{}",
        "{} x",
        "<html>"
      })
  void anythingButOneWholeObjectIsRefused(String text) {
    assertThat(JsonObjects.read(text.getBytes(UTF_8))).isEmpty();
  }

  @Test
  void deepNestingDoesNotExhaustTheStack() {
    assertThat(JsonObjects.read(("{\"a\":" + "[".repeat(1 << 20)).getBytes(UTF_8))).isEmpty();
  }
}
