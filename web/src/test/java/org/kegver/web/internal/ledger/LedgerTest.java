package org.kegver.web.internal.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.kegver.Parameters;
import org.kegver.TestCa;
import org.kegver.web.TestService;
import org.kegver.web.internal.Refusal;
import org.kegver.web.internal.params.ParameterSets;
import org.springframework.dao.CannotAcquireLockException;

class LedgerTest {
  private final Ledger ledger = TestService.shared().bean(Ledger.class);

  @Test
  void aWriterGivesUpBehindOneThatDoesNotFinish() {
    ledger.run(
        first ->
            assertThat(
                    CompletableFuture.supplyAsync(
                        () -> ledger.write(Duration.ofMillis(20), Ledger.Writer::head)))
                .failsWithin(Duration.ofSeconds(20))
                .withThrowableThat()
                .withCauseInstanceOf(CannotAcquireLockException.class));

    assertThat(ledger.write(Ledger.Writer::head)).isEqualTo(ledger.head());
  }

  /** A later write of a group reads the sets, and the group's commit may still fail. */
  @Test
  void parametersThatWereRolledBackDoNotStandInForTheNextOfTheirRow() throws IOException {
    ParameterSets sets = TestService.shared().bean(ParameterSets.class);
    for (String name : List.of("params.pem", "params-2048.pem")) {
      Parameters added;
      try (InputStream in = TestCa.class.getResourceAsStream("/vectors/" + name)) {
        added = Parameters.read(in.readAllBytes());
      }
      Consumer<Ledger.Writer> undone =
          writer -> {
            sets.addForAudits(writer, "test", added);
            assertThat(sets.find(added.fingerprint()).orElseThrow().seq())
                .isEqualTo(writer.head().seq());
            throw Refusal.badInput("No.");
          };
      assertThatThrownBy(() -> ledger.run(undone)).isInstanceOf(Refusal.class);
    }
  }
}
