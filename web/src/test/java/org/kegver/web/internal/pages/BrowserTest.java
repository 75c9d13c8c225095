package org.kegver.web.internal.pages;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.Download;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.FilePayload;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.kegver.Prover;
import org.kegver.web.TestService;
import org.kegver.web.TestService.Code;
import org.kegver.web.TestService.Enrolled;
import org.kegver.web.internal.params.ParameterSets;
import org.springframework.jdbc.core.simple.JdbcClient;

/** The pages in Chromium. The tests that spoil the service's keys and ledger come last. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Tag("slow")
class BrowserTest {
  private static final String HOSTILE = "<img src=x onerror=alert(1)>[[${7*7}]]__${7*7}__";

  private static Chromium chromium;
  private static TestService service;
  private static Enrolled online;
  private static Enrolled offline;
  private static long renewal;
  private static long reused;

  @BeforeAll
  static void start() {
    chromium = Chromium.shared();
    service = TestService.start("kegver.policy.offline-routes=api");
    service.clock().advance(Duration.ofHours(-2));
    service.request(service.newCode("kiosk-07.example.org", 1));
    service.clock().reset();
    service.enroll(service.newCode("payments.example.org", 1));
    online = service.enroll(service.newCode("atm-0142.example.org", 1));
    Code branch = service.newCode("branch-vpn.example.org", 1);
    offline = service.enroll(branch, service.prover(branch.name()).proveOffline());
    reused =
        service
            .as(service.newCode(online.code().name(), 1))
            .post("/api/v1/enrollments", online.result().request())
            .json()
            .path("enrollment")
            .asLong();
    renewal =
        service
            .as(online)
            .post("/api/v1/enrollments", online.result().request())
            .assertStatus(201)
            .json()
            .path("enrollment")
            .asLong();
    service.enroll(service.newCode("ledger-db.example.org", 1));
  }

  @AfterAll
  static void stop() {
    if (chromium != null) {
      service.close();
    }
  }

  @AfterEach
  void noComplaints() {
    chromium.finishTest();
  }

  @Test
  @Order(1)
  void everyPageFitsAWideAndANarrowScreen() {
    Page page = signIn(true);
    Map<String, String> pages =
        new LinkedHashMap<>(
            Map.of(
                "overview",
                "/",
                "search",
                "/enrollments",
                "online",
                "/enrollments/" + online.number(),
                "offline",
                "/enrollments/" + offline.number(),
                "refused",
                "/enrollments/" + reused,
                "report",
                "/enrollments/" + renewal + "/report",
                "missing",
                "/nothing"));
    Stream.of(
            "/tickets",
            "/check",
            "/password",
            "/admin/codes",
            "/admin/parameters",
            "/admin/accounts")
        .forEach(path -> pages.put(path.replaceAll(".*/", ""), path));
    pages.forEach(
        (name, path) -> {
          page.navigate(path);
          for (int width : List.of(1280, 375)) {
            page.setViewportSize(width, 860);
            Chromium.shoot(page, name + "-" + width);
            assertFits(page);
          }
          Assertions.assertThat(page.evaluate("document.compatMode")).isEqualTo("CSS1Compat");
          assertThat(page.locator("h1")).hasCount(1);
          assertThat(
                  page.locator(
                      "[style], style, script:not([src]), :is(input:not([type=hidden]), select, textarea):not(label *)"))
              .hasCount(0);
        });
    page.navigate("/");
    assertThat(page.locator(".attention"))
        .containsText(
            Pattern.compile(
                "1 request with a reused key.*1 flagged request.*1 abandoned ticket",
                Pattern.DOTALL));
  }

  @Test
  @Order(2)
  void anOfficerFindsAndVerifiesByKeyboardWithoutScripts() {
    Page page = signIn(false);
    page.keyboard().press("Tab");
    assertThat(page.locator(":focus")).hasText("Skip to content");
    tabTo(page, "nav a[href='/enrollments']");
    page.waitForURL("**/enrollments");
    tabUntil(page, "[name=name]");
    page.keyboard().type("BRANCH-\n");
    page.waitForURL("**name=BRANCH-*");
    assertThat(page.locator("tbody tr")).containsText("Offline (weaker)");
    tabTo(page, "a.subject");
    page.waitForURL("**/enrollments/" + offline.number());
    assertThat(page.locator(".answer")).containsText("offline, which proves less");
    assertThat(page.locator(".picture")).containsText("Nothing from the CA");
    tabTo(page, "a[href*=again]");
    page.waitForURL("**again=true");
    assertThat(page.locator("#again")).containsText("the verdict is the recorded one");
    tabTo(page, ".checks summary");
    assertThat(page.locator(".checks details[open] dl")).containsText("SHA-256");
  }

  @Test
  @Order(3)
  void aRequestIsPastedChosenOrDropped() {
    Page plain = signIn(false);
    plain.navigate("/check");
    plain.fill("[name=text]", offline.result().requestPem());
    plain.click("#request .primary");
    assertThat(plain.locator(".answer h2")).hasText("Made offline, which proves less");
    plain.navigate("/check");
    plain.setInputFiles(
        "[name=file]",
        new FilePayload("request.der", "application/octet-stream", online.result().request()));
    plain.click("#request .primary");
    assertThat(plain.locator(".answer h2")).hasText("Verified online");
    Page page = signIn(true);
    page.navigate("/check");
    page.dispatchEvent(
        "#request",
        "drop",
        Map.of(
            "dataTransfer",
            page.evaluateHandle(
                "text => { const data = new DataTransfer(); data.items.add(new File([text], 'key.pem')); return data; }",
                online.result().privateKeyPem())));
    assertThat(page.locator(".answer")).containsText("private key");
    Assertions.assertThat(page.content())
        .doesNotContain(online.result().privateKeyPem().lines().toList().get(1));
  }

  @Test
  @Order(4)
  void hostileTextStaysText() throws IOException {
    Page page = signIn(true);
    page.setViewportSize(375, 860);
    String subject = "CN=" + HOSTILE.replaceAll("[<>]", "\\\\$0") + ",O=" + "W".repeat(60);
    page.navigate("/admin/codes");
    page.fill("[name=subject]", subject);
    page.fill("[name=label]", HOSTILE);
    page.click("#one button");
    page.click("#confirm button");
    assertThat(page.locator(".new-code h2")).hasText(HOSTILE);
    String code = page.innerText(".secrets dd");
    Assertions.assertThat(download(page, "text=Save as CSV")).contains(code);
    Prover.Result result =
        TestService.request(
            service.as(code), service.prover("unused.example").withSubject(subject).withNames());
    long id = service.enroll(new Code("", code, ""), result).number();
    for (String path :
        List.of(
            "/",
            "/admin/codes",
            "/enrollments/" + id,
            "/enrollments/" + id + "/report",
            "/enrollments?name=" + PageText.query(HOSTILE))) {
      page.navigate(path);
      assertThat(page.locator("main")).containsText("[[${7*7}]]__${7*7}__");
      assertThat(page.locator("main img")).hasCount(0);
      Assertions.assertThat(page.content()).doesNotContain(code);
      assertFits(page);
    }
    Assertions.assertThat(download(page, "text=Export all as CSV").lines()).hasSize(2);
  }

  @Test
  @Order(5)
  void theBrowserEnforcesThePolicyAndTheTestsNotice() {
    Page page = chromium.open(service, 1280, true);
    page.navigate("/login");
    Chromium.shoot(page, "login");
    page.evaluate("() => document.body.setAttribute('style', 'color: red')");
    page.waitForCondition(() -> !chromium.complaints().isEmpty());
    Assertions.assertThat(chromium.complaints().remove(0)).contains("Content Security Policy");
  }

  @Test
  @Order(6)
  void anAdministratorMakesCodesAndAccounts() {
    Page page = signIn(false);
    page.navigate("/admin/codes");
    page.click("text=Reset attempts");
    assertThat(page.locator("[role=status]")).containsText("back at 0");
    page.click("text=Show all");
    page.fill("[name=devices]", "a.example\n\nb.example c.example\n");
    page.click("#bulk button");
    assertThat(page.locator("#granted .code")).hasCount(3);
    page.click("#confirm button");
    assertThat(page.locator(".secrets")).hasCount(2);
    String code = page.locator(".secrets").last().locator("dd").first().innerText();
    Assertions.assertThat(service.as(code).get("/api/v1/requester").text())
        .contains("b.example", "c.example");
    page.click("text=Done");
    page.click("text=Disable or revoke");
    page.click("text=Disable…");
    page.click("text=Disable for good");
    assertThat(page.locator("[role=status]")).containsText("is disabled");
    service.as(code).get("/api/v1/requester").assertStatus(403);
    page.navigate("/admin/accounts");
    page.fill("#new [name=name]", "auditor");
    page.click("#new button");
    Visitor auditor = new Visitor(service);
    auditor.signIn("auditor", page.innerText(".secrets dd"));
    Assertions.assertThat(auditor.get("/enrollments/" + online.number()).assertStatus(200).text())
        .doesNotContain("Mark this key");
    page.click("text=Done");
    Locator row = page.locator("tr:has-text('auditor')");
    row.locator("summary").click();
    row.getByText("New token").click();
    service.as(page.innerText(".secrets dd")).get("/api/v1/enrollments").assertStatus(200);
  }

  @Test
  @Order(7)
  void aRenewalVerifiesYearsLater() {
    Page page = signIn(false);
    service.clock().advance(Duration.ofDays(40_000));
    try {
      page.navigate("/enrollments/" + renewal + "?again=true");
      assertThat(page.locator("#again")).containsText("the verdict is the recorded one");
      assertThat(page.locator(".notice.plain a")).hasText("enrollment " + online.number());
      page.navigate("/");
      assertThat(page.locator(".attention")).containsText("No current parameters");
      service.clock().reset();
      service
          .clock()
          .advance(
              Duration.between(
                      Instant.now(),
                      service.bean(ParameterSets.class).all().get(0).parameters().notAfter())
                  .minusHours(10 * 24 + 12));
      page.reload();
      assertThat(page.locator(".attention")).containsText("Parameters expire in 10 days");
    } finally {
      service.clock().reset();
    }
  }

  @Test
  @Order(8)
  void compromiseDistrustAndAChangedRowAreShown() {
    Page page = signIn(false);
    page.navigate("/enrollments/" + online.number());
    page.click("text=Mark this key as compromised");
    page.fill("#mark [name=reason]", "Stolen");
    page.click("#mark button");
    assertThat(page.locator("#affected tbody tr")).hasCount(2);
    page.click("#confirm button");
    assertThat(page.locator("[role=status]")).containsText("2 certificates revoked");
    assertThat(page.locator(".answer.bad")).containsText("was revoked");
    page.navigate("/admin/parameters");
    page.click("text=Distrust these parameters");
    page.fill("[name=from]", "2020-01-01");
    page.fill("[name=reason]", "Leaked");
    page.click("text=Show what this affects");
    page.click("#confirm button");
    page.click("a.subject:has-text('branch-vpn')");
    assertThat(page.locator(".answer.bad")).containsText("distrusted the parameters");
    service
        .bean(JdbcClient.class)
        .sql(
            "update ledger set body = replace(body, '\"verdict\":\"ok\"', '\"verdict\":\"bad-proof\"') where seq = ?")
        .param(offline.number())
        .update();
    page.click("text=Verify again now");
    assertThat(page.locator("[role=alert]"))
        .containsText(Pattern.compile("does not fit its hash.*request gets ok", Pattern.DOTALL));
    assertThat(page.locator("#again")).hasCount(0);
    Chromium.shoot(page, "distrusted");
  }

  private static Page signIn(boolean scripts) {
    Page page = chromium.open(service, 1280, scripts);
    page.navigate("/login");
    assertThat(page.locator("[name=username]")).isFocused();
    page.keyboard().type("admin");
    page.keyboard().press("Tab");
    page.keyboard().insertText(service.file("admin-password.txt"));
    page.keyboard().press("Enter");
    page.waitForURL(service.url() + "/");
    return page;
  }

  private static void tabTo(Page page, String selector) {
    tabUntil(page, selector);
    page.keyboard().press("Enter");
  }

  private static void tabUntil(Page page, String selector) {
    for (int presses = 0;
        presses < 60 && page.locator(selector + ":focus").count() == 0;
        presses++) {
      page.keyboard().press("Tab");
    }
    assertThat(page.locator(selector + ":focus")).hasCSS("outline-style", "solid");
  }

  private static void assertFits(Page page) {
    Assertions.assertThat(page.evaluate("document.documentElement.scrollWidth"))
        .as(page.url())
        .isEqualTo(page.viewportSize().width);
  }

  private static String download(Page page, String link) throws IOException {
    Download download = page.waitForDownload(() -> page.click(link));
    return Files.readString(download.path());
  }
}
