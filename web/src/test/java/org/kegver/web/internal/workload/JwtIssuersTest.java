package org.kegver.web.internal.workload;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.nimbusds.jose.JOSEObjectType;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.ECDSASigner;
import com.nimbusds.jose.crypto.MACSigner;
import com.nimbusds.jose.crypto.RSASSASigner;
import com.nimbusds.jose.crypto.opts.AllowWeakRSAKey;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.RSAKey;
import com.nimbusds.jose.jwk.gen.RSAKeyGenerator;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.PlainJWT;
import com.nimbusds.jwt.SignedJWT;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.kegver.evidence.sibling.ledger.LedgerAction;
import org.kegver.sibling.base.Json;
import org.kegver.web.internal.Refusal;
import org.kegver.web.internal.data.DataFolder;
import org.kegver.web.internal.data.KeyAndChain;
import org.kegver.web.internal.requester.Profiles;
import org.kegver.web.internal.requester.Requesters;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.pem.PemSslStore;
import org.springframework.boot.ssl.pem.PemSslStoreBundle;

/** The checks of tokens and the reading of keys, without a service. */
class JwtIssuersTest {
  private static final String DISCOVERY = "/.well-known/openid-configuration";

  private final TestJwts signer = TestJwts.withNewKey();
  private final Map<String, String> settings = new HashMap<>();
  private final Map<String, String> served = new ConcurrentHashMap<>();
  private final List<String> calls = new CopyOnWriteArrayList<>();
  private String issuer = TestJwts.ISSUER;
  private HttpsServer server;
  @TempDir Path folder;

  @BeforeEach
  void configure() throws IOException {
    Files.writeString(folder.resolve("jwks.json"), signer.jwks());
    set("issuer", issuer);
    set("audience", "kegver");
    set("names", TestJwts.NAMES);
    set("jwks-file", "jwks.json");
  }

  @AfterEach
  void stop() {
    if (server != null) {
      server.stop(0);
    }
  }

  @Test
  void nestedClaimsGiveTheNamesAndEachPodIsARequester() {
    LedgerAction.AdmitWorkload row = issuers().admit(signer.sign(claims()));
    LedgerAction.AdmitWorkload other = issuers().admit(signer.sign(TestJwts.claims("api", "2")));
    assertThat(row.names())
        .containsExactly("DNS:api.pay.example.org", "URI:spiffe://example.org/ns/pay/sa/api");
    assertThat(other.requester())
        .isNotEqualTo(row.requester())
        .startsWith(row.identity().workloadId());
  }

  @Test
  void eachClaimIsChecked() {
    long now = Instant.now().getEpochSecond();
    assertRefused(claims().issuer(issuer + "/"), "iss and aud");
    assertRefused(claims().audience("kubernetes"), "iss and aud");
    assertRefused(claims().claim("aud", null), "iss and aud");
    assertRefused(claims().claim("iat", now - 900).claim("exp", now - 90), "expired");
    assertRefused(claims().claim("exp", null), "exp");
    assertRefused(claims().claim("nbf", now + 90), "used before");
    assertRefused(claims().claim("iat", now - 86_400), "max-lifetime");
    assertRefused(claims().claim("iat", now + 90_000).claim("exp", now + 90_060), "max-lifetime");
    assertRefused(claims().subject(null), "no sub");
    assertRefused(claims().subject("a\nb"), "one short line");
    assertRefused(claims().claim("kubernetes.io", null), "is missing");
    assertRefused(claims().claim("kubernetes.io", Map.of("namespace", List.of("pay"))), "text");
    assertRefused(TestJwts.claims("api.bank", "1"), "DNS label");
  }

  @Test
  void everyRequiredClaimHasOneOfItsValues() {
    set(
        "required-claims",
        "kubernetes.io/namespace=web,kubernetes.io/namespace=pay,https:~1~1x/groups=a");
    assertThat(
            issuers()
                .admit(
                    signer.sign(claims().claim("https://x", Map.of("groups", List.of("b", "a")))))
                .names())
        .hasSize(2);
    assertRefused(claims().claim("https://x", Map.of("groups", "ab")), "required value");
    assertRefused(claims(), "required value");
  }

  @Test
  void onlyAnAllowedAlgorithmAndTheIssuersKeySign() throws Exception {
    JwtIssuers issuers = issuers();
    assertRefused(issuers, new PlainJWT(claims().build()).serialize(), "unsigned");
    assertRefused(issuers, "bnVsbA.bnVsbA.AA", "malformed");
    assertRefused(
        issuers, signer.sign(claims(), JWSAlgorithm.HS256, new MACSigner(signer.jwks())), "no key");
    assertRefused(
        issuers,
        signer.sign(claims(), JWSAlgorithm.ES256, new ECDSASigner(TestJwts.withNewKey().key())),
        "no key");
    set("algorithms", "RS256");
    assertRefused(claims(), "allowed algorithm");
    RSAKey weak = new RSAKeyGenerator(1024, true).keyID(signer.key().getKeyID()).generate();
    Files.writeString(folder.resolve("jwks.json"), new JWKSet(weak).toString());
    assertRefused(
        issuers(),
        signer.sign(
            claims(),
            JWSAlgorithm.RS256,
            new RSASSASigner(weak, Set.of(AllowWeakRSAKey.getInstance()))),
        "no key");
  }

  @Test
  void anAccessTokenMayHaveTheTypeOfRfc9068() throws Exception {
    JWSHeader header =
        new JWSHeader.Builder(JWSAlgorithm.ES256).type(new JOSEObjectType("at+jwt")).build();
    SignedJWT jwt = new SignedJWT(header, claims().build());
    jwt.sign(new ECDSASigner(signer.key()));
    assertThat(issuers().admit(jwt.serialize()).names()).hasSize(2);
  }

  @ParameterizedTest
  @CsvSource({
    "audience, '', may be empty",
    "algorithms, HS256, algorithms",
    "algorithms, none, algorithms",
    "max-lifetime, 0s, max-lifetime",
    "names, DNS:www.example.org, every token",
    "names, 'DNS:{a}.x.org,DNS:y.{a}.org', same name",
    "required-claims, a, CLAIM=VALUE",
    "jwks-uri, https://127.0.0.1/keys, excludes",
    "jwks-file, missing.json, missing.json"
  })
  void unsafeSettingsAreRefused(String name, String value, String words) {
    set(name, value);
    assertThatThrownBy(this::issuers)
        .hasMessageContaining("kegver.jwt.issuers.k8s")
        .hasMessageContaining(words);
  }

  @Test
  void theProfileMustExist() {
    set("profile", "misspelt");
    Requesters requesters = new Requesters(null, null, new Profiles(List.of()));
    assertThatThrownBy(
            () ->
                new Workloads(bound(), new DataFolder(folder), Clock.systemUTC(), requesters, null))
        .hasMessageContaining("kegver.jwt.issuers.k8s.profile");
  }

  @Test
  void twoEntriesShareNeitherTokensNorNames() {
    new HashMap<>(settings).forEach((name, value) -> settings.put(name.replace("k8s", "b"), value));
    assertThatThrownBy(this::issuers).hasMessageContaining("same issuer and audience");
    set("audience", "second");
    assertThatThrownBy(this::issuers).hasMessageContaining("same name");
    set("names", "DNS:{kubernetes.io/namespace}.example.com");
    assertThat(issuers().admit(signer.sign(claims().audience("second"))).names())
        .containsExactly("DNS:pay.example.com");
    assertRefused(claims().audience(List.of("kegver", "second")), "exactly one");
  }

  @Test
  void aNewKeyIsFetchedButUnknownKeysCauseNoFlood() throws IOException {
    serve();
    Files.writeString(folder.resolve("token"), "first\n");
    set("token-file", "token");
    JwtIssuers issuers = issuers();
    assertThat(calls).isEmpty();
    issuers.admit(signer.sign(claims()));
    TestJwts next = TestJwts.withNewKey();
    served.put("/keys", next.jwks());
    Files.writeString(folder.resolve("token"), "second\n");
    issuers.admit(next.sign(claims()));
    for (int i = 0; i < 20; i++) {
      assertRefused(issuers, TestJwts.withNewKey().sign(claims()), "cannot ask");
    }
    assertRefused(issuers, signer.sign(claims()), "cannot ask");
    issuers.admit(next.sign(claims()));
    assertThat(calls)
        .containsExactly(
            DISCOVERY + " Bearer first",
            "/keys Bearer first",
            DISCOVERY + " Bearer second",
            "/keys Bearer second");
  }

  @Test
  void anIssuerMayBeDownAtTheStartAndForAWhileLater() throws Exception {
    serve();
    set("jwks-uri", issuer + "/keys");
    served.clear();
    JwtIssuers issuers = issuers(Duration.ofMillis(20));
    String token = signer.sign(claims());
    assertRefused(issuers, token, "cannot ask");
    served.put("/keys", signer.jwks());
    issuers.admit(token);
    served.clear();
    Thread.sleep(220);
    issuers.admit(token);
    assertThat(calls).hasSize(3);
    Thread.sleep(2400);
    assertRefused(issuers, token, "cannot ask");
  }

  @Test
  void keysComeOnlyOverTrustedTlsFromTheRightIssuer() throws IOException {
    serve();
    String token = signer.sign(claims());
    String document = served.get(DISCOVERY);
    served.put(DISCOVERY, document.replace(issuer + "\"", issuer + "/other\""));
    assertRefused(issuers(), token, "cannot ask");
    served.put(DISCOVERY, document);
    set("ca-file", "");
    assertRefused(issuers(), token, "cannot ask");
    assertThat(calls).hasSize(1);
    set("jwks-uri", issuer.replace("https", "http"));
    assertThatThrownBy(this::issuers).hasMessageContaining("https://");
  }

  @Test
  void theServicesTokenGoesToNoOtherHost() throws IOException {
    serve();
    Files.writeString(folder.resolve("token"), "own");
    set("token-file", "token");
    served.put(DISCOVERY, discovery(issuer.replace("127.0.0.1", "localhost")));
    issuers().admit(signer.sign(claims()));
    assertThat(calls).containsExactly(DISCOVERY + " Bearer own", "/keys null");
  }

  private void serve() throws IOException {
    GeneralNames names =
        new GeneralNames(
            new GeneralName[] {
              new GeneralName(GeneralName.iPAddress, "127.0.0.1"),
              new GeneralName(GeneralName.dNSName, "localhost")
            });
    KeyAndChain tls =
        KeyAndChain.ensure(
            new DataFolder(folder),
            "issuer",
            "issuer",
            Instant.now(),
            Duration.ofDays(1),
            certificate ->
                certificate.addExtension(Extension.subjectAlternativeName, false, names));
    server = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.setHttpsConfigurator(
        new HttpsConfigurator(
            SslBundle.of(new PemSslStoreBundle(PemSslStore.of(tls.chain(), tls.key()), null))
                .createSslContext()));
    server.createContext(
        "/",
        call -> {
          String path = call.getRequestURI().getPath();
          calls.add(path + " " + call.getRequestHeaders().getFirst("Authorization"));
          byte[] body = served.getOrDefault(path, "down").getBytes(UTF_8);
          call.sendResponseHeaders(served.containsKey(path) ? 200 : 503, body.length);
          call.getResponseBody().write(body);
          call.close();
        });
    server.start();
    issuer = "https://127.0.0.1:" + server.getAddress().getPort();
    served.put(DISCOVERY, discovery(issuer));
    served.put("/keys", signer.jwks());
    set("issuer", issuer);
    set("jwks-file", "");
    set("ca-file", "issuer.pem");
  }

  private String discovery(String keyServer) {
    return new Json().put("issuer", issuer).put("jwks_uri", keyServer + "/keys").toString();
  }

  private JWTClaimsSet.Builder claims() {
    return TestJwts.claims("api", "1").issuer(issuer);
  }

  private void set(String name, String value) {
    settings.put("kegver.jwt.issuers.k8s." + name, value);
  }

  private JwtIssuers issuers() {
    return issuers(IssuerKeys.PAUSE);
  }

  private JwtSettings bound() {
    return new Binder(new MapConfigurationPropertySource(settings))
        .bindOrCreate("kegver.jwt", JwtSettings.class);
  }

  private JwtIssuers issuers(Duration pause) {
    return new JwtIssuers(bound(), new DataFolder(folder), Clock.systemUTC(), pause);
  }

  private void assertRefused(JWTClaimsSet.Builder claims, String words) {
    assertRefused(issuers(), signer.sign(claims), words);
  }

  private static void assertRefused(JwtIssuers issuers, String token, String words) {
    assertThatThrownBy(() -> issuers.admit(token))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining(words)
        .hasMessageNotContaining("eyJ");
  }
}
