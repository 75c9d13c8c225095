package org.kegver.web.internal.security;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.security.GeneralSecurityException;
import java.security.cert.X509CRL;
import java.security.cert.X509Certificate;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.Date;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.kegver.sibling.base.Text;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.util.function.SingletonSupplier;

/**
 * CRLs from distribution points, cached, and bounded in time and size. No redirect is followed, so
 * the service calls only addresses that a trusted CA has signed.
 */
final class CrlDownloads {
  static final int MAX_BYTES = 16 << 20;
  static final Duration RETRY = Duration.ofSeconds(15);
  private static final int MAX_ADDRESSES = 256;
  private static final Logger LOG = LoggerFactory.getLogger(CrlDownloads.class);

  /** Oldest first. A date counts whole seconds, within which a list is taken only to grow. */
  private static final Comparator<X509CRL> AGE =
      Comparator.comparing((X509CRL crl) -> crl.getThisUpdate().toInstant())
          .thenComparingInt(
              crl -> Optional.ofNullable(crl.getRevokedCertificates()).map(Set::size).orElse(0));

  /** The CA is part of the key, so that one CA's CRL cannot displace another's. */
  private record Address(String url, X509Certificate ca) {}

  private final ClientCrlSettings settings;
  private final Clock clock;
  private final SingletonSupplier<HttpClient> client =
      SingletonSupplier.of(
          () -> HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build());
  private final LoadingCache<Address, Download> downloads =
      Caffeine.newBuilder().maximumSize(MAX_ADDRESSES).build(Download::new);

  CrlDownloads(ClientCrlSettings settings, Clock clock) {
    this.settings = settings;
    this.clock = clock;
  }

  /** The newest CRL of this CA that the address has given. It may have expired. */
  Optional<X509CRL> newest(String url, X509Certificate ca) {
    return downloads.get(new Address(url, ca)).newest();
  }

  private byte[] fetch(String url) throws IOException {
    ByteArrayOutputStream received = new ByteArrayOutputStream();
    // HttpClient's timeout covers only the headers, so the deadline is put on the future.
    CompletableFuture<HttpResponse<Void>> call =
        client
            .obtain()
            .sendAsync(
                HttpRequest.newBuilder(URI.create(url)).build(),
                HttpResponse.BodyHandlers.ofByteArrayConsumer(
                    part -> part.ifPresent(bytes -> add(received, bytes))));
    try {
      int status = call.get(settings.timeout().toMillis(), TimeUnit.MILLISECONDS).statusCode();
      if (status != 200) {
        throw new IOException("the answer is HTTP " + status);
      }
      return received.toByteArray();
    } catch (TimeoutException e) {
      throw new IOException("the server did not answer in time", e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException("the service is stopping", e);
    } catch (ExecutionException e) {
      throw new IOException("the call failed: " + NestedExceptionUtils.getMostSpecificCause(e), e);
    } finally {
      call.cancel(true);
    }
  }

  /** HttpClient ends the call and its connection when this throws. */
  private static void add(ByteArrayOutputStream received, byte[] part) {
    if (part.length > MAX_BYTES - received.size()) {
      throw new UncheckedIOException(new IOException("the answer is larger than 16 MiB"));
    }
    received.writeBytes(part);
  }

  /** One address's CRL. One caller fetches it, and the others use that result. */
  private final class Download {
    private final Address address;
    private @Nullable X509CRL held;
    private Instant tried = Instant.MIN;
    private boolean failed;

    Download(Address address) {
      this.address = address;
    }

    synchronized Optional<X509CRL> newest() {
      Instant now = clock.instant();
      Date end = held == null ? null : held.getNextUpdate();
      boolean isCurrent = !failed && end != null && now.isBefore(end.toInstant());
      if (now.isBefore(tried)
          || !now.isBefore(tried.plus(isCurrent ? settings.refresh() : RETRY))) {
        renew();
        tried = clock.instant();
      }
      return Optional.ofNullable(held);
    }

    /** Anyone on the way can change plain HTTP, so a forged or older CRL replaces nothing. */
    private void renew() {
      try {
        X509CRL fetched = CrlFile.parse(fetch(address.url())).get(0);
        fetched.verify(address.ca().getPublicKey());
        if (held != null && AGE.compare(fetched, held) < 0) {
          throw new IOException("the CRL is older than the last one");
        }
        held = fetched;
        failed = false;
      } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
        failed = true;
        LOG.atWarn()
            .addKeyValue("url", Text.printable(address.url()))
            .addKeyValue("reason", Text.printable(String.valueOf(e.getMessage())))
            .log("another CA's CRL cannot be fetched");
      }
    }
  }
}
