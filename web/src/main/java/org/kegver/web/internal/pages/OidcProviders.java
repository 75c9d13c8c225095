package org.kegver.web.internal.pages;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.kegver.InputException;
import org.kegver.sibling.base.Text;
import org.kegver.web.internal.security.Role;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.security.oauth2.client.oidc.userinfo.OidcUserRequest;
import org.springframework.security.oauth2.client.registration.ClientRegistration;
import org.springframework.security.oauth2.client.registration.ClientRegistrationRepository;
import org.springframework.security.oauth2.core.OAuth2AuthenticationException;
import org.springframework.security.oauth2.core.oidc.user.DefaultOidcUser;
import org.springframework.security.oauth2.core.oidc.user.OidcUser;
import org.springframework.security.oauth2.jwt.JwtException;
import org.springframework.stereotype.Component;
import org.springframework.util.StringUtils;

/** The OpenID Connect providers that are configured, if any. */
@Component
final class OidcProviders {
  static final String NO_ROLE = "no_role";

  record Link(String id, String name) {}

  private final List<Link> links = new ArrayList<>();
  private final OidcSettings settings;
  private final OidcCalls calls;

  OidcProviders(
      ObjectProvider<ClientRegistrationRepository> repository,
      OidcSettings settings,
      OidcCalls calls) {
    this.settings = settings;
    this.calls = calls;
    if (repository.getIfAvailable() instanceof Iterable<?> all) {
      for (Object each : all) {
        ClientRegistration registration = (ClientRegistration) each;
        if (!registration.getScopes().contains("openid")
            || !StringUtils.hasText(registration.getProviderDetails().getJwkSetUri())) {
          throw new InputException(
              "the sign-in provider "
                  + Text.quote(registration.getRegistrationId())
                  + " needs the scope openid, and an issuer-uri or a jwk-set-uri");
        }
        links.add(new Link(registration.getRegistrationId(), registration.getClientName()));
      }
    }
    if (!links.isEmpty() && settings.rolesClaim().isEmpty()) {
      throw new InputException(
          "with a sign-in provider, kegver.oidc.roles-claim must name the claim that holds roles");
    }
  }

  List<Link> links() {
    return List.copyOf(links);
  }

  /** With a provider, passwords are off by default, as they would bypass its second factor. */
  boolean allowPasswords() {
    return links.isEmpty() || settings.localAccounts();
  }

  OidcUser user(OidcUserRequest request) {
    OidcUser user = calls.user(request);
    Role role = role(request, user);
    String name =
        request
            .getClientRegistration()
            .getProviderDetails()
            .getUserInfoEndpoint()
            .getUserNameAttributeName();
    return new DefaultOidcUser(
        role.authorities(),
        user.getIdToken(),
        user.getUserInfo(),
        name == null || name.isEmpty() ? "sub" : name);
  }

  /** Falls back on the access token, the only place where Keycloak puts roles by default. */
  private Role role(OidcUserRequest request, OidcUser user) {
    String claim = "the claim " + Text.quote(settings.rolesClaim());
    Map<String, Object> claims = user.getClaims();
    if (settings.roles(claims).isEmpty()) {
      try {
        claims = calls.accessToken(request).getClaims();
      } catch (JwtException e) {
        throw noRole(
            request,
            claim
                + " is not in the ID token or the user info, and the access token is not valid: "
                + e.getMessage());
      }
    }
    String cause =
        settings.roles(claims).isEmpty()
            ? " is not in the ID token, the user info or the access token"
            : " has neither "
                + Text.quote(settings.admin())
                + " nor "
                + Text.quote(settings.officer());
    return settings.role(claims).orElseThrow(() -> noRole(request, claim + cause));
  }

  private static OAuth2AuthenticationException noRole(OidcUserRequest request, String cause) {
    OidcCalls.logRefusal(
        request.getClientRegistration(),
        "for the user "
            + Text.quote(String.valueOf(request.getIdToken().getSubject()))
            + ", "
            + cause);
    return new OAuth2AuthenticationException(NO_ROLE);
  }
}
