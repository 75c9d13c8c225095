package org.kegver.web.internal.pages;

import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.Cookie;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Base64;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.kegver.sibling.base.Bytes;
import org.kegver.web.internal.RandomSecrets;
import org.kegver.web.internal.data.StorageKey;
import org.springframework.context.annotation.Bean;
import org.springframework.core.annotation.Order;
import org.springframework.core.convert.ConversionService;
import org.springframework.core.convert.support.GenericConversionService;
import org.springframework.core.serializer.support.DeserializingConverter;
import org.springframework.core.serializer.support.SerializingConverter;
import org.springframework.http.HttpHeaders;
import org.springframework.http.ResponseCookie;
import org.springframework.security.core.context.SecurityContext;
import org.springframework.session.web.http.SessionRepositoryFilter;
import org.springframework.stereotype.Component;
import org.springframework.web.filter.OncePerRequestFilter;
import org.springframework.web.util.WebUtils;

/**
 * Encrypts each session attribute under the storage key, and binds it to a secret that only its
 * browser has, in a second cookie. An attribute that does not open is absent, and is never
 * deserialized. So someone with the database can neither make a session nor use another's.
 *
 * <p>Spring Session tells its converters nothing of the request, so this filter runs before it.
 */
@Component
@Order(SessionRepositoryFilter.DEFAULT_ORDER - 1)
final class SessionEncryption extends OncePerRequestFilter {
  /** The prefix keeps a neighbouring host from planting a secret that it knows. */
  private static final String COOKIE = "__Host-session-key";

  private record Browser(String secret, HttpServletResponse response) {}

  private static final ThreadLocal<Browser> BROWSER = new ThreadLocal<>();

  private final StorageKey key;

  SessionEncryption(StorageKey key) {
    this.key = key;
  }

  /** Spring Session finds this by its name. */
  @Bean
  @SuppressWarnings("NullAway") // A converter may return null, which Spring takes for no value.
  ConversionService springSessionConversionService() {
    GenericConversionService service = new GenericConversionService();
    service.addConverter(Object.class, byte[].class, this::encrypt);
    service.addConverter(byte[].class, Object.class, this::decrypt);
    return service;
  }

  @Override
  protected void doFilterInternal(
      HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws ServletException, IOException {
    Cookie cookie = WebUtils.getCookie(request, COOKIE);
    BROWSER.set(new Browser(cookie == null ? "" : cookie.getValue(), response));
    try {
      chain.doFilter(request, response);
    } finally {
      BROWSER.remove();
    }
  }

  @Override
  protected boolean shouldNotFilterErrorDispatch() {
    return false;
  }

  @Override
  protected boolean shouldNotFilterAsyncDispatch() {
    return false;
  }

  private byte[] encrypt(Object attribute) {
    Browser browser = Objects.requireNonNull(BROWSER.get(), "only a request may change a session");
    // Each sign-in gets a new secret, since the browser's last user may know the old one.
    if (browser.secret().isEmpty() || attribute instanceof SecurityContext) {
      browser = new Browser(RandomSecrets.random(32).hex(), browser.response());
      BROWSER.set(browser);
      ResponseCookie cookie =
          ResponseCookie.from(COOKIE, browser.secret())
              .path("/")
              .secure(true)
              .httpOnly(true)
              .sameSite("Lax")
              .build();
      browser.response().addHeader(HttpHeaders.SET_COOKIE, cookie.toString());
    }
    String plain =
        Base64.getEncoder().encodeToString(new SerializingConverter().convert(attribute));
    return Bytes.fromHex(key.seal(plain, purpose(browser))).toArray();
  }

  private @Nullable Object decrypt(byte[] stored) {
    return Optional.ofNullable(BROWSER.get())
        .flatMap(browser -> key.tryOpen(Bytes.of(stored).hex(), purpose(browser)))
        .map(Base64.getDecoder()::decode)
        .map(new DeserializingConverter(SessionEncryption.class.getClassLoader())::convert)
        .orElse(null);
  }

  private static String purpose(Browser browser) {
    return "session " + browser.secret();
  }
}
