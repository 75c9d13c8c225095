package org.kegver.web.internal.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.kegver.web.TestService;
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
}
