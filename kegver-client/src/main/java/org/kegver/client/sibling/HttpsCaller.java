package org.kegver.client.sibling;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.kegver.client.sibling.ServiceException.Failed.Kind;
import org.kegver.sibling.base.Bytes;

/**
 * Calls one service over HTTPS. A path begins with a slash, as in {@code /api/v1/requester}.
 *
 * <p>Each call returns a success, or throws {@link ServiceException}. It follows no redirect, which
 * could take a credential elsewhere.
 *
 * <p>The retries are our own. Methanol limits each call separately, while ours share one time
 * budget among all calls, and also repeat a call whose body broke off. Apache's client can log
 * every header, and so a code or a token.
 */
final class HttpsCaller {
  private static final Duration TIMEOUT = Duration.ofMinutes(2);

  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(20);
  private static final Duration BRIEF_TIMEOUT = Duration.ofSeconds(10);
  private static final Duration SHORTEST_PAUSE = Duration.ofMillis(250);
  private static final int MAX_FAILURES = 4;
  private static final int MAX_ANSWER = 8 << 20;
  private static final Set<Integer> COME_BACK = Set.of(202, 429, 503);
  private static final Set<Integer> GATEWAY = Set.of(408, 502, 504);
  private static final int PROXY_WANTS_PASSWORD = 407;

  private final ClientContext context;
  private final ServiceAddress service;
  private final Credential credential;
  private final ConnectionFailures failures;
  private final Optional<HttpProxy> proxy;
  private final HttpClient http;
  private Duration waitLeft;
  private boolean explainedWait;

  HttpsCaller(ClientContext context, ServiceAddress service, Credential credential) {
    this.context = context;
    this.service = service;
    this.credential = credential;

    this.waitLeft = context.maxWait();
    this.proxy = HttpProxy.of(context::variable, service);
    this.failures = new ConnectionFailures(service, proxy, credential);
    HttpClient.Builder builder =
        HttpClient.newBuilder()
            .sslContext(ServerTrust.context(service, credential, context.clock()))
            .version(HttpClient.Version.HTTP_1_1)
            .followRedirects(HttpClient.Redirect.NEVER)
            .connectTimeout(CONNECT_TIMEOUT);
    proxy.ifPresent(used -> used.configure(builder));
    this.http = builder.build();
  }

  ClientContext context() {
    return context;
  }

  ServiceAddress service() {
    return service;
  }

  Credential credential() {
    return credential;
  }

  ServiceAnswer get(String path) {
    return call(request(path).build(), true, this::whole);
  }

  /**
   * Tries once and briefly, for a caller that can do without the answer. Unlike the other calls, it
   * also returns a refusal.
   *
   * @return nothing if the service is away or busy
   */
  Optional<ServiceAnswer> getUnlessAway(String path) {
    try {
      ServiceAnswer answer = whole(send(request(path).timeout(BRIEF_TIMEOUT).build()));
      int status = answer.status();
      boolean away = status >= 500 || COME_BACK.contains(status) || GATEWAY.contains(status);
      return away ? Optional.empty() : Optional.of(answer);
    } catch (ServiceException.Failed e) {
      if (e.kind == Kind.LASTING || e.kind == Kind.UNTRUSTED) {
        throw e;
      }
      return Optional.empty();
    }
  }

  /**
   * A body of any length. Reading it throws {@link ServiceException.Failed} if it stalls or breaks
   * off.
   */
  InputStream stream(String path) {
    return call(
        request(path).build(), true, response -> new AnswerStream(service, response.body()));
  }

  /** Posts a call that is not idempotent. It is resent only if the service asks for a retry. */
  ServiceAnswer post(String path, String type, String body) {
    return call(posting(path, type, body), false, this::whole);
  }

  /** Posts an idempotent call, which is also resent if its answer is lost. */
  ServiceAnswer postRepeatable(String path, String type, String body) {
    return call(posting(path, type, body), true, this::whole);
  }

  private HttpRequest posting(String path, String type, String body) {
    return request(path)
        .header("Content-Type", type)
        .POST(HttpRequest.BodyPublishers.ofString(body))
        .build();
  }

  private HttpRequest.Builder request(String path) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(service.url() + path))
            .timeout(TIMEOUT)
            .header("User-Agent", "kegver");
    proxy.ifPresent(used -> used.authorize(request));
    return credential instanceof Credential.Bearer bearer
        ? request.header("Authorization", "Bearer " + bearer.secret())
        : request;
  }

  private <T> T call(
      HttpRequest request, boolean repeatable, Function<HttpResponse<InputStream>, T> reader) {
    int lost = 0;
    while (true) {
      try {
        HttpResponse<InputStream> response = send(request);
        if (response.statusCode() / 100 == 2 && !COME_BACK.contains(response.statusCode())) {
          return reader.apply(response);
        }
        pauseOrFail(whole(response), response.headers());
      } catch (ServiceException.Failed e) {
        Duration pause = SHORTEST_PAUSE.multipliedBy(1L << (2 * lost));
        if (!repeatable || !e.isAnswerLost() || ++lost == MAX_FAILURES || !pause(pause)) {
          throw e;
        }
      }
    }
  }

  /** Waits until the call may be retried, or throws if the answer allows no retry. */
  private void pauseOrFail(ServiceAnswer answer, HttpHeaders headers) {
    Optional<ServiceException.Refused> refusal = answer.refusal();
    if (refusal.isPresent()) {
      throw refusal.orElseThrow();
    }
    int status = answer.status();
    Optional<Duration> asked = RetryAfter.of(headers, context.clock().instant());
    String said = "answered HTTP " + status + answer.explanation().replaceFirst("\\.$", "");
    if (answer.needsOperator()) {
      throw service.failure(said);
    }
    if (GATEWAY.contains(status) || (status == 503 && asked.isEmpty())) {
      throw service.failure(Kind.ANSWER_LOST, said);
    }
    if (!COME_BACK.contains(status)) {
      throw service.failure(said + (status < 500 ? "; is this a KEGVER service?" : ""));
    }
    Duration pause = Collections.max(List.of(asked.orElse(Duration.ofSeconds(5)), SHORTEST_PAUSE));
    if (!explainedWait && pause.compareTo(waitLeft) <= 0) {
      // The progress line reaches no log, and has no room for the reason.
      explainedWait = true;
      context.showProgress("");
      context.note(
          "%s %s; trying again for up to %s s"
              .formatted(service.url(), said, waitLeft.toSeconds()));
    }
    if (!pause(pause)) {
      throw service.failure(
          said + "; waiting " + pause.toSeconds() + " s more would go past --max-wait");
    }
  }

  /** Waits, unless that would go past the limit for all of this client's calls. */
  private boolean pause(Duration length) {
    if (length.compareTo(waitLeft) > 0) {
      return false;
    }
    waitLeft = waitLeft.minus(length);
    try {
      context.showProgress(
          "Waiting " + Math.max(1, length.toSeconds()) + " s for " + service.url());
      Thread.sleep(length.toMillis());
      return true;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    } finally {
      context.showProgress("");
    }
  }

  private ServiceAnswer whole(HttpResponse<InputStream> response) {
    Duration timeout = response.request().timeout().orElseThrow();
    byte[] body = new AnswerStream(service, response.body()).whole(MAX_ANSWER, timeout);
    if (response.statusCode() / 100 == 3) {
      throw service.failure("redirects, which is never followed; give the service's own address");
    }
    return new ServiceAnswer(service, response.statusCode(), Bytes.of(body));
  }

  private HttpResponse<InputStream> send(HttpRequest request) {
    try {
      HttpResponse<InputStream> response =
          http.send(request, AnswerStream.handler(request.timeout().orElseThrow()));
      // Java returns a proxy's 407 to a CONNECT as if it came from the service.
      if (response.statusCode() == PROXY_WANTS_PASSWORD) {
        throw failures.ofTunnel(PROXY_WANTS_PASSWORD);
      }
      return response;
    } catch (IOException e) {
      throw failures.of(e);
    } catch (IllegalArgumentException e) {
      // This is how Java reports a bad Content-Length.
      throw service.failure("sent an answer that is not valid HTTP");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw service.failure("was left, as this command was interrupted");
    }
  }
}
