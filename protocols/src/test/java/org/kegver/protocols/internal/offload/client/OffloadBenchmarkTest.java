package org.kegver.protocols.internal.offload.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigInteger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.kegver.protocols.internal.offload.Call;
import org.kegver.protocols.internal.offload.Keys;

class OffloadBenchmarkTest {
  @Test
  void onlyRightResultsCount() {
    List<BigInteger> values = Keys.values(2);
    List<BigInteger> squares = Keys.powers(values, BigInteger.TWO);
    Call.Powers call = new Call.Powers(values, BigInteger.TWO, Keys.N);
    List<String> lines = new ArrayList<>();
    OffloadBenchmark benchmark = new OffloadBenchmark(Duration.ZERO, lines::add);
    benchmark.throughput(call, "alice", () -> squares, Duration.ZERO);
    assertThat(lines)
        .singleElement()
        .asString()
        .matches(".* [1-9]\\d* through alice \\([0-9.]+%\\)");
    assertThatThrownBy(() -> benchmark.throughput(call, "mallory", () -> values, Duration.ZERO))
        .hasMessage("mallory gave a wrong result");
  }
}
