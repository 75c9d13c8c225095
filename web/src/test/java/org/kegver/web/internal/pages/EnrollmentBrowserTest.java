package org.kegver.web.internal.pages;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.FilePayload;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.kegver.Prover;
import org.kegver.web.TestService;
import org.kegver.web.TestService.Code;
import org.kegver.web.TestService.Enrolled;
import org.kegver.web.internal.enroll.Decisions;
import org.kegver.web.internal.enroll.KeyHistory;
import org.kegver.web.internal.ledger.Ledgers;

/** An enrollment's page, its forms, and "Check a request", in Chromium. */
@Tag("slow")
class EnrollmentBrowserTest {
  private final Chromium chromium = Chromium.shared();
  private final TestService service = Chromium.service();

  @AfterEach
  void noComplaints() {
    chromium.finishTest();
  }

  @Test
  void aRefusalLeadsWithItsCauseAndMarkingFromItNamesTheOwner() throws Exception {
    Enrolled owner = service.enroll(service.newCode("owner.page.test", 1));
    long renewal = Ledgers.renew(service, owner);
    long reused = refused(service.newCode("owner.page.test", 1), owner.result());
    long greedy =
        refused(
            service.newCode("modest.page.test", 1),
            service.prover("greedy.page.test").proveOffline());
    Page page = chromium.signIn(service, 1280, true);

    page.navigate("/enrollments/" + greedy);
    assertThat(page.locator(".answer h2")).containsText("names that it may not have");
    assertThat(page.locator(".answer dl div:has-text('Names allowed') dd"))
        .hasText("DNS:modest.page.test");
    assertThat(page.locator(".checks")).isHidden();
    look(page, "refused-names");

    page.navigate("/enrollments/" + reused);
    assertThat(page.locator("#owner a")).hasAttribute("href", "/enrollments/" + owner.number());
    page.click("#mark summary");
    page.check("[name=onlyThisKey]");
    page.fill("#mark [name=reason]", "   ");
    page.click("#mark button");
    assertThat(page.locator("[role=alert]")).containsText("Give a reason");
    assertThat(page.locator("[name=onlyThisKey]")).isChecked();
    page.fill("#mark [name=reason]", "Laptop <b>stolen</b>");
    page.click("#mark button");
    Assertions.assertThat(page.innerText("#effects"))
        .contains(
            "its key is in use", owner.code().requester(), serial(owner.number()), serial(renewal));
    Assertions.assertThat(service.bean(KeyHistory.class).isCompromised(owner.keyHash())).isFalse();
    look(page, "confirm-mark");
    page.click("#confirm button");
    assertThat(page.locator("[role=status]")).containsText("2 certificates revoked");

    page.click("#owner a");
    assertThat(page.locator(".answer"))
        .containsText(
            Pattern.compile(
                "marked by admin at .*“Laptop <b>stolen</b>”.*revoked by admin at .*keyCompromise",
                Pattern.DOTALL));
    assertThat(page.locator("#line li")).hasCount(2);
    assertThat(page.locator("#line a")).hasText("Enrollment " + renewal);
    assertThat(page.locator("#record")).containsText(owner.code().requester());
    assertThat(page.locator("#signature")).containsText(Pattern.compile("is good.*own CA"));
    assertThat(page.locator("#terms")).isVisible();
    look(page, "marked");
    page.click("text=Printable report");
    page.waitForURL("**/report");
    look(page, "marked-report");
  }

  @Test
  void withoutScriptsACertificateIsRevokedOnceAndAnotherExpires() {
    Enrolled retired = service.enroll(service.newCode("retired.page.test", 1));
    Enrolled old = service.enroll(service.newCode("old.page.test", 1));
    Page page = chromium.signIn(service, 375, false);
    Page stale = page.context().newPage();
    for (Page tab : List.of(stale, page)) {
      tab.navigate("/enrollments/" + retired.number());
      tab.press("#revoke summary", "Enter");
      tab.selectOption("[name=crlReason]", "cessationOfOperation");
    }
    page.press("#revoke button", "Enter");
    assertThat(page.locator("#effects")).containsText(serial(retired.number()));
    page.press("#confirm button", "Enter");
    assertThat(page.locator(".answer"))
        .containsText(
            Pattern.compile("is revoked.*by admin at .*its host was retired", Pattern.DOTALL));
    stale.press("#revoke button", "Enter");
    assertThat(stale.locator("[role=status]")).containsText("Nothing changed");

    service
        .clock()
        .advance(
            Duration.between(service.clock().instant(), old.certificate().getNotAfter().toInstant())
                .plusDays(1));
    try {
      page.navigate("/enrollments/" + old.number());
      assertThat(page.locator(".answer h2")).hasText("This certificate has expired");
      assertThat(page.locator("#revoke")).hasCount(0);
    } finally {
      service.clock().reset();
    }
  }

  @Test
  void aRevocationAtAnotherCaIsOwedUntilItIsRecorded() throws Exception {
    Code code = service.newCode("outside.page.test", 1);
    Prover.Result made = service.request(code);
    long id =
        Ledgers.number(service.as(code).post("/api/v1/keys", made.request()).assertStatus(200));
    String serial = Ledgers.handBack(service, code, made, 0);
    Page page = chromium.signIn(service, 1280, true);
    page.navigate("/enrollments/" + id);
    assertThat(page.locator("#signature"))
        .containsText(
            Pattern.compile("could not be checked.*handed back.*anyone could have made it"));
    page.click("#revoke summary");
    page.selectOption("[name=crlReason]", "superseded");
    page.click("#revoke button");
    page.click("#confirm button");
    assertThat(page.locator(".answer h2")).hasText("This certificate must still be revoked");
    look(page, "owed");
    Assertions.assertThat(owed()).contains(code.name());

    page.fill("[name=note]", "Order 4711");
    page.click("#revoked-elsewhere button");
    assertThat(page.locator("#effects")).containsText(serial);
    page.click("#confirm button");
    assertThat(page.locator(".answer"))
        .containsText(
            Pattern.compile(
                "was ordered by admin.*recorded by admin at .*“Order 4711”", Pattern.DOTALL));
    Assertions.assertThat(owed()).doesNotContain(code.name());
  }

  @Test
  void aDroppedFileIsClearedAndWhatWasPastedIsKept() {
    String request = service.enroll(service.newCode("pasted.page.test", 1)).result().requestPem();
    String cut = request.substring(0, 300);
    Page page = chromium.signIn(service, 1280, true);
    page.navigate("/check");
    page.fill("textarea", cut);
    dropLargeFile(page);
    look(page, "check-dropped");
    page.click("text=Remove the file");
    page.click("#request .primary");
    assertThat(page.locator(".answer h2")).hasText("Not verified");
    assertThat(page.locator("textarea")).hasValue(cut);
    look(page, "check-failed");

    dropLargeFile(page);
    page.fill("textarea", request);
    page.click("#request .primary");
    assertThat(page.locator(".answer h2")).hasText("Verified online");
    assertThat(page.locator("#owner a")).containsText("pasted.page.test");
    look(page, "check-verified");

    Page plain = chromium.signIn(service, 375, false);
    plain.navigate("/check");
    plain.fill("textarea", request);
    plain.setInputFiles("[name=file]", new FilePayload("other.csr", "text/plain", new byte[1]));
    plain.click("#request .primary");
    assertThat(plain.locator("[role=alert]")).containsText("not both");
    plain.click("#request .primary");
    assertThat(plain.locator(".answer h2")).hasText("Verified online");
  }

  private static void dropLargeFile(Page page) {
    page.waitForLoadState();
    page.dispatchEvent(
        "#request",
        "drop",
        Map.of(
            "dataTransfer",
            page.evaluateHandle(
                "() => { const data = new DataTransfer(); data.items.add(new File([new Uint8Array(2e6)], 'disk.iso')); return data; }")));
    assertThat(page.locator("#chosen")).isVisible();
  }

  private static void look(Page page, String name) {
    Chromium.shoot(page, name + "-1280");
    page.setViewportSize(375, 860);
    Chromium.shoot(page, name + "-375");
    Chromium.assertAccessible(page);
    page.setViewportSize(1280, 860);
  }

  private long refused(Code code, Prover.Result made) {
    return Ledgers.number(
        service.as(code).post("/api/v1/enrollments", made.request()).assertStatus(403));
  }

  private String serial(long enrollment) {
    return service.bean(Decisions.class).get(enrollment).certificate().orElseThrow().serial();
  }

  private String owed() {
    return service.admin().get("/api/v1/enrollments?only=revocation-owed").assertStatus(200).text();
  }
}
