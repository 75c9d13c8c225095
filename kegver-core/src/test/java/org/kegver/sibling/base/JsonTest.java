package org.kegver.sibling.base;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class JsonTest {
  @Test
  void valuesKeepTheirKindAndOrder() {
    Json json =
        new Json()
            .put("z", 1)
            .put("none", Optional.empty())
            .put("list", List.of(true, Optional.of("a"), new Json().put("n", null)))
            .putAll(new Json().put("time", Instant.EPOCH));

    assertThat(json)
        .hasToString(
            "{'z':1,'none':null,'list':[true,'a',{'n':null}],'time':'1970-01-01T00:00:00Z'}"
                .replace('\'', '"'));
  }

  @Test
  void textCannotBreakOutOfItsStringOrLine() {
    assertThat(new Json().put("a\"", "\\\"\r")).hasToString("{\"a\\\"\":\"\\\\\\\"\\" + "u000d\"}");
  }
}
