package org.kegver.web.internal.workload;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.RSAKey;
import com.nimbusds.jose.jwk.source.JWKSetCacheRefreshEvaluator;
import com.nimbusds.jose.jwk.source.JWKSetSource;
import com.nimbusds.jose.jwk.source.JWKSetUnavailableException;
import com.nimbusds.jose.jwk.source.JWKSource;
import com.nimbusds.jose.jwk.source.JWKSourceBuilder;
import com.nimbusds.jose.proc.SecurityContext;
import com.nimbusds.jose.util.JSONObjectUtils;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpClient;
import java.text.ParseException;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.kegver.InputException;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.io.BoundedReads;
import org.kegver.web.internal.data.DataFolder;
import org.kegver.web.internal.data.Pki;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.pem.PemSslStore;
import org.springframework.boot.ssl.pem.PemSslStoreBundle;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.http.client.JdkClientHttpRequestFactory;
import org.springframework.web.client.RestClient;
import org.springframework.web.client.RestClientException;

/** Reads an issuer's public keys. No token has a say in where they come from. */
final class IssuerKeys implements JWKSetSource<SecurityContext> {
  /** The keys are read at most twice in this time, whatever keys the tokens name. */
  static final Duration PAUSE = Duration.ofSeconds(30);

  private static final int PAUSES_CACHED = 10;
  private static final int PAUSES_OF_OUTAGE = 120;
  private static final Duration TIMEOUT = Duration.ofSeconds(5);
  private static final int MIN_RSA_BITS = 2048;
  private static final Logger LOG = LoggerFactory.getLogger(IssuerKeys.class);

  private final JwtSettings.Entry settings;
  private final DataFolder folder;
  private final RestClient http;

  /** Checks the files and addresses, but calls nobody, so that a start needs no issuer. */
  IssuerKeys(JwtSettings.Entry settings, DataFolder folder) {
    this.settings = settings;
    this.folder = folder;
    if (settings.jwksFile().isEmpty()) {
      configuredAddress();
    } else if ((settings.jwksUri() + settings.caFile() + settings.tokenFile()).isEmpty()) {
      read();
    } else {
      throw new InputException("jwks-file excludes jwks-uri, ca-file and token-file");
    }
    if (!settings.tokenFile().isEmpty()) {
      ownToken();
    }
    HttpClient.Builder client =
        HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).connectTimeout(TIMEOUT);
    if (!settings.caFile().isEmpty()) {
      PemSslStore cas = PemSslStore.of(folder.read(settings.caFile(), Pki::certificates), null);
      client.sslContext(SslBundle.of(new PemSslStoreBundle(null, cas)).createSslContext());
    }
    JdkClientHttpRequestFactory requests = new JdkClientHttpRequestFactory(client.build());
    requests.setReadTimeout(TIMEOUT);
    this.http = RestClient.builder().requestFactory(requests).build();
  }

  /** The keys behind a cache, which is refreshed when it is old or lacks a token's key. */
  JWKSource<SecurityContext> cached(Duration pause) {
    long cached = pause.toMillis() * PAUSES_CACHED;
    return JWKSourceBuilder.create(this)
        .cache(cached, TIMEOUT.toMillis())
        .refreshAheadCache(false)
        .rateLimited(pause.toMillis())
        .outageTolerant(pause.toMillis() * PAUSES_OF_OUTAGE)
        .build();
  }

  @Override
  public JWKSet getJWKSet(
      JWKSetCacheRefreshEvaluator refresh, long now, @Nullable SecurityContext context)
      throws JWKSetUnavailableException {
    try {
      return read();
    } catch (InputException | RestClientException e) {
      LOG.warn(
          "the keys of the JWT issuer {} cannot be read: {}",
          settings.issuer(),
          Text.printable(NestedExceptionUtils.getMostSpecificCause(e).toString()));
      throw new JWKSetUnavailableException("the keys cannot be read", e);
    }
  }

  @Override
  public void close() {
    // Java 17's HTTP client has nothing to close.
  }

  private JWKSet read() {
    try {
      String json =
          settings.jwksFile().isEmpty()
              ? get(settings.jwksUri().isEmpty() ? discover() : configuredAddress())
              : folder.read(settings.jwksFile(), Text::decode);
      return new JWKSet(
          JWKSet.parse(json).toPublicJWKSet().getKeys().stream()
              .filter(key -> !(key instanceof RSAKey) || key.size() >= MIN_RSA_BITS)
              .toList());
    } catch (ParseException e) {
      throw new InputException("the keys are not a JWKS, or the discovery document is not JSON");
    }
  }

  private URI discover() throws ParseException {
    Map<String, Object> document = JSONObjectUtils.parse(get(configuredAddress()));
    if (!settings.issuer().equals(document.get("issuer"))) {
      throw new InputException("the discovery document names another issuer");
    }
    return https("the discovered jwks_uri", String.valueOf(document.get("jwks_uri")));
  }

  private URI configuredAddress() {
    return settings.jwksUri().isEmpty()
        ? https(
            "without jwks-uri or jwks-file, issuer",
            settings.issuer().replaceFirst("/$", "") + "/.well-known/openid-configuration")
        : https("jwks-uri", settings.jwksUri());
  }

  /** Follows no redirect, and shows the service's own token only to the configured server. */
  private String get(URI address) {
    RestClient.RequestHeadersSpec<?> call = http.get().uri(address);
    if (!settings.tokenFile().isEmpty()
        && Objects.equals(address.getAuthority(), configuredAddress().getAuthority())) {
      call = call.headers(headers -> headers.setBearerAuth(ownToken()));
    }
    return call.exchangeForRequiredValue(
        (request, answer) -> {
          if (answer.getStatusCode().value() != 200) {
            throw new InputException(address + " answered HTTP " + answer.getStatusCode().value());
          }
          return new String(BoundedReads.read(answer.getBody()), UTF_8);
        });
  }

  /** Kubernetes replaces this file before the token expires, so each call reads it anew. */
  private String ownToken() {
    String token = folder.read(settings.tokenFile(), Text::decode).strip();
    if (!token.matches("[\\w.~+/=-]+")) {
      throw new InputException("token-file does not hold one bearer token");
    }
    return token;
  }

  private static URI https(String what, String text) {
    String rule = what + " must be an https:// address with no user name";
    try {
      URI address = new URI(text);
      if (!text.startsWith("https://")
          || address.getHost() == null
          || address.getUserInfo() != null) {
        throw new InputException(rule);
      }
      return address;
    } catch (URISyntaxException e) {
      throw new InputException(rule);
    }
  }
}
