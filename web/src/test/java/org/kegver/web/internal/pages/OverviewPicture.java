package org.kegver.web.internal.pages;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.ScreenshotCaret;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.kegver.sibling.base.Json;
import org.kegver.web.TestService;
import org.kegver.web.TestService.Code;
import org.kegver.web.TestService.Enrolled;

/**
 * Makes docs/overview.png. Real keys enroll at a real service, whose clock is moved on through 30
 * days. Run {@code mvn verify -Dtest=OverviewPicture} on a machine with Chromium.
 */
class OverviewPicture {
  private static final List<String> HOSTS = List.of("atm", "branch-vpn", "payments", "kiosk");

  @Test
  void make() {
    Chromium chromium = Chromium.shared();
    try (TestService service =
        TestService.start("kegver.policy.offline-routes=api", "kegver.ca.lifetime=45d")) {
      Random random = new Random(4);
      List<Enrolled> all = new ArrayList<>();
      for (int day = 0; day < Chart.BARS; day++) {
        service.clock().advance(Duration.ofDays(1));
        for (int left = (day % 7 > 4 ? 1 : 3 + day / 10) + random.nextInt(2); left > 0; left--) {
          Code code =
              service.newCode(
                  "%s-%03d.example.org"
                      .formatted(HOSTS.get(random.nextInt(HOSTS.size())), all.size()),
                  1);
          all.add(
              random.nextInt(100) < Chart.BARS - day
                  ? service.enroll(code, service.prover(code.name()).proveOffline())
                  : service.enroll(code));
        }
        if (day % 9 == 3) {
          Enrolled copied = all.get(day);
          service
              .as(service.newCode(copied.code().name(), 1))
              .post("/api/v1/enrollments", copied.result().request());
        }
      }
      service
          .admin()
          .post(
              "/api/v1/admin/keys/" + all.get(3).keyHash() + "/compromise",
              new Json().put("reason", "Copied"))
          .assertStatus(200);
      Page page = chromium.signIn(service, 1280, true);
      assertThat(page.locator("#share")).containsText(all.size() + " allowed enrollments");
      page.setViewportSize(1280, (int) page.locator("#progress").boundingBox().y);
      page.screenshot(
          new Page.ScreenshotOptions()
              .setCaret(ScreenshotCaret.INITIAL)
              .setPath(Path.of("../docs/overview.png")));
      chromium.finishTest();
    }
  }
}
