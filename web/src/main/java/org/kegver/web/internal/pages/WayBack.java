package org.kegver.web.internal.pages;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import jakarta.servlet.http.HttpServletResponse;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.kegver.web.internal.Problems;
import org.springframework.http.HttpHeaders;
import org.springframework.security.web.savedrequest.CookieRequestCache;
import org.springframework.security.web.util.UrlUtils;

/**
 * Remembers, in cookies, the page to which a sign-in returns and whether a session had ended. For a
 * form or a download, that is the page that it came from: a browser that is sent to a download
 * stays on the sign-in page.
 */
final class WayBack extends CookieRequestCache {
  static final String ENDED = "__Host-ended";

  private static final Pattern DOWNLOAD = Pattern.compile(".*(?:\\.csv|/evidence|/pack)");
  private static final Pattern FORM =
      Pattern.compile("/admin(/enrollments/\\d+)/.*|(/admin/\\w+)/.*");

  @Override
  public void saveRequest(HttpServletRequest request, HttpServletResponse response) {
    if (!Problems.wantsPage(request)) {
      return;
    }
    boolean get = request.getMethod().equals("GET");
    if (request.getRequestedSessionId() != null) {
      NoteCookie.set(response, ENDED, get ? "page" : "form");
    }
    boolean isPage = get && !DOWNLOAD.matcher(request.getRequestURI()).matches();
    super.saveRequest(isPage ? request : origin(request), response);
  }

  /** The page on which the form with this path is. Any other path stays as it is. */
  static String pageOf(String path) {
    Matcher form = FORM.matcher(path);
    return form.matches() ? form.replaceFirst("$1$2") : path;
  }

  /** Only the referrer's path and query are used, so the way back never leaves this host. */
  private static HttpServletRequest origin(HttpServletRequest request) {
    String site =
        UrlUtils.buildFullRequestUrl(
            request.getScheme(), request.getServerName(), request.getServerPort(), "/", null);
    String referrer = String.valueOf(request.getHeader(HttpHeaders.REFERER));
    String[] parts =
        (referrer.startsWith(site) ? referrer.substring(site.length() - 1) : "/").split("\\?", 2);
    return new HttpServletRequestWrapper(request) {
      @Override
      public String getRequestURI() {
        return pageOf(parts[0]);
      }

      @Override
      public @Nullable String getQueryString() {
        return parts.length > 1 ? parts[1] : null;
      }
    };
  }
}
