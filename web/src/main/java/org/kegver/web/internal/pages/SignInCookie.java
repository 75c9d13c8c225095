package org.kegver.web.internal.pages;

import jakarta.servlet.http.Cookie;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.time.Clock;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.kegver.InputException;
import org.kegver.web.internal.data.StorageKey;
import org.springframework.http.HttpHeaders;
import org.springframework.http.ResponseCookie;
import org.springframework.security.oauth2.client.web.AuthorizationRequestRepository;
import org.springframework.security.oauth2.core.endpoint.OAuth2AuthorizationRequest;
import org.springframework.security.oauth2.core.endpoint.OAuth2ParameterNames;
import org.springframework.stereotype.Component;
import org.springframework.web.util.WebUtils;
import tools.jackson.databind.json.JsonMapper;

/**
 * Keeps a sign-in through a provider in a cookie until the browser returns, so that a stranger who
 * begins one writes nothing to the database. The cookie is sealed: whoever could change its nonce
 * could sign in with another's code.
 */
@Component
record SignInCookie(StorageKey key, Clock clock)
    implements AuthorizationRequestRepository<OAuth2AuthorizationRequest> {
  private static final String NAME = "__Host-sign-in";
  private static final Duration LIFE = Duration.ofMinutes(30);

  /** The attributes hold the provider's name, the nonce and PKCE's verifier. */
  record Begun(
      long endsAt,
      String authorizationUri,
      String clientId,
      @Nullable String redirectUri,
      Set<String> scopes,
      Map<String, Object> attributes) {}

  @Override
  public void saveAuthorizationRequest(
      OAuth2AuthorizationRequest begun, HttpServletRequest request, HttpServletResponse response) {
    String json =
        JsonMapper.shared()
            .writeValueAsString(
                new Begun(
                    clock.instant().plus(LIFE).toEpochMilli(),
                    begun.getAuthorizationUri(),
                    begun.getClientId(),
                    begun.getRedirectUri(),
                    begun.getScopes(),
                    begun.getAttributes()));
    set(response, key.seal(json, purpose(begun.getState())), LIFE);
  }

  @Override
  public @Nullable OAuth2AuthorizationRequest loadAuthorizationRequest(HttpServletRequest request) {
    Cookie cookie = WebUtils.getCookie(request, NAME);
    String state = request.getParameter(OAuth2ParameterNames.STATE);
    // Anything shorter lacks the nonce and the tag of AES-GCM.
    if (cookie == null || state == null || !cookie.getValue().matches("(?:[0-9a-f]{2}){28,}+")) {
      return null;
    }
    Begun begun;
    try {
      begun =
          JsonMapper.shared().readValue(key.open(cookie.getValue(), purpose(state)), Begun.class);
    } catch (InputException forgedOrOfAnotherState) {
      return null;
    }
    return clock.millis() > begun.endsAt()
        ? null
        : OAuth2AuthorizationRequest.authorizationCode()
            .authorizationUri(begun.authorizationUri())
            .clientId(begun.clientId())
            .redirectUri(begun.redirectUri())
            .scopes(begun.scopes())
            .state(state)
            .attributes(begun.attributes())
            .build();
  }

  @Override
  public @Nullable OAuth2AuthorizationRequest removeAuthorizationRequest(
      HttpServletRequest request, HttpServletResponse response) {
    OAuth2AuthorizationRequest begun = loadAuthorizationRequest(request);
    if (begun != null) {
      set(response, "", Duration.ZERO);
    }
    return begun;
  }

  /** The cookie opens only with the state that the provider sends back. */
  private static String purpose(@Nullable String state) {
    return "sign-in " + state;
  }

  private static void set(HttpServletResponse response, String value, Duration life) {
    response.addHeader(
        HttpHeaders.SET_COOKIE,
        ResponseCookie.from(NAME, value)
            .path("/")
            .secure(true)
            .httpOnly(true)
            .sameSite("Lax")
            .maxAge(life)
            .build()
            .toString());
  }
}
