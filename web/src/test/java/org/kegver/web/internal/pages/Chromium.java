package org.kegver.web.internal.pages;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Playwright;
import com.microsoft.playwright.options.ScreenshotCaret;
import java.io.File;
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
final class Chromium implements AutoCloseable {
  private final List<String> complaints = new CopyOnWriteArrayList<>();
  private final Playwright playwright;
  private final Browser browser;

  Chromium() {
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
    playwright =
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
              && !message.text().contains("responded with a status of 40")) {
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

  @Override
  public void close() {
    playwright.close();
  }
}
