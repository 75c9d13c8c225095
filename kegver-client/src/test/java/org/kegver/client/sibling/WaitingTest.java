package org.kegver.client.sibling;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpHeaders;
import java.net.http.HttpResponse.BodySubscriber;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Flow;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How long the client waits: as it is told to, and never for ever. */
class WaitingTest {
  private static final ServiceAddress SERVICE = new ServiceAddress("https://ca.test", "", "");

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

  /** A limit that ends while the stream is still subscribing would go unnoticed. */
  @Test
  @Timeout(60)
  void aBodyThatStallsIsALostAnswer() throws IOException {
    try (InputStream body = stream(subscriber(Duration.ofSeconds(1)))) {
      assertThatThrownBy(body::read).hasMessageContainingAll(SERVICE.url(), "fell silent");
    }
  }

  @Test
  void aBodyThatBreaksOffNeverLooksWhole() throws IOException {
    BodySubscriber<InputStream> subscriber = subscriber(Duration.ofMinutes(1));
    try (InputStream body = stream(subscriber)) {
      subscriber.onError(new IOException());

      assertThatThrownBy(body::readAllBytes).isInstanceOf(ServiceException.Failed.class);
    }
  }

  /** The body of an answer of which nothing has arrived. */
  private static BodySubscriber<InputStream> subscriber(Duration timeout) {
    BodySubscriber<InputStream> subscriber = AnswerStream.handler(timeout).apply(null);
    subscriber.onSubscribe(
        new Flow.Subscription() {
          @Override
          public void request(long count) {}

          @Override
          public void cancel() {}
        });
    return subscriber;
  }

  private static InputStream stream(BodySubscriber<InputStream> subscriber) {
    return new AnswerStream(SERVICE, subscriber.getBody().toCompletableFuture().join());
  }
}
