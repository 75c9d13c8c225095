package org.kegver.web.internal.pages;

import java.net.http.HttpClient;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.kegver.sibling.base.Text;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.http.client.JdkClientHttpRequestFactory;
import org.springframework.http.converter.FormHttpMessageConverter;
import org.springframework.security.oauth2.client.endpoint.OAuth2AccessTokenResponseClient;
import org.springframework.security.oauth2.client.endpoint.OAuth2AuthorizationCodeGrantRequest;
import org.springframework.security.oauth2.client.endpoint.RestClientAuthorizationCodeTokenResponseClient;
import org.springframework.security.oauth2.client.http.OAuth2ErrorResponseErrorHandler;
import org.springframework.security.oauth2.client.oidc.authentication.OidcIdTokenDecoderFactory;
import org.springframework.security.oauth2.client.oidc.authentication.OidcIdTokenValidator;
import org.springframework.security.oauth2.client.oidc.userinfo.OidcUserRequest;
import org.springframework.security.oauth2.client.oidc.userinfo.OidcUserService;
import org.springframework.security.oauth2.client.registration.ClientRegistration;
import org.springframework.security.oauth2.client.userinfo.DefaultOAuth2UserService;
import org.springframework.security.oauth2.core.DelegatingOAuth2TokenValidator;
import org.springframework.security.oauth2.core.OAuth2AuthenticationException;
import org.springframework.security.oauth2.core.OAuth2AuthorizationException;
import org.springframework.security.oauth2.core.OAuth2Error;
import org.springframework.security.oauth2.core.OAuth2ErrorCodes;
import org.springframework.security.oauth2.core.OAuth2TokenValidator;
import org.springframework.security.oauth2.core.OAuth2TokenValidatorResult;
import org.springframework.security.oauth2.core.http.converter.OAuth2AccessTokenResponseHttpMessageConverter;
import org.springframework.security.oauth2.core.oidc.OidcIdToken;
import org.springframework.security.oauth2.core.oidc.user.OidcUser;
import org.springframework.security.oauth2.jwt.Jwt;
import org.springframework.security.oauth2.jwt.JwtDecoderFactory;
import org.springframework.security.oauth2.jwt.JwtException;
import org.springframework.security.oauth2.jwt.JwtTimestampValidator;
import org.springframework.security.oauth2.jwt.JwtValidators;
import org.springframework.security.oauth2.jwt.NimbusJwtDecoder;
import org.springframework.web.client.RestClient;
import org.springframework.web.client.RestClientResponseException;
import org.springframework.web.client.RestTemplate;

/**
 * The calls of a sign-in, as Spring Security makes them, but each with a time-out that covers its
 * whole answer. Spring's own clients would wait for ever for a token or for the user info.
 */
@Configuration(proxyBeanMethods = false)
@SuppressWarnings(
    "removal") // Spring Security takes nothing but a RestTemplate for the keys and the user info.
class OidcCalls {
  private static final Logger LOG = LoggerFactory.getLogger(OidcCalls.class);

  private final JdkClientHttpRequestFactory requests;

  OidcCalls(OidcSettings settings) {
    requests =
        new JdkClientHttpRequestFactory(
            HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .connectTimeout(settings.timeout())
                .build());
    requests.setReadTimeout(settings.timeout());
  }

  OAuth2AccessTokenResponseClient<OAuth2AuthorizationCodeGrantRequest> tokens() {
    var tokens = new RestClientAuthorizationCodeTokenResponseClient();
    tokens.setRestClient(
        RestClient.builder()
            .requestFactory(requests)
            .configureMessageConverters(
                converters ->
                    converters
                        .addCustomConverter(new FormHttpMessageConverter())
                        .addCustomConverter(new OAuth2AccessTokenResponseHttpMessageConverter()))
            .defaultStatusHandler(new OAuth2ErrorResponseErrorHandler())
            .build());
    return grant -> {
      try {
        return tokens.getTokenResponse(grant);
      } catch (OAuth2AuthorizationException e) {
        logRefusal(
            grant.getClientRegistration(),
            "the call for the token failed: " + cause(e.getError(), e));
        throw e;
      }
    };
  }

  /** Spring Security finds this bean by type. Like Spring's default, it accepts only RS256. */
  @Bean
  JwtDecoderFactory<ClientRegistration> idTokenDecoders() {
    return registration -> {
      NimbusJwtDecoder decoder = decoder(registration);
      decoder.setJwtValidator(
          JwtValidators.createDefaultWithValidators(
              List.of(new OidcIdTokenValidator(registration))));
      decoder.setClaimSetConverter(OidcIdTokenDecoderFactory.createDefaultClaimTypeConverter());
      return token -> {
        try {
          return decoder.decode(token);
        } catch (JwtException e) {
          logRefusal(registration, "the ID token is not valid: " + e.getMessage());
          throw e;
        }
      };
    };
  }

  /**
   * The access token, if the provider signed it for this client and for the ID token's user. Its
   * audience names resource servers ("account" in Keycloak), so the client is read from azp.
   *
   * @throws JwtException if it is not such a token
   */
  Jwt accessToken(OidcUserRequest request) {
    String client = request.getClientRegistration().getClientId();
    OidcIdToken id = request.getIdToken();
    NimbusJwtDecoder decoder = decoder(request.getClientRegistration());
    decoder.setJwtValidator(
        new DelegatingOAuth2TokenValidator<>(
            new JwtTimestampValidator(),
            check("it has no expiry", token -> token.getExpiresAt() != null),
            check("it has another issuer", token -> isSame("iss", token, id)),
            check("it is about another user", token -> isSame("sub", token, id)),
            check(
                "it is for another client",
                token ->
                    token.hasClaim("azp")
                        ? client.equals(token.getClaimAsString("azp"))
                        : Objects.requireNonNullElse(token.getAudience(), List.of())
                            .contains(client))));
    return decoder.decode(request.getAccessToken().getTokenValue());
  }

  OidcUser user(OidcUserRequest request) {
    RestTemplate rest = new RestTemplate(requests);
    rest.setErrorHandler(new OAuth2ErrorResponseErrorHandler());
    DefaultOAuth2UserService info = new DefaultOAuth2UserService();
    info.setRestOperations(rest);
    OidcUserService users = new OidcUserService();
    users.setOauth2UserService(info);
    try {
      return users.loadUser(request);
    } catch (OAuth2AuthenticationException e) {
      logRefusal(
          request.getClientRegistration(),
          "the call for the user info failed: " + cause(e.getError(), e));
      throw e;
    }
  }

  /** Logs the reason for the operator, since the sign-in page tells a stranger little. */
  static void logRefusal(ClientRegistration provider, String reason) {
    LOG.warn(
        "a sign-in through {} was refused: {}",
        provider.getRegistrationId(),
        Text.printable(reason));
  }

  /** Describes a failure without its message, which quotes an answer that may hold a token. */
  private static String cause(OAuth2Error error, Exception failure) {
    Throwable root = NestedExceptionUtils.getMostSpecificCause(failure);
    return Text.quote(error.getErrorCode())
        + ", "
        + (root instanceof RestClientResponseException answer
            ? "HTTP " + answer.getStatusCode().value()
            : root.getClass().getSimpleName());
  }

  private NimbusJwtDecoder decoder(ClientRegistration registration) {
    return NimbusJwtDecoder.withJwkSetUri(
            Objects.requireNonNull(registration.getProviderDetails().getJwkSetUri()))
        .restOperations(new RestTemplate(requests))
        .build();
  }

  private static boolean isSame(String claim, Jwt token, OidcIdToken id) {
    return Objects.equals(id.getClaimAsString(claim), token.getClaimAsString(claim));
  }

  private static OAuth2TokenValidator<Jwt> check(String otherwise, Predicate<Jwt> holds) {
    return token ->
        holds.test(token)
            ? OAuth2TokenValidatorResult.success()
            : OAuth2TokenValidatorResult.failure(
                new OAuth2Error(OAuth2ErrorCodes.INVALID_TOKEN, otherwise, null));
  }
}
