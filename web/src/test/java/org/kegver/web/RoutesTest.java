package org.kegver.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.net.URLEncoder;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Date;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.kegver.Seeded;
import org.kegver.Verdict;
import org.kegver.sibling.base.Json;
import org.kegver.web.TestService.Code;
import org.kegver.web.TestService.Enrolled;
import org.kegver.web.internal.data.Pki;
import org.kegver.web.internal.security.Accounts;
import org.kegver.web.internal.security.Role;
import org.springframework.web.servlet.mvc.method.RequestMappingInfo;
import org.springframework.web.servlet.mvc.method.RequestMappingInfoHandlerMapping;
import tools.jackson.databind.JsonNode;

/** Finds every route in Spring's mappings, and calls it as every kind of caller. */
class RoutesTest {
  private static final String PASSWORD = "a password for tests";
  private static final Pattern CSRF = Pattern.compile("name=\"_csrf\" value=\"([^\"]+)\"");

  /** Who gets past security. Tokens count only for programs, and sessions only for pages. */
  private static final Map<String, String> GROUPS =
      Map.ofEntries(
          Map.entry(
              "anyone",
              "nobody code certificate monitor-token officer-token admin-token monitor-session officer-session admin-session team-token team-session"),
          Map.entry("certificates", "certificate"),
          Map.entry("certificates,admin-tokens,teams", "certificate admin-token team-token"),
          Map.entry(
              "requesters,officer-tokens,teams",
              "code certificate officer-token admin-token team-token"),
          Map.entry("officer-tokens,teams", "officer-token admin-token team-token"),
          Map.entry("admin-tokens,teams", "admin-token team-token"),
          Map.entry("officer-sessions,teams", "officer-session admin-session team-session"),
          Map.entry("admin-sessions,teams", "admin-session team-session"),
          Map.entry("requesters", "code certificate"),
          Map.entry("requesters,officer-tokens", "code certificate officer-token admin-token"),
          Map.entry("tokens", "monitor-token officer-token admin-token"),
          Map.entry("officer-tokens", "officer-token admin-token"),
          Map.entry("admin-tokens", "admin-token"),
          Map.entry("officer-sessions", "officer-session admin-session"),
          Map.entry("admin-sessions", "admin-session"),
          Map.entry("none", ""));

  private static final X500Name INTERMEDIATE = new X500Name("CN=Intermediate");
  private static final KeyPair STEP_CA = Seeded.keyPair("EC", 256, "step-ca");

  private static final Map<String, Client> CALLERS = new TreeMap<>();
  private static TestService service;

  @BeforeAll
  static void start() throws Exception {
    Path folder = TestService.newFolder();
    Files.writeString(
        folder.resolve("step.pem"), Pki.pem(List.of(Pki.der(ofStepCa(INTERMEDIATE)))));
    service = TestService.startIn(folder, "kegver.step-ca.intermediate=step.pem");
    CALLERS.put("nobody", withForm(service.nobody(), new TreeMap<>(), "/login"));
    CALLERS.put("code", service.as(service.newCode()));
    CALLERS.put("certificate", service.as(service.enroll()));
    for (Role role : List.of(Role.MONITOR, Role.OFFICER, Role.ADMIN)) {
      CALLERS.put(role + "-token", service.as(role));
      CALLERS.put(role + "-session", signIn(role));
    }
    Accounts accounts = service.bean(Accounts.class);
    accounts.createTeam("test", "team", List.of("**.team.test"), List.of("server"), PASSWORD);
    CALLERS.put("team-token", service.as(accounts.newToken("test", "team")));
    CALLERS.put("team-session", signIn("team"));
  }

  @AfterAll
  static void stop() {
    service.close();
  }

  @Test
  void theTableHasEveryRouteAndNoOther() throws IOException {
    assertThat(table().keySet()).as("routes.txt").containsExactlyInAnyOrderElementsOf(mapped());
  }

  @Test
  void eachRouteAdmitsExactlyItsCallers() throws IOException {
    Map<String, Set<String>> expected = new TreeMap<>();
    Map<String, Set<String>> found = new TreeMap<>();
    table()
        .forEach(
            (route, group) -> {
              expected.put(
                  route,
                  Pattern.compile(" ")
                      .splitAsStream(GROUPS.get(group))
                      .filter(name -> !name.isEmpty())
                      .collect(Collectors.toSet()));
              found.put(
                  route,
                  CALLERS.keySet().stream()
                      .filter(name -> admits(route, CALLERS.get(name)))
                      .collect(Collectors.toSet()));
            });
    assertThat(found).containsAllEntriesOf(expected);
  }

  @Test
  void noFormWorksWithoutItsCsrfToken() throws IOException {
    Client forged =
        service.nobody().with("Cookie", CALLERS.get("admin-session").headers().get("Cookie"));
    table()
        .forEach(
            (route, group) -> {
              if (route.startsWith("POST") && group.contains("-sessions")) {
                call(route, forged).assertStatus(403);
              }
            });
  }

  @Test
  void openApiDescribesEveryRouteWithItsCallers() throws IOException {
    Map<String, String> described = new TreeMap<>();
    for (var path : openApi().required("paths").properties()) {
      for (var operation : path.getValue().properties()) {
        described.put(
            operation.getKey().toUpperCase(Locale.ROOT) + " " + path.getKey(),
            group(operation.getValue().required("security").toString()));
      }
    }
    Map<String, String> api = table();
    api.keySet().removeIf(route -> !route.contains(" /api/"));
    assertThat(described).isEqualTo(api);
  }

  @Test
  void answersHaveTheFieldsThatOpenApiPromises() {
    Enrolled enrolled = service.enroll();
    Client admin = service.admin();
    Client requester = service.as(enrolled.code());
    List<Reply> answers =
        List.of(
            admin.get("/api/v1/parameters"),
            requester.get("/api/v1/requester"),
            Calls.enroll(requester, enrolled.result()),
            admin.post("/api/v1/verify", enrolled.result().request()),
            admin.post(CodeRules.CODES, "{\"codes\":[{\"subject\":\"CN=a\"}]}"),
            admin.get("/api/v1/enrollments"),
            admin.get("/api/v1/enrollments/" + enrolled.number()),
            Calls.compromise(service, enrolled.keyHash()),
            admin.post("/api/v1/admin/import", "{\"certificates\":[\"AAAA\"]}"),
            admin.post("/api/v1/admin/backups", ""),
            requester.post(Calls.ENROLLMENTS, ""));

    answers.forEach(reply -> OpenApi.assertDescribes(reply, reply.json()));
    assertThat(
            openApi().at("/components/schemas/Verdict/enum").valueStream().map(JsonNode::asString))
        .containsExactlyInAnyOrderElementsOf(
            Stream.of(Verdict.values()).map(Verdict::code).toList());
  }

  @Test
  void soDoTheAnswersToStepCa() throws Exception {
    Client stepCa =
        service.as(STEP_CA.getPrivate(), List.of(ofStepCa(new X500Name("CN=Step Online CA"))));
    Code code = service.newCode();
    Json request =
        new Json()
            .put("raw", Base64.getEncoder().encodeToString(service.request(code).request()))
            .put("dnsNames", List.of(code.name()));

    Reply allowed =
        stepCa.post("/api/v1/step-ca", new Json().put("x509CertificateRequest", request));
    assertThat(allowed.json().at("/data/names/0").asString()).isEqualTo("dns:" + code.name());
    assertThat(stepCa.post("/api/v1/step-ca", "{}").json().at("/error/code").asString())
        .isEqualTo("bad-input");
  }

  private static X509Certificate ofStepCa(X500Name subject) throws Exception {
    Date end = Date.from(Instant.now().plus(Duration.ofDays(30)));
    return new JcaX509CertificateConverter()
        .getCertificate(
            new JcaX509v3CertificateBuilder(
                    INTERMEDIATE, Pki.newSerial(), new Date(0), end, subject, STEP_CA.getPublic())
                .addExtension(
                    Extension.basicConstraints,
                    true,
                    new BasicConstraints(subject.equals(INTERMEDIATE)))
                .build(Pki.signer(STEP_CA.getPrivate())));
  }

  private static JsonNode openApi() {
    return service.admin().get("/api/v1/openapi.json").assertStatus(200).json();
  }

  private static String group(String security) {
    String teams = ",{\"token\":[\"team\"]}";
    if (security.contains(teams)) {
      return group(security.replace(teams, "")) + ",teams";
    }
    return switch (security.replace("\"", "")) {
      case "[]" -> "anyone";
      case "[{code:[]},{certificate:[]}]" -> "requesters";
      case "[{code:[]},{certificate:[]},{token:[officer]}]" -> "requesters,officer-tokens";
      case "[{token:[officer]}]" -> "officer-tokens";
      case "[{token:[admin]}]" -> "admin-tokens";
      case "[{token:[admin]},{certificate:[]}]" -> "certificates,admin-tokens";
      case "[{stepCa:[]}]" -> "none";
      default -> security;
    };
  }

  private static boolean admits(String route, Client caller) {
    Reply reply = call(route, caller);
    boolean problem = reply.header("Content-Type").contains("problem+json");
    boolean refused =
        reply.status() == 401
            || (reply.status() == 403 && (!problem || reply.field("code").equals("forbidden")))
            || reply.header("Location").endsWith("/login");
    if (!route.endsWith("/error")) {
      assertThat(reply.status()).as("%s", reply).isLessThan(500);
    }
    return !refused;
  }

  /** With no body and with numbers that name nothing, so that little happens past security. */
  private static Reply call(String route, Client caller) {
    String[] parts = route.split(" ", 2);
    String path = parts[1].replaceAll("\\{[^}]+}|\\*+", "999999");
    return caller.send(parts[0].replace("ANY", "GET"), path, BodyPublishers.noBody());
  }

  private static Set<String> mapped() {
    Set<String> routes = new TreeSet<>();
    for (var mapping :
        service.context().getBeansOfType(RequestMappingInfoHandlerMapping.class).values()) {
      for (RequestMappingInfo info : mapping.getHandlerMethods().keySet()) {
        List<String> methods =
            info.getMethodsCondition().getMethods().stream().map(Enum::name).toList();
        for (String method : methods.isEmpty() ? List.of("ANY") : methods) {
          info.getPatternValues().forEach(path -> routes.add(method + " " + path));
        }
      }
    }
    return routes;
  }

  private static Map<String, String> table() throws IOException {
    Map<String, String> table = new TreeMap<>();
    try (InputStream in = RoutesTest.class.getResourceAsStream("/routes.txt")) {
      new String(in.readAllBytes(), UTF_8)
          .lines()
          .filter(line -> !line.isBlank() && !line.startsWith("#"))
          .map(line -> line.split(" +", 3))
          .forEach(words -> table.put(words[0] + " " + words[1], words[2]));
    }
    return table;
  }

  private static Client signIn(Role role) {
    String name = "walking-" + role;
    service.bean(Accounts.class).create("test", name, role, PASSWORD);
    return signIn(name);
  }

  private static Client signIn(String name) {
    Map<String, String> cookies = new TreeMap<>();
    Reply reply =
        withForm(service.nobody(), cookies, "/login")
            .with("Content-Type", "application/x-www-form-urlencoded")
            .post("/login", "username=" + name + "&password=" + URLEncoder.encode(PASSWORD, UTF_8));
    return withForm(
        withCookies(service.nobody(), cookies, reply.assertStatus(302)), cookies, "/login");
  }

  /** Loads a page, and then sends its cookies and its CSRF token with each call. */
  private static Client withForm(Client client, Map<String, String> cookies, String path) {
    Reply page = client.get(path);
    Matcher token = CSRF.matcher(page.text());
    assertThat(token.find()).as("a form in %s", page).isTrue();
    return withCookies(client, cookies, page).with("X-XSRF-TOKEN", token.group(1));
  }

  private static Client withCookies(Client client, Map<String, String> cookies, Reply reply) {
    for (String header : reply.response().headers().allValues("Set-Cookie")) {
      String pair = header.split(";", 2)[0];
      cookies.put(pair.split("=", 2)[0], pair);
    }
    return client.with("Cookie", String.join("; ", cookies.values()));
  }
}
