package org.kegver.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/** Calls the service over HTTPS as one caller. It follows no redirect and keeps no cookie. */
public record Client(HttpClient http, String url, Map<String, String> headers) {
  /** A copy that also sends this header. */
  public Client with(String name, String value) {
    Map<String, String> more = new HashMap<>(headers);
    more.put(name, value);
    return new Client(http, url, more);
  }

  public Reply get(String path) {
    return send("GET", path, BodyPublishers.noBody());
  }

  public Reply post(String path, byte[] body) {
    return send("POST", path, BodyPublishers.ofByteArray(body));
  }

  /** Sends the body's text, as of a {@code String} or a {@code Json}. */
  public Reply post(String path, Object body) {
    return post(path, body.toString().getBytes(UTF_8));
  }

  public Reply send(String method, String path, BodyPublisher body) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(url + path))
            .method(method, body)
            .timeout(Duration.ofMinutes(5));
    headers.forEach(request::header);
    try {
      return new Reply(http.send(request.build(), BodyHandlers.ofByteArray()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
  }
}
