package org.kegver.cli.internal.remote;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.http.HttpHeaders;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.kegver.protocols.sibling.failure.PeerException;

/** How long the client waits: as it is told to, and never for ever. */
class WaitingTest {
  private static final Peer PEER = new Peer("https://ca.test", "", "");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          120                              | 120
          99999999999999999999999          | 2147483647
          Fri, 06 Nov 2026 08:00:30 GMT    | 30
          Friday, 06-Nov-26 08:00:30 GMT   | 30
          'Fri Nov  6 08:00:30 2026'       | 30
          soon                             |
          -5                               |
          """)
  void retryAfterIsSecondsOrADateByTheServersClock(String value, Long seconds) {
    HttpHeaders headers =
        HttpHeaders.of(
            Map.of("Retry-After", List.of(value), "Date", List.of("Fri, 06 Nov 2026 08:00:00 GMT")),
            (name, text) -> true);

    assertThat(RetryAfter.of(headers, Instant.EPOCH))
        .isEqualTo(Optional.ofNullable(seconds).map(Duration::ofSeconds));
  }

  @Test
  void aBodyThatStallsIsALostAnswer() {
    try (Body body = new Body(PEER, Duration.ofMillis(1))) {
      assertThatThrownBy(body::read).hasMessageContainingAll(PEER.url(), "fell silent");
    }
  }

  @Test
  void aBodyThatBreaksOffNeverLooksWhole() {
    try (Body body = new Body(PEER, Duration.ofMinutes(1))) {
      body.onError(new IOException());

      assertThatThrownBy(body::readAllBytes).isInstanceOf(PeerException.class);
    }
  }
}
