package org.kegver.web.internal.pages;

import jakarta.servlet.http.Cookie;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.time.Duration;
import org.springframework.http.HttpHeaders;
import org.springframework.http.ResponseCookie;
import org.springframework.web.util.WebUtils;

/** Takes a word across a redirect to the sign-in page, where there is no session to hold it. */
final class NoteCookie {
  private NoteCookie() {}

  static void set(HttpServletResponse response, String name, String word) {
    ResponseCookie cookie =
        ResponseCookie.from(name, word)
            .path("/")
            .secure(true)
            .httpOnly(true)
            .sameSite("Lax")
            .maxAge(word.isEmpty() ? Duration.ZERO : Duration.ofMinutes(1))
            .build();
    response.addHeader(HttpHeaders.SET_COOKIE, cookie.toString());
  }

  /** Reads the word and deletes it. It is empty if there is none. */
  static String take(HttpServletRequest request, HttpServletResponse response, String name) {
    Cookie cookie = WebUtils.getCookie(request, name);
    if (cookie == null) {
      return "";
    }
    set(response, name, "");
    return cookie.getValue();
  }
}
