package org.kegver.web.internal.issuer;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.channels.UnresolvedAddressException;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import javax.net.ssl.SSLHandshakeException;
import org.kegver.sibling.base.Json;
import org.kegver.sibling.base.Text;
import org.kegver.web.internal.data.DataFolder;
import org.kegver.web.internal.data.KeyAndChain;
import org.kegver.web.internal.data.Pki;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.pem.PemSslStore;
import org.springframework.boot.ssl.pem.PemSslStoreBundle;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.MissingNode;

/** Calls to an outside CA over TLS, bounded in time and in size. No redirect is followed. */
final class CaHttp {
  static final int MAX_ANSWER = 4 << 20;

  private static final int MAX_MESSAGE = 300;

  /**
   * An answer.
   *
   * @param body a missing node unless it was JSON
   * @param message what the CA says in that body
   * @param location that header, or the empty text
   */
  record Reply(int status, JsonNode body, String message, String location) {
    boolean isSuccess() {
      return status == 200 || status == 201;
    }

    /** The text at a path such as {@code data/certificate}; empty if it is absent or no string. */
    String text(String path) {
      return CaHttp.text(body, path);
    }

    /** The status and the CA's message, safe to show. */
    String describe() {
      String cut =
          message.length() > MAX_MESSAGE ? message.substring(0, MAX_MESSAGE) + "..." : message;
      return "HTTP " + status + (cut.isEmpty() ? "" : " \"" + Text.printable(cut) + '"');
    }
  }

  /** A failed call on which the CA is not at work. After any other IOException, it may be. */
  static final class DefiniteFailure extends IOException {
    private static final long serialVersionUID = 1L;

    DefiniteFailure(String message) {
      super(message);
    }
  }

  /** Calls that share one deadline. */
  final class Calls {
    private final long end = System.nanoTime() + settings.timeout().toNanos();

    Reply send(String method, URI address, Map<String, String> headers, Optional<Json> body)
        throws IOException {
      long left = end - System.nanoTime();
      if (left <= 0) {
        throw new DefiniteFailure(settings.title() + " did not answer in time");
      }
      HttpRequest.Builder request =
          HttpRequest.newBuilder(address)
              .header("Accept", "application/json")
              .header("Content-Type", "application/json")
              .method(
                  method, HttpRequest.BodyPublishers.ofString(body.map(Json::toString).orElse("")));
      headers.forEach(request::header);
      ByteArrayOutputStream received = new ByteArrayOutputStream();
      // HttpClient's timeout covers only the headers, so the deadline is put on the future.
      CompletableFuture<HttpResponse<Void>> call =
          client.sendAsync(
              request.build(),
              BodyHandlers.ofByteArrayConsumer(
                  part -> part.ifPresent(bytes -> add(received, bytes))));
      try {
        HttpResponse<Void> response = call.get(left, TimeUnit.NANOSECONDS);
        JsonNode json = json(received.toByteArray());
        return new Reply(
            response.statusCode(),
            json,
            messageOf.apply(json).strip().replaceAll("\\s+", " "),
            response.headers().firstValue("Location").orElse(""));
      } catch (TimeoutException e) {
        throw new IOException(settings.title() + " did not answer in time", e);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new IOException("the service is stopping", e);
      } catch (ExecutionException e) {
        throw failure(e);
      } finally {
        call.cancel(true);
      }
    }
  }

  private final OutsideSettings settings;
  private final Function<JsonNode, String> messageOf;
  private final HttpClient client;

  /**
   * Trusts the CAs of the file NAME-tls.pem alone.
   *
   * @param identity the client certificate, if the CA wants one
   * @param messageOf finds the CA's message in the body of an answer
   */
  CaHttp(
      OutsideSettings settings,
      DataFolder folder,
      Optional<KeyAndChain> identity,
      Function<JsonNode, String> messageOf) {
    this.settings = settings;
    this.messageOf = messageOf;
    PemSslStoreBundle stores =
        new PemSslStoreBundle(
            identity.map(own -> PemSslStore.of(own.chain(), own.key())).orElse(null),
            PemSslStore.of(
                folder.read(settings.issuerName() + "-tls.pem", Pki::certificates), null));
    this.client =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .sslContext(SslBundle.of(stores).createSslContext())
            // Connecting times out first, so that a host that is down gives DefiniteFailure.
            .connectTimeout(settings.timeout().dividedBy(2))
            .build();
  }

  Calls begin() {
    return new Calls();
  }

  static String text(JsonNode body, String path) {
    JsonNode field = body.at("/" + path);
    return field.isString() ? field.stringValue() : "";
  }

  /** HttpClient ends the call and its connection when this throws. */
  private static void add(ByteArrayOutputStream received, byte[] part) {
    if (part.length > MAX_ANSWER - received.size()) {
      throw new UncheckedIOException(new TooLarge());
    }
    received.writeBytes(part);
  }

  private IOException failure(ExecutionException failed) {
    for (Throwable cause = failed.getCause(); cause != null; cause = cause.getCause()) {
      if (cause.getCause() instanceof UnresolvedAddressException) {
        return new DefiniteFailure("the host name of " + settings.setting("url") + " is not known");
      }
      if (cause instanceof ConnectException || cause instanceof HttpConnectTimeoutException) {
        return new DefiniteFailure(settings.title() + " cannot be reached");
      }
      if (cause instanceof SSLHandshakeException) {
        return new DefiniteFailure(
            "TLS with " + settings.title() + " failed: " + Text.quote(cause.getMessage() + ""));
      }
      if (cause instanceof TooLarge) {
        return new TooLarge();
      }
    }
    return new IOException("the connection to " + settings.title() + " broke off", failed);
  }

  private static JsonNode json(byte[] body) {
    try {
      return JsonMapper.shared().readTree(body);
    } catch (JacksonException notJson) {
      return MissingNode.getInstance();
    }
  }

  /** An answer that was not read to its end. A search can ask again for fewer rows. */
  static final class TooLarge extends IOException {
    private static final long serialVersionUID = 1L;

    TooLarge() {
      super("the CA's answer is larger than 4 MiB");
    }
  }
}
