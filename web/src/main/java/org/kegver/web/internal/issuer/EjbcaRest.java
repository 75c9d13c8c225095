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
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLHandshakeException;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Json;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.web.internal.data.KeyAndChain;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.pem.PemSslStore;
import org.springframework.boot.ssl.pem.PemSslStoreBundle;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.MissingNode;

/** Calls to EJBCA over mutual TLS, bounded in time and in size. No redirect is followed. */
final class EjbcaRest {
  static final int MAX_ANSWER = 4 << 20;

  private static final int MAX_MESSAGE = 300;

  /** An answer. Its body is a missing node unless it was JSON. */
  record Reply(int status, JsonNode body) {
    boolean isSuccess() {
      return status == 200 || status == 201;
    }

    /** Whether EJBCA itself reports an error, rather than a proxy on the way. */
    boolean isOwnError() {
      return status >= 400 && body.has("error_code");
    }

    /** A field's text; empty if it is absent or no string. */
    String text(String field) {
      return body.path(field).isString() ? body.path(field).stringValue() : "";
    }

    /** The status and EJBCA's message, safe to show. */
    String describe() {
      String message = (text("error_message") + text("info_message")).strip();
      String cut =
          message.length() > MAX_MESSAGE ? message.substring(0, MAX_MESSAGE) + "..." : message;
      return "HTTP " + status + (cut.isEmpty() ? "" : " \"" + Text.printable(cut) + '"');
    }
  }

  /** A call that cannot have reached EJBCA. After any other IOException, it may have. */
  static final class NotSent extends IOException {
    private static final long serialVersionUID = 1L;

    NotSent(String message) {
      super(message);
    }
  }

  /** Calls that share one deadline. */
  final class Calls {
    private final long end = System.nanoTime() + timeout.toNanos();

    Reply send(String method, String path, Optional<Json> body) throws IOException {
      long left = end - System.nanoTime();
      if (left <= 0) {
        throw new NotSent("EJBCA did not answer in time");
      }
      HttpRequest request =
          HttpRequest.newBuilder(URI.create(api + path))
              .header("Accept", "application/json")
              .header("Content-Type", "application/json")
              .method(
                  method, HttpRequest.BodyPublishers.ofString(body.map(Json::toString).orElse("")))
              .build();
      ByteArrayOutputStream received = new ByteArrayOutputStream();
      // HttpClient's timeout covers only the headers, so the deadline is put on the future.
      CompletableFuture<HttpResponse<Void>> call =
          client.sendAsync(
              request,
              BodyHandlers.ofByteArrayConsumer(
                  part -> part.ifPresent(bytes -> add(received, bytes))));
      try {
        int status = call.get(left, TimeUnit.NANOSECONDS).statusCode();
        return new Reply(status, json(received.toByteArray()));
      } catch (TimeoutException e) {
        throw new IOException("EJBCA did not answer in time", e);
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

  private final String api;
  private final Duration timeout;
  private final HttpClient client;

  EjbcaRest(EjbcaSettings settings, KeyAndChain identity, List<X509Certificate> serverCas) {
    this.api = settings.api();
    this.timeout = settings.timeout();
    PemSslStoreBundle stores =
        new PemSslStoreBundle(
            PemSslStore.of(identity.chain(), identity.key()), PemSslStore.of(serverCas, null));
    this.client =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .sslContext(SslBundle.of(stores).createSslContext())
            // Connecting times out first, so that a host that is down gives NotSent.
            .connectTimeout(timeout.dividedBy(2))
            .build();
  }

  Calls begin() {
    return new Calls();
  }

  /** The field is base64 of DER after an enrollment, but is base64-encoded twice in a search. */
  static Certificate certificate(JsonNode field) throws IOException {
    try {
      FormatException.require(field.isString(), "it is missing");
      return Certificate.readAll(Base64.getMimeDecoder().decode(field.stringValue())).get(0);
    } catch (FormatException | IllegalArgumentException e) {
      throw new IOException("EJBCA's answer holds no readable certificate", e);
    }
  }

  /** HttpClient ends the call and its connection when this throws. */
  private static void add(ByteArrayOutputStream received, byte[] part) {
    if (part.length > MAX_ANSWER - received.size()) {
      throw new UncheckedIOException(new TooLarge());
    }
    received.writeBytes(part);
  }

  private static IOException failure(ExecutionException failed) {
    for (Throwable cause = failed.getCause(); cause != null; cause = cause.getCause()) {
      if (cause.getCause() instanceof UnresolvedAddressException) {
        return new NotSent("the host name of kegver.ejbca.url is not known");
      }
      if (cause instanceof ConnectException || cause instanceof HttpConnectTimeoutException) {
        return new NotSent("EJBCA cannot be reached");
      }
      if (cause instanceof SSLHandshakeException) {
        return new NotSent("TLS with EJBCA failed: " + Text.quote(cause.getMessage() + ""));
      }
      if (cause instanceof TooLarge) {
        return new TooLarge();
      }
    }
    return new IOException("the connection to EJBCA broke off", failed);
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
      super("EJBCA's answer is larger than 4 MiB");
    }
  }
}
