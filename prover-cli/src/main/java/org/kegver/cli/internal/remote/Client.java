package org.kegver.cli.internal.remote;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Flow;
import org.kegver.cli.internal.shell.ProgressLine;
import org.kegver.cli.internal.shell.Shell;
import org.kegver.protocols.sibling.failure.PeerException;

/**
 * Calls one service over HTTPS. A path begins with a slash, as in {@code /api/v1/requester}.
 *
 * <p>Each call returns a success, or throws {@link RefusedException} or {@link PeerException}. It
 * follows no redirect, which could take a credential elsewhere.
 */
public final class Client {
  static final Duration TIMEOUT = Duration.ofMinutes(2);

  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(20);
  private static final Duration BRIEF_TIMEOUT = Duration.ofSeconds(10);
  private static final Duration SHORTEST_PAUSE = Duration.ofMillis(250);
  private static final int MAX_FAILURES = 4;
  private static final int MAX_ANSWER = 8 << 20;
  private static final Set<Integer> COME_BACK = Set.of(202, 429, 503);
  private static final Set<Integer> GATEWAY = Set.of(408, 502, 504);
  private static final int PROXY_WANTS_PASSWORD = 407;
  private static final String REDIRECTS =
      "redirects, which is never followed; give the service's own address";

  private interface Reader<T> {
    T read(int status, Body body);
  }

  private final Shell shell;
  private final Peer peer;
  private final Credential credential;
  private final Duration timeout;
  private final Optional<HttpProxy> proxy;
  private final HttpClient http;
  private Duration waitLeft;

  Client(Shell shell, Peer peer, Credential credential, Duration maxWait, Duration timeout) {
    this.shell = shell;
    this.peer = peer;
    this.credential = credential;
    this.timeout = timeout;
    this.waitLeft = maxWait;
    this.proxy = HttpProxy.of(shell, peer);
    HttpClient.Builder builder =
        HttpClient.newBuilder()
            .sslContext(ServerTrust.context(peer, credential, shell.clock()))
            .version(HttpClient.Version.HTTP_1_1)
            .followRedirects(HttpClient.Redirect.NEVER)
            .connectTimeout(CONNECT_TIMEOUT);
    proxy.ifPresent(used -> used.configure(builder));
    this.http = builder.build();
  }

  public Peer peer() {
    return peer;
  }

  public Answer get(String path) {
    return call(request(path).build(), true, this::whole);
  }

  /**
   * Tries once and briefly, for a caller that can do without the answer. Unlike the other calls, it
   * also returns a refusal.
   *
   * @return nothing if the service is away or busy
   */
  Optional<Answer> getUnlessAway(String path) {
    try {
      HttpResponse<Flow.Publisher<List<ByteBuffer>>> response =
          exchange(request(path).timeout(BRIEF_TIMEOUT).build());
      int status = response.statusCode();
      Body body = new Body(peer, BRIEF_TIMEOUT);
      response.body().subscribe(body);
      Answer answer = whole(status, body);
      if (status / 100 == 3) {
        throw peer.failure(REDIRECTS);
      }
      boolean away = status >= 500 || COME_BACK.contains(status) || GATEWAY.contains(status);
      return away ? Optional.empty() : Optional.of(answer);
    } catch (IOException e) {
      ConnectionFailure failure = ConnectionFailure.of(e, peer, proxy, credential);
      if (failure.isOutage()) {
        return Optional.empty();
      }
      throw failure.exception();
    } catch (PeerException e) {
      if (e.isAnswerLost()) {
        return Optional.empty();
      }
      throw e;
    }
  }

  /** A body of any length. Reading it throws {@link PeerException} if it stalls or breaks off. */
  public InputStream stream(String path) {
    return call(request(path).build(), true, (status, body) -> body);
  }

  /** Posts what must not happen twice: it is sent again only if the service asks for that. */
  public Answer post(String path, String type, byte[] body) {
    return call(posting(path, type, body), false, this::whole);
  }

  /** Posts what the service answers the same each time, and so also after a lost answer. */
  public Answer postRepeatable(String path, String type, byte[] body) {
    return call(posting(path, type, body), true, this::whole);
  }

  private HttpRequest posting(String path, String type, byte[] body) {
    return request(path)
        .header("Content-Type", type)
        .POST(HttpRequest.BodyPublishers.ofByteArray(body))
        .build();
  }

  private HttpRequest.Builder request(String path) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(peer.url() + path))
            .timeout(timeout)
            .header("User-Agent", "kegver");
    proxy.ifPresent(used -> used.authorize(request));
    return credential instanceof Credential.Bearer bearer
        ? request.header("Authorization", "Bearer " + bearer.secret())
        : request;
  }

  private <T> T call(HttpRequest request, boolean repeatable, Reader<T> reader) {
    int failures = 0;
    while (true) {
      try {
        HttpResponse<Flow.Publisher<List<ByteBuffer>>> response = send(request);
        int status = response.statusCode();
        Body body = new Body(peer, timeout);
        response.body().subscribe(body);
        if (status / 100 == 2 && !COME_BACK.contains(status)) {
          return reader.read(status, body);
        }
        comeBackOrFail(status, response.headers(), whole(status, body));
      } catch (PeerException e) {
        Duration pause = SHORTEST_PAUSE.multipliedBy(1L << (2 * failures));
        if (!repeatable || !e.isAnswerLost() || ++failures == MAX_FAILURES || !pause(pause)) {
          throw e;
        }
      }
    }
  }

  private void comeBackOrFail(int status, HttpHeaders headers, Answer answer) {
    Optional<RefusedException> refusal = answer.refusal();
    if (refusal.isPresent()) {
      throw refusal.orElseThrow();
    }
    if (status / 100 == 3) {
      throw peer.failure(REDIRECTS);
    }
    Optional<Duration> asked = RetryAfter.of(headers, shell.clock().instant());
    String said = "answered HTTP " + status + answer.explanation().replaceFirst("\\.$", "");
    if (GATEWAY.contains(status) || (status == 503 && asked.isEmpty())) {
      throw peer.lost(said);
    }
    if (!COME_BACK.contains(status)) {
      throw peer.failure(said + (status < 500 ? "; is this a KEGVER service?" : ""));
    }
    Duration pause = Collections.max(List.of(asked.orElse(Duration.ofSeconds(5)), SHORTEST_PAUSE));
    if (!pause(pause)) {
      throw peer.failure(
          said + "; waiting " + pause.toSeconds() + " s more would go past --max-wait");
    }
  }

  /** Waits, unless that would go past the limit for all of this client's calls. */
  private boolean pause(Duration length) {
    if (length.compareTo(waitLeft) > 0) {
      return false;
    }
    waitLeft = waitLeft.minus(length);
    try (ProgressLine progress = shell.progress()) {
      progress.show("Waiting " + Math.max(1, length.toSeconds()) + " s for " + peer.url());
      Thread.sleep(length.toMillis());
      return true;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  private Answer whole(int status, Body body) {
    return new Answer(peer, status, body.whole(MAX_ANSWER));
  }

  private HttpResponse<Flow.Publisher<List<ByteBuffer>>> send(HttpRequest request) {
    try {
      return exchange(request);
    } catch (IOException e) {
      throw ConnectionFailure.of(e, peer, proxy, credential).exception();
    }
  }

  private HttpResponse<Flow.Publisher<List<ByteBuffer>>> exchange(HttpRequest request)
      throws IOException {
    try {
      var response = http.send(request, HttpResponse.BodyHandlers.ofPublisher());
      // Java hands on this one answer to a CONNECT as if it were the service's.
      if (response.statusCode() == PROXY_WANTS_PASSWORD) {
        throw ConnectionFailure.ofTunnel(PROXY_WANTS_PASSWORD, peer, proxy).exception();
      }
      return response;
    } catch (IllegalArgumentException e) {
      // Java reports a bad Content-Length so.
      throw peer.failure("sent an answer that is not valid HTTP");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw peer.failure("was left, as this command was interrupted");
    }
  }
}
