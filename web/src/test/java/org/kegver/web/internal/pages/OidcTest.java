package org.kegver.web.internal.pages;

import static org.assertj.core.api.Assertions.assertThat;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.RSASSASigner;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.RSAKey;
import com.nimbusds.jose.jwk.gen.RSAKeyGenerator;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.kegver.internal.Json;
import org.kegver.web.TestService;
import org.kegver.web.internal.security.Role;
import org.springframework.jdbc.core.simple.JdbcClient;

/** Signs in through a mock provider on loopback. */
class OidcTest {
  private static HttpServer provider;
  private static RSAKey key;
  private static String issuer;
  private static TestService service;
  private static volatile String idToken = "";

  /** The path whose answer pauses after its first byte, for longer than the service waits. */
  private static volatile String stalled = "";

  @BeforeAll
  static void start() throws IOException, JOSEException {
    key = new RSAKeyGenerator(2048).generate();
    provider = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    issuer = "http://127.0.0.1:" + provider.getAddress().getPort();
    answer(
        "/.well-known/openid-configuration",
        () ->
            new Json()
                .put("issuer", issuer)
                .put("authorization_endpoint", issuer + "/authorize")
                .put("token_endpoint", issuer + "/token")
                .put("userinfo_endpoint", issuer + "/user")
                .put("jwks_uri", issuer + "/keys")
                .put("subject_types_supported", List.of("public")));
    answer("/user", () -> new Json().put("sub", "admin"));
    answer("/keys", () -> new JWKSet(key.toPublicJWK()));
    answer(
        "/token",
        () ->
            new Json()
                .put("access_token", "unused")
                .put("token_type", "Bearer")
                .put("id_token", idToken));
    provider.start();
    String client = "spring.security.oauth2.client.";
    service =
        TestService.start(
            client + "provider.bank.issuer-uri=" + issuer,
            client + "registration.bank.client-id=kegver",
            client + "registration.bank.client-name=Example Bank",
            client + "registration.bank.client-authentication-method=none",
            client + "registration.bank.scope=openid",
            "kegver.oidc.timeout=2s",
            "kegver.oidc.roles-claim=realm_access.roles");
  }

  @AfterAll
  static void stop() {
    service.close();
    provider.stop(0);
  }

  @Test
  void theClaimGivesTheRole() throws JOSEException {
    Visitor officer = signIn(List.of("other", "kegver-officer"), key, "Overview");
    officer.get("/admin/codes").assertStatus(403);
    assertThat(officer.get("/password").text()).contains("through a provider");
    Visitor admin = signIn("kegver-admin", key, "Overview");
    admin
        .post("/admin/codes/bulk", "devices", "a.example", "days", "1", "uses", "1")
        .assertStatus(200);
    assertThat(
            service
                .bean(JdbcClient.class)
                .sql("select body from ledger where kind = 'action'")
                .query(String.class)
                .list())
        .anyMatch(body -> body.contains("\"actor\":\"bank:admin\""));
  }

  @Test
  void noClaimNoAccess() throws JOSEException {
    assertThat(signIn(null, key, "no role here").isSignedIn()).isFalse();
    assertThat(signIn(List.of("kegver-admins", "ROLE_ADMIN"), key, "no role here").isSignedIn())
        .isFalse();
  }

  @Test
  void aTokenSignedWithAnotherKeyFails() throws JOSEException {
    assertThat(
            signIn("kegver-admin", new RSAKeyGenerator(2048).generate(), "provider failed")
                .isSignedIn())
        .isFalse();
  }

  @ParameterizedTest
  @CsvSource({"iss, https://other.example", "aud, other", "nonce, other", "exp, "})
  void aTokenWithAWrongClaimFails(String claim, String value) throws JOSEException {
    Object wrong = value == null ? Date.from(Instant.now().minusSeconds(300)) : value;

    assertThat(signIn("kegver-admin", key, "provider failed", Map.of(claim, wrong)).isSignedIn())
        .isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"/token", "/keys", "/user"})
  void aProviderThatStallsIsGivenUp(String path) throws JOSEException {
    stalled = path;
    try {
      assertThat(signIn("kegver-admin", key, "provider failed").isSignedIn()).isFalse();
    } finally {
      stalled = "";
    }
  }

  @Test
  void passwordsAreOff() {
    Visitor visitor = new Visitor(service);
    assertThat(visitor.get("/login").text())
        .contains("Sign in with Example Bank")
        .doesNotContain("type=\"password\"");
  }

  @Test
  void aClaimMayBeNamedByAUrl() {
    assertThat(
            new OidcSettings("https://example.org/roles", "a", "o", false, Duration.ofSeconds(1))
                .role(Map.of("https://example.org/roles", List.of("o"))))
        .contains(Role.OFFICER);
  }

  private static Visitor signIn(Object roles, RSAKey signer, String expected) throws JOSEException {
    return signIn(roles, signer, expected, Map.of());
  }

  private static Visitor signIn(
      Object roles, RSAKey signer, String expected, Map<String, Object> changes)
      throws JOSEException {
    Visitor visitor = new Visitor(service);
    String authorize =
        visitor.get("/oauth2/authorization/bank").assertStatus(302).header("Location");
    assertThat(authorize).startsWith(issuer + "/authorize").contains("code_challenge=");
    Instant now = Instant.now();
    JWTClaimsSet.Builder claims =
        new JWTClaimsSet.Builder()
            .issuer(issuer)
            .subject("admin")
            .audience("kegver")
            .issueTime(Date.from(now.minusSeconds(600)))
            .expirationTime(Date.from(now.plusSeconds(600)))
            .claim("nonce", Visitor.find(authorize, "nonce=([^&]+)"))
            .claim("realm_access", roles == null ? null : Map.of("roles", roles));
    changes.forEach(claims::claim);
    SignedJWT token = new SignedJWT(new JWSHeader(JWSAlgorithm.RS256), claims.build());
    token.sign(new RSASSASigner(signer));
    idToken = token.serialize();
    assertThat(
            visitor.follow(
                visitor.get(
                    "/login/oauth2/code/bank?code=1&state="
                        + Visitor.find(authorize, "state=([^&]+)"))))
        .contains(expected);
    return visitor;
  }

  private static void answer(String path, Supplier<Object> json) {
    provider.createContext(
        path,
        exchange -> {
          byte[] body = json.get().toString().getBytes(StandardCharsets.UTF_8);
          exchange.getResponseHeaders().set("Content-Type", "application/json");
          exchange.sendResponseHeaders(200, body.length);
          exchange.getResponseBody().write(body[0]);
          exchange.getResponseBody().flush();
          CompletableFuture.delayedExecutor(path.equals(stalled) ? 15 : 0, TimeUnit.SECONDS)
              .execute(() -> finish(exchange, body));
        });
  }

  private static void finish(HttpExchange exchange, byte[] body) {
    try (exchange) {
      exchange.getResponseBody().write(body, 1, body.length - 1);
    } catch (IOException givenUp) {
      // The service has hung up.
    }
  }
}
