package org.kegver.web.internal.pages;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.FilePayload;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.kegver.web.TestService;
import org.kegver.web.TestService.Code;
import org.kegver.web.internal.params.ParameterSets;
import org.kegver.web.internal.security.Accounts;
import org.kegver.web.internal.security.Role;
import org.springframework.jdbc.core.simple.JdbcClient;

/** The administrator's pages, and what all pages share, in Chromium. */
@Tag("slow")
class AdministratorBrowserTest {
  private final Chromium chromium = Chromium.shared();
  private final TestService service = Chromium.service();

  @AfterEach
  void noComplaints() {
    chromium.finishTest();
  }

  @Test
  void aBatchIsMadeOnceFoundAndRevoked() throws IOException {
    Page page = chromium.signIn(service, 375, true);
    List<String> addresses = new ArrayList<>();
    page.context().onRequest(request -> addresses.add(request.url()));
    page.navigate("/admin/codes");
    page.fill("[name=devices]", "till-1.shop.test www.shop.test\ntill-2.shop.test");
    page.fill("#bulk [name=uses]", "3");
    page.click("#bulk button");
    check(page, "codes-preview");
    sendTwice(page, "#confirm");
    assertThat(page.locator(".new-code")).hasCount(2);
    assertThat(page.locator(".new-code").first())
        .containsText(
            Pattern.compile(
                "kegver enroll --ca "
                    + service.url()
                    + ".*till-1.shop.test, DNS:www.shop.test.*Expires.*UTC.*3 certificates",
                Pattern.DOTALL));
    check(page, "codes-made");
    String code = page.locator(".new-code").last().locator("dd").first().innerText();
    page.context().grantPermissions(List.of("clipboard-read", "clipboard-write"));
    page.getByText("Copy the code").last().click();
    assertThat(page.getByText("Copied")).isVisible();
    Assertions.assertThat(page.evaluate("navigator.clipboard.readText()")).isEqualTo(code);
    Assertions.assertThat(
            Files.readString(page.waitForDownload(() -> page.click("text=Save as CSV")).path()))
        .startsWith("\"code\",\"label\"")
        .contains(code);
    service.enroll(new Code("", code, "till-2.shop.test"));

    page.navigate("/admin/codes");
    check(page, "codes");
    find(page, "SHOP.test");
    assertThat(page.locator("tbody tr")).hasCount(2);
    find(page, code);
    assertThat(page.locator("tbody tr")).hasCount(1);
    page.click("text=Its batch");
    check(page, "codes-batch");
    page.selectOption("[name=reason]", "cessationOfOperation");
    page.click("text=Disable and revoke");
    assertThat(page.locator("#effects")).containsText("1 certificate will be revoked");
    assertThat(page.locator("#affected")).containsText("till-2.shop.test");
    check(page, "revoke");
    page.click("#confirm button");
    assertThat(page.locator("[role=status]"))
        .hasText("2 requesters disabled, and 1 certificate revoked.");
    page.click("text=Disable…");
    assertThat(page.locator("[role=alert]")).containsText("Nothing changed");
    Assertions.assertThat(addresses).noneMatch(address -> address.contains("kgv_"));
  }

  @Test
  void anAccountIsMadeOnceAndLosesItsTokenWithItsPassword() {
    Page page = chromium.signIn(service, 375, true);
    page.navigate("/admin/accounts");
    page.fill("#new [name=name]", "Night Shift");
    page.selectOption("#new [name=role]", "admin");
    page.click("#new button");
    assertThat(page.locator("[role=alert]")).containsText("name has 1 to 64");
    assertThat(page.locator("#new [name=name]")).hasValue("Night Shift");
    assertThat(page.locator("#new [name=role]")).hasValue("admin");
    page.fill("#new [name=name]", "night-shift");
    sendTwice(page, "#new");
    Accounts accounts = service.bean(Accounts.class);
    Assertions.assertThat(accounts.hasPassword("night-shift", page.innerText(".secrets dd")))
        .isTrue();
    check(page, "secrets");

    String token = accounts.newToken("test", "night-shift");
    page.click("text=Done");
    Locator row = page.locator("tr:has-text('night-shift')");
    row.locator("summary").click();
    assertThat(row.getByText("Remove token")).isVisible();
    check(page, "accounts");
    row.getByText("New password").click();
    assertThat(page.locator("#effects")).containsText("token stops working");
    page.click("#confirm button");
    assertThat(page.locator("[role=status]")).containsText("token of night-shift is removed");
    service.as(token).get("/api/v1/enrollments").assertStatus(401);
  }

  @Test
  void aDistrustWarnsAndARotationShows() {
    Page page = chromium.signIn(service, 375, true);
    page.navigate("/admin/parameters");
    page.click("text=Distrust these parameters");
    page.fill("[name=from]", "2020-01-01");
    page.fill("[name=reason]", "  ");
    page.click("text=Show what this affects");
    assertThat(page.locator("[role=alert]")).containsText("Give a reason");
    assertThat(page.locator("[name=from]")).hasValue("2020-01-01");
    page.fill("[name=reason]", "Leaked");
    page.click("text=Show what this affects");
    assertThat(page.locator("#effects")).containsText("all enrollment stops");
    Assertions.assertThat(service.bean(ParameterSets.class).current()).isPresent();

    JdbcClient db = service.bean(JdbcClient.class);
    long now = service.clock().millis();
    db.sql("insert into running_rotations values ('other', 'admin', ?, ?)")
        .params(now, now)
        .update();
    page.click("#confirm a");
    assertThat(page.locator("#running")).containsText("being made");
    assertThat(page.getByText("Make new parameters")).isDisabled();
    db.sql("update running_rotations set alive_at = 0").update();
    assertThat(page.locator(".notice.bad")).containsText("broke off");
    check(page, "parameters");
    db.sql("delete from running_rotations").update();
  }

  @Test
  void anEndedSessionSaysSoAndLeadsBackWithoutScripts() {
    String name = Visitor.hire(service, Role.ADMIN);
    Page page = chromium.open(service, 1280, false);
    page.navigate("/enrollments?name=nothing");
    Chromium.signIn(page, name, Visitor.PASSWORD);
    service.bean(LocalSessions.class).endAll(name);
    page.click("a[href*='enrollments.csv']");
    assertThat(page.locator("[role=status]")).containsText("Your session has ended.");
    Chromium.signIn(page, name, Visitor.PASSWORD);
    assertThat(page).hasURL(service.url() + "/enrollments?name=nothing");

    page.navigate("/admin/codes");
    page.fill("#one [name=names]", "late.shop.test");
    service.bean(LocalSessions.class).endAll(name);
    page.click("#one button");
    assertThat(page.locator("[role=status]")).containsText("the form was not carried out");
    page.fill("[name=username]", name);
    page.fill("[name=password]", "wrong");
    page.click("main button");
    assertThat(page.locator("[name=username]")).hasValue(name);
    Chromium.signIn(page, name, Visitor.PASSWORD);
    assertThat(page).hasURL(service.url() + "/admin/codes");
  }

  @Test
  void errorsArePages() {
    Page page = chromium.open(service, 375, true);
    page.navigate("/login");
    check(page, "login");
    Chromium.signIn(page, "admin", service.file("admin-password.txt"));
    page.navigate("/password");
    check(page, "password");
    for (String path : List.of("/a%2Fb", "/a;b", "/admin/codes/bulk")) {
      page.navigate(path);
      assertThat(page.locator("h1")).hasText("That did not work");
    }
    check(page, "problem");
    page.click("text=Back to the page");
    page.setInputFiles("[name=file]", new FilePayload("list.csv", "text/csv", new byte[1_100_000]));
    page.click("#bulk button");
    assertThat(page.locator("main")).containsText("larger than 1 MiB");
  }

  private static void find(Page page, String text) {
    page.fill("[name=q]", text);
    page.press("[name=q]", "Enter");
  }

  /** As in a double click, the service gets the form twice, and only one answer is shown. */
  private static void sendTwice(Page page, String form) {
    page.route(
        "**/admin/**",
        route -> {
          route.fetch();
          route.resume();
        },
        new Page.RouteOptions().setTimes(1));
    page.click(form + " button");
  }

  private static void check(Page page, String name) {
    Chromium.assertAccessible(page);
    Chromium.shoot(page, name + "-375");
    page.setViewportSize(1280, 860);
    Chromium.shoot(page, name + "-1280");
    page.setViewportSize(375, 860);
  }
}
