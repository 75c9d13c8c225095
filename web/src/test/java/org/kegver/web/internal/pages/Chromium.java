package org.kegver.web.internal.pages;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Playwright;
import com.microsoft.playwright.options.ScreenshotCaret;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.kegver.web.TestService;

/**
 * The Chromium on PATH. Whatever it complains of, a violation of the CSP above all, fails the test.
 */
final class Chromium {
  private static Chromium shared;
  private static TestService sharedService;

  private final List<String> complaints = new CopyOnWriteArrayList<>();
  private final Browser browser;

  private Chromium() {
    Path program =
        Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
            .map(folder -> Path.of(folder, "chromium"))
            .filter(Files::isExecutable)
            .findFirst()
            .orElseGet(
                () -> {
                  System.err.println("SKIPPED: chromium is not installed");
                  return abort("chromium is not installed");
                });
    Playwright playwright =
        Playwright.create(
            new Playwright.CreateOptions().setEnv(Map.of("PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1")));
    browser =
        playwright
            .chromium()
            .launch(
                new BrowserType.LaunchOptions()
                    .setExecutablePath(program)
                    .setArgs(List.of("--disable-gpu", "--disable-quic")));
  }

  /** The one browser of this JVM. Playwright's driver closes it when the JVM ends. */
  static synchronized Chromium shared() {
    if (shared == null) {
      shared = new Chromium();
    }
    return shared;
  }

  /** The service that browser tests share. Each uses names of its own, and spoils nothing. */
  static synchronized TestService service() {
    if (sharedService == null) {
      sharedService = TestService.start("kegver.policy.offline-routes=api");
    }
    return sharedService;
  }

  /** A window that is signed in as the first administrator. */
  Page signIn(TestService service, int width, boolean scripts) {
    Page page = open(service, width, scripts);
    page.navigate("/login");
    signIn(page, "admin", service.file("admin-password.txt"));
    return page;
  }

  /** Fills in the sign-in page, and waits for the page that follows. */
  static void signIn(Page page, String name, String password) {
    page.fill("[name=username]", name);
    page.fill("[name=password]", password);
    page.click("main button");
    page.waitForSelector(".who");
  }

  /**
   * Fails on any violation that axe-core finds, on a backtick, and if the page is wider than its
   * window. The window must allow scripts, since axe-core waits for timers.
   */
  static void assertAccessible(Page page) {
    page.waitForLoadState();
    try (InputStream script = Chromium.class.getResourceAsStream("/axe.min.js")) {
      page.evaluate("() => {" + new String(script.readAllBytes(), StandardCharsets.UTF_8) + "\n}");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    // To preload, axe-core would fetch the style sheets, which the policy forbids.
    Object violations =
        page.evaluate(
            """
            async () => (await axe.run({preload: false, resultTypes: ['violations']})).violations
                .flatMap(rule => rule.nodes.map(node => rule.id + ': ' + node.html)).join('\\n')
            """);
    assertThat(violations).as(page.url()).isEqualTo("");
    assertThat(page.innerText("body")).doesNotContain("`");
    assertThat(page.evaluate("document.documentElement.scrollWidth"))
        .as("the width of " + page.url())
        .isEqualTo(page.viewportSize().width);
  }

  /** A window with no cookies. It takes the service's self-signed certificate. */
  Page open(TestService service, int width, boolean scripts) {
    Page page =
        browser
            .newContext(
                new Browser.NewContextOptions()
                    .setBaseURL(service.url())
                    .setIgnoreHTTPSErrors(true)
                    .setViewportSize(width, 860)
                    .setJavaScriptEnabled(scripts))
            .newPage();
    page.onConsoleMessage(
        message -> {
          if (message.type().equals("error")
              && !message.text().contains("responded with a status of 4")) {
            complaints.add(message.text());
          }
        });
    page.onPageError(complaints::add);
    page.onDialog(
        dialog -> {
          complaints.add("a dialog: " + dialog.message());
          dialog.dismiss();
        });
    page.onRequest(
        request -> {
          if (!request.url().startsWith(service.url() + "/")) {
            complaints.add("a request to " + request.url());
          }
        });
    return page;
  }

  /** With -Dkegver.screenshots, saves the page in target/screenshots, for people to look at. */
  static void shoot(Page page, String name) {
    if (!Boolean.getBoolean("kegver.screenshots")) {
      return;
    }
    page.screenshot(
        new Page.ScreenshotOptions()
            .setCaret(ScreenshotCaret.INITIAL)
            .setFullPage(true)
            .setPath(Path.of("target", "screenshots", name + ".png")));
  }

  List<String> complaints() {
    return complaints;
  }

  void finishTest() {
    browser.contexts().forEach(context -> context.close());
    List<String> seen = List.copyOf(complaints);
    complaints.clear();
    assertThat(seen).isEmpty();
  }
}
