package org.kegver.web.internal.pages;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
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
import java.util.Collections;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.kegver.sibling.base.Json;
import org.kegver.web.Reply;
import org.kegver.web.TestService;
import org.kegver.web.internal.security.Role;
import org.slf4j.LoggerFactory;
import org.springframework.jdbc.core.simple.JdbcClient;

/** Signs in through a mock provider on loopback. */
@Tag("slow")
class OidcTest {
  private static final AtomicInteger TOKEN_CALLS = new AtomicInteger();
  private static HttpServer provider;
  private static RSAKey key;
  private static String issuer;
  private static TestService service;
  private static volatile String idToken = "";
  private static volatile String accessToken = "";

  /** The path whose answer pauses after its first byte, for longer than the service waits. */
  private static volatile String stalled = "";

  private final Logger logger = (Logger) LoggerFactory.getLogger(OidcCalls.class);
  private final ListAppender<ILoggingEvent> log = new ListAppender<>();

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
        () -> {
          TOKEN_CALLS.incrementAndGet();
          return new Json()
              .put("access_token", accessToken)
              .put("token_type", "Bearer")
              .put("id_token", idToken);
        });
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

  @BeforeEach
  void listen() {
    accessToken = "opaque-secret";
    logger.setLevel(Level.WARN);
    logger.addAppender(log);
    log.start();
  }

  @AfterEach
  void noTokenWasLogged() {
    logger.detachAppender(log);
    logger.setLevel(null);
    assertThat(logged()).doesNotContain(accessToken, "eyJ");
  }

  @Test
  void keycloaksRolesAreReadFromItsAccessToken() throws JOSEException {
    accessToken = keycloakToken(key, Collections.emptyMap());

    signIn(null, key, "Overview").get("/admin/codes").assertStatus(200);
    // Roles in the ID token are the provider's word to this client, and nothing adds to them.
    signIn("kegver-officer", key, "Overview").get("/admin/codes").assertStatus(403);
  }

  @Test
  void anAccessTokenWithoutAzpMustHaveTheClientInItsAudience() throws JOSEException {
    Map<String, Object> changes = new HashMap<>();
    changes.put("azp", null);
    changes.put("aud", "kegver");
    accessToken = keycloakToken(key, changes);

    assertThat(signIn(null, key, "Overview").isSignedIn()).isTrue();
  }

  static Stream<Arguments> wrongAccessTokens() {
    return Stream.of(
        Arguments.of("iss", "https://other.example", "another issuer"),
        Arguments.of("sub", "other", "another user"),
        Arguments.of("sub", null, "another user"),
        Arguments.of("azp", "other", "another client"),
        Arguments.of("azp", null, "another client"),
        Arguments.of("exp", null, "no expiry"),
        Arguments.of("exp", Date.from(Instant.now().minusSeconds(300)), "expired"),
        Arguments.of("realm_access", null, "the user info or the access token"),
        Arguments.of("realm_access", Map.of("roles", List.of("other")), "has neither"));
  }

  @ParameterizedTest
  @MethodSource("wrongAccessTokens")
  void aWrongAccessTokenGivesNoRoleAndTheLogSaysWhy(String claim, Object value, String reason)
      throws JOSEException {
    accessToken = keycloakToken(key, Collections.singletonMap(claim, value));

    assertThat(signIn(null, key, "no role here").isSignedIn()).isFalse();
    assertThat(logged()).contains("through bank", "\"admin\"", "realm_access.roles", reason);
  }

  @Test
  void anAccessTokenSignedWithAnotherKeyGivesNoRole() throws JOSEException {
    accessToken = keycloakToken(new RSAKeyGenerator(2048).generate(), Collections.emptyMap());

    assertThat(signIn(null, key, "no role here").isSignedIn()).isFalse();
    assertThat(logged()).contains("access token is not valid", "signature");
  }

  @Test
  void theClaimGivesTheRole() throws JOSEException {
    Visitor officer = signIn(List.of("other", "kegver-officer"), key, "Overview");
    officer.get("/admin/codes").assertStatus(403);
    assertThat(officer.get("/password").text()).contains("through a provider");
    Visitor admin = signIn("kegver-admin", key, "Overview");
    admin
        .confirm(admin.post("/admin/codes/bulk", "devices", "a.example", "days", "1", "uses", "1"))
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
    assertThat(logged()).contains("ID token is not valid", "signature");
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
    assertThat(logged()).contains("a sign-in through bank was refused");
  }

  @Test
  void aSignInComesBackOnlyWithItsOwnCookieAndInTime() {
    Reply begun = service.nobody().get("/oauth2/authorization/bank");
    String state = Visitor.find(begun.header("Location"), "state=([^&]+)");
    String cookie = begun.header("Set-Cookie").split(";", 2)[0];
    assertThat(begun.header("Set-Cookie")).contains("__Host-", "Secure", "HttpOnly");
    String changed = cookie.substring(0, cookie.length() - 1) + (cookie.endsWith("0") ? 1 : 0);

    assertThat(asksForTokens(cookie, state)).isTrue();
    assertThat(asksForTokens(cookie, "other")).isFalse();
    assertThat(asksForTokens(changed, state)).isFalse();
    assertThat(asksForTokens("__Host-sign-in=zz", state)).isFalse();
    service.clock().advance(Duration.ofMinutes(31));
    try {
      assertThat(asksForTokens(cookie, state)).isFalse();
    } finally {
      service.clock().reset();
    }
  }

  private static boolean asksForTokens(String cookie, String state) {
    idToken = "no token";
    int before = TOKEN_CALLS.get();
    service
        .nobody()
        .with("Cookie", cookie)
        .get("/login/oauth2/code/bank?code=1&state=" + state)
        .assertStatus(302);
    return TOKEN_CALLS.get() > before;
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
    idToken = sign(claims, signer);
    assertThat(
            visitor.follow(
                visitor.get(
                    "/login/oauth2/code/bank?code=1&state="
                        + Visitor.find(authorize, "state=([^&]+)"))))
        .contains(expected);
    return visitor;
  }

  /** An access token with the claims that Keycloak gives a client by default. */
  private static String keycloakToken(RSAKey signer, Map<String, Object> changes)
      throws JOSEException {
    JWTClaimsSet.Builder claims =
        new JWTClaimsSet.Builder()
            .issuer(issuer)
            .subject("admin")
            .audience("account")
            .issueTime(Date.from(Instant.now().minusSeconds(600)))
            .expirationTime(Date.from(Instant.now().plusSeconds(600)))
            .claim("typ", "Bearer")
            .claim("azp", "kegver")
            .claim("realm_access", Map.of("roles", List.of("offline_access", "kegver-admin")));
    changes.forEach(claims::claim);
    return sign(claims, signer);
  }

  private static String sign(JWTClaimsSet.Builder claims, RSAKey signer) throws JOSEException {
    SignedJWT token = new SignedJWT(new JWSHeader(JWSAlgorithm.RS256), claims.build());
    token.sign(new RSASSASigner(signer));
    return token.serialize();
  }

  private String logged() {
    return log.list.stream().map(ILoggingEvent::getFormattedMessage).toList().toString();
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
