package org.kegver.tests.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.kegver.tests.fuzz.Parser.INPUT;

import com.code_intelligence.jazzer.api.BugDetectors;
import java.net.CookieManager;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.kegver.Edits;
import org.kegver.TestCa;
import org.kegver.sibling.base.Bytes;
import org.kegver.web.Client;
import org.kegver.web.Reply;
import org.kegver.web.TestService;
import org.kegver.web.internal.start.Arguments;

/**
 * The service's parsers, through a whole service in this process on loopback. A status of 400 to
 * 499 is a refusal, and a higher one a finding.
 */
final class ServiceParsers {
  /** Stands in the seeds wherever a page may show them again. */
  private static final String MARKUP = "<kgv";

  private static final String NAME = "a.example.org";

  private static final class Refused extends Exception {}

  private interface Call {
    Reply make(String input);
  }

  private final TestService service;
  private final TestService.Enrolled enrolled;
  private final Client stepCa;
  private final String set = TestCa.parameters().fingerprint();

  private ServiceParsers() throws Exception {
    Path folder = TestService.newFolder();
    FakeStepCa fake = FakeStepCa.create(folder.resolve("step-ca.pem"));
    service = TestService.startIn(folder, "kegver.step-ca.intermediate=step-ca.pem");
    // Any other connection remains a finding.
    int own = service.port();
    BugDetectors.allowNetworkConnections(
        (host, port) -> port == own && host.matches("localhost|127\\.0\\.0\\.1"));
    stepCa = service.as(fake.key(), List.of(fake.certificate()));
    enrolled = service.enroll(service.newCode(NAME, 2));
  }

  static List<Parser> all() throws Exception {
    ServiceParsers parsers = new ServiceParsers();
    return Stream.of(parsers.queries(), parsers.bodies(), parsers.headers(), parsers.forms())
        .flatMap(List::stream)
        .toList();
  }

  /** The command line of {@code serve}, an argument a line. Nothing is started. */
  static Parser arguments() {
    return Parser.ofText(
        "arguments of serve",
        INPUT,
        lines -> Arguments.read(lines.replace("\0", "").split("\n", -1)),
        "--data\na\n--port=1\n--reset-password=b\n--kegver.tls.names[0]=c");
  }

  private List<Parser> queries() {
    Client browser = browser();
    String[] searches = {
      "name=DNS:a.ex&verdict=ok&from=2026-01-01&to=2030-01-31",
      "name=a&after=name.1.YS5leGFtcGxl",
      "name=" + MARKUP + "&only=offline&after=time.9.MTIz",
      "serial=serial=0x01:ab&keyHash=" + enrolled.keyHash(),
      "distrusted=" + set
    };
    return List.of(
        query(service.admin(), "/api/v1/enrollments", searches),
        query(service.admin(), "/api/v1/ledger/checkpoints", "after=1"),
        query(browser, "/enrollments", searches),
        query(browser, "/enrollments.csv", searches),
        query(browser, "/enrollments/" + enrolled.number(), "again=true"),
        query(browser, "/", "days=7"),
        query(browser, "/tickets", "days=7"),
        query(browser, "/admin/codes", "before=9", "id=" + MARKUP),
        parser(
            "path",
            // The export grows with the run, and has nothing to parse.
            path -> service.admin().get("/" + escape(path.replace("ledger", ""), "/;.")),
            "api/v1/enrollments/" + enrolled.number(),
            "api/v1/enrollments/" + enrolled.number() + "/evidence",
            "api/v1/parameters/" + set,
            ".well-known/est/a/cacerts;b"));
  }

  private List<Parser> bodies() {
    Client admin = service.admin();
    String request = Base64.getEncoder().encodeToString(service.request(enrolled.code()).request());
    String record = Seeds.text(CaParsers.gate("audit.jsonl")).lines().findFirst().orElseThrow();
    String certificate =
        Base64.getEncoder().encodeToString(Edits.der(enrolled.certificatePem()).toArray());
    String reason = "\"reason\":\"" + MARKUP + "\"";
    return List.of(
        parser(
            "codes",
            body -> admin.post("/api/v1/admin/codes", body),
            "{\"codes\":[{\"label\":\"<kgv\",\"subject\":\"CN=a,O=b\",\"names\":[\"a.example\",\"::1\"],\"days\":1,\"uses\":2}]}"),
        parser(
            "compromise",
            body -> admin.post("/api/v1/admin/keys/" + hashOf(body) + "/compromise", body),
            "{" + reason + "}"),
        parser(
            "distrust",
            body -> admin.post("/api/v1/admin/parameters/" + set + "/distrust", body),
            "{\"from\":\"2020-01-31T00:00:00Z\"," + reason + "}"),
        parser(
            "import",
            body -> admin.post("/api/v1/admin/import", body),
            "{\"records\":[{\"record\":" + record + "}]}",
            "{\"records\":[{\"record\":" + record + ",\"request\":\"" + request + "\"}]}",
            "{\"certificates\":[\"" + certificate + "\"]}"),
        parser(
            "webhook",
            body -> stepCa.post("/api/v1/step-ca", body.replace("@raw", request)),
            "{\"x509CertificateRequest\":{\"raw\":\"@raw\",\"dnsNames\":[\"a.example.org\"],\"ipAddresses\":[\"::1\"]}}"));
  }

  private List<Parser> headers() {
    String code = enrolled.code().secret();
    String basic = Base64.getEncoder().encodeToString(("a:" + code).getBytes(UTF_8));
    return List.of(
        parser(
            "Authorization",
            value -> service.nobody().with("Authorization", header(value)).get("/api/v1/requester"),
            "Bearer " + code,
            "Basic " + basic),
        parser(
            "Accept and Content-Type",
            value ->
                service
                    .admin()
                    .with("Accept", header(value))
                    .with("Content-Type", header(value))
                    .post("/api/v1/verify", enrolled.result().request()),
            "application/json; charset=UTF-8; q=1",
            "multipart/form-data; boundary=a"));
  }

  private List<Parser> forms() {
    Client browser = browser();
    return List.of(
        form(
            browser,
            "/admin/codes",
            "label=<kgv&subject=CN=<kgv&names=a.example,::1&days=1&uses=2",
            "label=<kgv&subject=&names=a.example&days=1&uses=2&confirmed=true"),
        form(
            browser,
            "/admin/codes/bulk",
            "devices=a.example\nb.example ::1&days=1&uses=1",
            "confirmedList=YS5leGFtcGxl&days=1&uses=1"),
        form(browser, "/admin/codes/reset-attempts", "id=" + MARKUP),
        form(browser, "/admin/parameters/" + set + "/distrust", "from=2020-01-31&reason=<kgv"),
        form(browser, "/admin/accounts/disabled", "name=<kgv&disabled=true"),
        form(browser, "/check", "text=" + MARKUP, "text=" + enrolled.result().requestPem()));
  }

  private Client browser() {
    HttpClient http =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .sslContext(service.tls())
            .cookieHandler(new CookieManager())
            .build();
    Client browser =
        new Client(http, service.url(), Map.of("Accept", "text/html"))
            .with("Content-Type", "application/x-www-form-urlencoded");
    String password = service.file("admin-password.txt");
    browser.post("/login", token(browser) + "username=admin&password=" + escape(password, ""));
    browser.get("/").assertStatus(200);
    return browser;
  }

  private static String token(Client browser) {
    Matcher token =
        Pattern.compile("name=\"_csrf\" value=\"([^\"]+)").matcher(browser.get("/login").text());
    assertThat(token.find()).isTrue();
    return "_csrf=" + token.group(1) + "&";
  }

  private static Parser query(Client client, String path, String... seeds) {
    return parser(path, query -> client.get(path + "?" + escape(query, "&=")), seeds);
  }

  /** The page to which the answer leads is read too, since it shows the outcome. */
  private static Parser form(Client browser, String path, String... seeds) {
    String token = token(browser);
    return parser(
        path,
        fields -> {
          Reply reply = browser.post(path, token + escape(fields, "&="));
          String next = reply.header("Location").replace(browser.url(), "");
          return next.startsWith("/") ? browser.get(next) : reply;
        },
        seeds);
  }

  private static Parser parser(String name, Call call, String... seeds) {
    return Parser.ofText(name, Set.of(Refused.class), input -> judge(call.make(input)), seeds);
  }

  private static void judge(Reply reply) throws Refused {
    assertThat(reply.status()).as("%s", reply).isLessThan(500);
    if (reply.header("Content-Type").startsWith("text/html")) {
      assertThat(reply.text()).doesNotContain(MARKUP);
    }
    if (reply.status() >= 400) {
      throw new Refused();
    }
  }

  private static String hashOf(String text) {
    return Bytes.utf8(text).sha256().hex();
  }

  private static String escape(String text, String kept) {
    return text.codePoints()
        .mapToObj(Character::toString)
        .map(c -> kept.contains(c) ? c : URLEncoder.encode(c, UTF_8).replace("+", "%20"))
        .collect(Collectors.joining());
  }

  /** The JDK's client sends no other characters. */
  private static String header(String text) {
    return text.replaceAll("[^\\t -~\\x80-\\xff]", "");
  }
}
