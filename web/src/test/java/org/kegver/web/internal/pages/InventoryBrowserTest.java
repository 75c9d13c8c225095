package org.kegver.web.internal.pages;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.kegver.Prover;
import org.kegver.sibling.base.Json;
import org.kegver.web.Client;
import org.kegver.web.TestService;
import org.kegver.web.TestService.Code;
import org.kegver.web.TestService.Enrolled;
import org.kegver.web.internal.ledger.Ledgers;
import org.kegver.web.internal.search.EnrollmentSearch;
import org.kegver.web.internal.security.Accounts;

/** The inventory, the overview's links and the search, in Chromium. */
@Tag("slow")
class InventoryBrowserTest {
  private static final String DOMAIN = ".stock.test";
  private static Chromium chromium;
  private static TestService service;
  private static Enrolled many;
  private static Enrolled stolen;

  @BeforeAll
  static void start() {
    chromium = Chromium.shared();
    service = Chromium.service();
    Client team =
        service.as(
            service
                .admin()
                .post(
                    "/api/v1/admin/teams",
                    new Json()
                        .put("name", "stock")
                        .put("patterns", List.of("**" + DOMAIN))
                        .put("profiles", List.of("server")))
                .assertStatus(201)
                .field("token"));
    service.bean(Accounts.class).setPassword("test", "stock", Visitor.PASSWORD);
    String[] names = {
      "shop.inventory.test", "*.wild.inventory.test", "2001:db8::1", "münchen.inventory.test"
    };
    Code code =
        service.newCode(
            new Json().put("subject", "CN=" + names[0]).put("names", List.of(names)), names[0]);
    many =
        service.enroll(
            code, TestService.request(service.as(code), service.prover(names[0]).withNames(names)));
    stolen = service.enroll(code(team, "unit-stolen"));
    revoke(service.enroll(code(team, "unit-retired")), "cessationOfOperation");
    revoke(stolen, "keyCompromise");
    Enrolled live = service.enroll(code(team, "unit-live"));
    service
        .as(service.newCode(live.code().name(), 1))
        .post("/api/v1/enrollments", live.result().request());
  }

  @AfterEach
  void noComplaints() {
    service.clock().reset();
    chromium.finishTest();
  }

  @Test
  void aCertificateMovesThroughTheListsWithoutScripts() throws IOException {
    Page page = chromium.signIn(service, 1280, false);
    page.click("header >> text=Certificates");
    page.click(".groups summary");
    page.locator(".groups tr:has-text('stock') a").first().press("Enter");
    assertThat(page.locator(".statuses strong")).hasText(new String[] {"1", "0", "0", "2", "1"});
    assertThat(page.locator(".list tbody tr")).containsText("DNS:unit-live" + DOMAIN);
    page.click(".statuses >> text=Revoked");
    assertThat(page.locator(".subject")).containsText(new String[] {"unit-stolen", "unit-retired"});
    page.click(".statuses >> text=Compromised");
    assertThat(page.locator(".subject")).containsText("unit-stolen");
    Assertions.assertThat(export(page))
        .hasSize(2)
        .last()
        .asString()
        .contains(
            "DNS:unit-stolen",
            "revoked",
            stolen.certificate().getNotAfter().toInstant().toString());
    page.click(".owner a");
    assertThat(page.locator(".statuses strong")).hasText(new String[] {"0", "0", "0", "1", "1"});

    service.clock().advance(Duration.ofDays(70));
    page.navigate("/certificates?status=expiring&team=stock&profile=server");
    assertThat(page.locator(".statuses strong")).hasText(new String[] {"1", "1", "0", "2", "1"});
    assertThat(page.locator(".list tbody tr")).containsText("Expiring soon");
    service.clock().advance(Duration.ofDays(21));
    page.click(".statuses >> text=Expired");
    assertThat(page.locator(".statuses strong")).hasText(new String[] {"0", "0", "1", "2", "1"});
    assertThat(page.locator(".subject")).containsText("unit-live");
    page.navigate("/enrollments?name=unit-live&only=allowed");
    assertThat(page.locator(".list tbody tr")).containsText("Expired");
  }

  @Test
  void eachCountOfTheOverviewLeadsToAsManyLines() {
    Page page = chromium.signIn(service, 1280, false);
    assertThat(page.locator(".attention"))
        .containsText(
            Pattern.compile("marked as compromised.*certificates revoked", Pattern.DOTALL));
    List<Map.Entry<String, String>> counts = new ArrayList<>();
    for (Locator link : page.locator("main a[href*='#results'], main a[href*=compromises]").all()) {
      Matcher count = Pattern.compile("[1-9]\\d*").matcher(link.textContent());
      if (count.lookingAt()) {
        counts.add(Map.entry(link.getAttribute("href"), count.group()));
      }
    }
    Assertions.assertThat(counts)
        .extracting(Map.Entry::getKey)
        .anyMatch(link -> link.contains("only=refused"))
        .anyMatch(link -> link.contains("status=revoked&since="))
        .anyMatch(link -> link.contains("/compromises"));
    for (Map.Entry<String, String> count : counts.stream().distinct().toList()) {
      page.navigate(count.getKey());
      Assertions.assertThat(page.locator("a.subject").count())
          .as(count.getKey())
          .isEqualTo(Math.min(EnrollmentSearch.PAGE, Integer.parseInt(count.getValue())));
    }
  }

  @Test
  void aSearchOnAPhoneFindsWhatIsPastedAndMovesToIt() throws IOException {
    Page page = chromium.signIn(service, 375, false);
    page.setViewportSize(375, 600);
    for (String pasted :
        List.of(
            "a.wild.inventory.test",
            "https://shop.inventory.test/cart?id=1",
            "shop.inventory.test:443",
            "shop.inventory.test.",
            "2001:db8::1",
            "münchen.inventory.test",
            "subject=C = DE, CN = shop.inventory.test",
            "/C=DE/CN=shop.inventory.test")) {
      search(page, "name", pasted);
      assertThat(page.locator("a.subject")).hasAttribute("href", "/enrollments/" + many.number());
      assertThat(page.locator("a.subject")).isInViewport();
    }
    search(page, "serial", many.certificate().getSerialNumber().toString());
    String notAfter = many.certificate().getNotAfter().toInstant().toString();
    assertThat(page.locator("tbody tr")).containsText("DNS:*.wild.inventory.test");
    assertThat(page.locator("[data-label=Expires]")).hasText(notAfter.substring(0, 10));
    Assertions.assertThat(export(page).get(1)).contains(notAfter, "DNS:*.wild.inventory.test");
    search(page, "name", "unit-");
    assertThat(page.locator("a.subject"))
        .containsText(new String[] {"live", "live", "retired", "stolen"});
    search(page, "serial", "xyz");
    assertThat(page.locator("[role=alert]")).isInViewport();
    assertThat(page.locator("[name=serial]")).hasValue("xyz");
  }

  @Test
  void aTeamSeesOnlyItsOwnCertificatesAndNoCounts() {
    Page page = chromium.open(service, 1280, false);
    page.navigate("/login");
    Chromium.signIn(page, "stock", Visitor.PASSWORD);
    page.click("header >> text=Certificates");
    assertThat(page.locator("a.subject")).hasText("CN=unit-live" + DOMAIN);
    assertThat(page.locator(".statuses")).not().containsText(Pattern.compile("\\d"));
    page.fill("[name=requester]", many.code().requester());
    page.press("[name=requester]", "Enter");
    assertThat(page.locator(".empty")).hasText("No certificate matches.");
  }

  @Test
  void whatAnotherCaMustRevokeStaysOnTheOverviewUntilItIsRecorded() throws Exception {
    Code code = service.newCode("outside.inventory.test", 1);
    Prover.Result made = service.request(code);
    long id =
        Ledgers.number(service.as(code).post("/api/v1/keys", made.request()).assertStatus(200));
    String serial = Ledgers.handBack(service, code, made, 0);
    service
        .admin()
        .post("/api/v1/revocations", new Json().put("serial", serial).put("reason", "superseded"));
    Page page = chromium.signIn(service, 1280, false);
    Locator line = page.locator("tr:has-text('outside.inventory.test')");
    service.clock().advance(Duration.ofDays(400));
    page.reload();
    page.click(".attention >> text=still owed");
    assertThat(line).containsText("Revocation owed");
    service.clock().reset();
    service
        .admin()
        .post(
            "/api/v1/admin/enrollments/" + id + "/revoked-elsewhere",
            new Json().put("serials", List.of(serial)).put("note", "Order 12"))
        .assertStatus(200);
    page.reload();
    assertThat(line).hasCount(0);
    page.navigate("/certificates?status=revoked");
    assertThat(line).containsText(Pattern.compile("Revoked\\s+Handed back"));
  }

  @Test
  void eachPageIsAccessible() {
    Page page = chromium.signIn(service, 1280, true);
    for (String name :
        List.of("", "certificates", "enrollments", "compromises", "tickets", "would-be-refused")) {
      page.navigate("/" + name);
      page.evaluate("document.querySelector('main details')?.setAttribute('open', '')");
      for (int width : List.of(1280, 375)) {
        page.setViewportSize(width, 860);
        Chromium.shoot(page, "inventory-" + name + width);
        Chromium.assertAccessible(page);
      }
    }
  }

  private static Code code(Client team, String host) {
    String name = host + DOMAIN;
    return new Code(
        "",
        team.post(
                "/api/v1/admin/codes",
                new Json().put("codes", List.of(new Json().put("names", List.of(name)))))
            .assertStatus(201)
            .json()
            .at("/codes/0/code")
            .asString(),
        name);
  }

  private static void revoke(Enrolled enrolled, String reason) {
    service
        .admin()
        .post(
            "/api/v1/revocations",
            new Json()
                .put("serial", enrolled.certificate().getSerialNumber().toString(16))
                .put("reason", reason))
        .assertStatus(200);
  }

  private static void search(Page page, String field, String text) {
    page.navigate("/enrollments");
    page.fill("[name=" + field + "]", text);
    page.press("[name=" + field + "]", "Enter");
    page.waitForURL("**#results");
  }

  private static List<String> export(Page page) throws IOException {
    return Files.readAllLines(
        page.waitForDownload(() -> page.click("text=Export all as CSV")).path());
  }
}
