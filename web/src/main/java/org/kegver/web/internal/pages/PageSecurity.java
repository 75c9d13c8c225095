package org.kegver.web.internal.pages;

import jakarta.servlet.DispatcherType;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.kegver.sibling.base.Text;
import org.kegver.web.internal.Refusal;
import org.kegver.web.internal.security.RateLimits;
import org.kegver.web.internal.security.Role;
import org.slf4j.LoggerFactory;
import org.springframework.boot.session.autoconfigure.DefaultCookieSerializerCustomizer;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.annotation.Order;
import org.springframework.http.HttpMethod;
import org.springframework.http.HttpStatus;
import org.springframework.security.access.AccessDeniedException;
import org.springframework.security.authentication.dao.DaoAuthenticationProvider;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.core.AuthenticationException;
import org.springframework.security.oauth2.core.OAuth2AuthenticationException;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.authentication.LoginUrlAuthenticationEntryPoint;
import org.springframework.security.web.csrf.CookieCsrfTokenRepository;
import org.springframework.security.web.csrf.CsrfException;
import org.springframework.security.web.csrf.CsrfFilter;
import org.springframework.security.web.header.writers.ReferrerPolicyHeaderWriter.ReferrerPolicy;

/** Who may see which page. Only a session counts here: no token, code or client certificate. */
@Configuration(proxyBeanMethods = false)
class PageSecurity {
  private static final String POLICY =
      "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

  /** Each page that is open to teams must itself keep them to their patterns. */
  private static final String[] OFFICERS_AND_TEAMS = {
    "/",
    "/password",
    "/enrollments",
    "/enrollments.csv",
    "/certificates",
    "/certificates.csv",
    "/enrollments/{id:\\d+}",
    "/enrollments/{id:\\d+}/report",
    "/enrollments/{id:\\d+}/evidence"
  };

  private static final String[] ADMINS_AND_TEAMS = {
    "/admin/codes",
    "/admin/codes/bulk",
    "/admin/codes/reset-attempts",
    "/admin/codes/disable",
    "/admin/codes/revoke",
    "/admin/codes/find",
    "/admin/codes/csv",
    "/admin/enrollments/*/compromise",
    "/admin/enrollments/*/revoke"
  };

  @Bean
  @Order(100)
  SecurityFilterChain pages(
      HttpSecurity http,
      LocalSessions sessions,
      OidcProviders providers,
      OidcCalls calls,
      SignInCookie begun,
      RateLimits limits,
      SentForms sent,
      ProblemPages problems) {
    http.authorizeHttpRequests(
            pages ->
                pages
                    .dispatcherTypeMatchers(DispatcherType.ERROR)
                    .permitAll()
                    .requestMatchers(HttpMethod.GET, "/login", "/assets/*")
                    .permitAll()
                    .requestMatchers(OFFICERS_AND_TEAMS)
                    .hasAnyRole(Role.OFFICER.name(), Role.TEAM.name())
                    .requestMatchers(ADMINS_AND_TEAMS)
                    .hasAnyRole(Role.ADMIN.name(), Role.TEAM.name())
                    .requestMatchers("/admin/**")
                    .hasRole(Role.ADMIN.name())
                    .anyRequest()
                    .hasRole(Role.OFFICER.name()))
        .addFilterBefore(new SessionFilter(sessions, providers, limits, problems), CsrfFilter.class)
        .addFilterAfter(new RepeatedFormFilter(sent, problems), CsrfFilter.class)
        .csrf(csrf -> csrf.csrfTokenRepository(csrfCookie()))
        .requestCache(cache -> cache.requestCache(new WayBack()))
        .logout(logout -> logout.logoutSuccessUrl("/login?out"))
        .exceptionHandling(
            errors ->
                errors
                    .authenticationEntryPoint(new LoginUrlAuthenticationEntryPoint("/login"))
                    .accessDeniedHandler(
                        (request, response, e) -> deny(request, response, e, problems)))
        .headers(
            headers ->
                headers
                    .contentSecurityPolicy(policy -> policy.policyDirectives(POLICY))
                    .referrerPolicy(policy -> policy.policy(ReferrerPolicy.SAME_ORIGIN)));
    if (providers.allowPasswords()) {
      http.authenticationProvider(new DaoAuthenticationProvider(sessions::load))
          .formLogin(form -> form.loginPage("/login").failureHandler(SignInPages::refuse));
    }
    if (!providers.links().isEmpty()) {
      http.oauth2Login(
          oidc ->
              oidc.loginPage("/login")
                  .authorizationEndpoint(start -> start.authorizationRequestRepository(begun))
                  .tokenEndpoint(token -> token.accessTokenResponseClient(calls.tokens()))
                  .userInfoEndpoint(info -> info.oidcUserService(providers::user))
                  .failureHandler(
                      (request, response, e) ->
                          response.sendRedirect(
                              request.getContextPath() + "/login?" + oidcFailure(e))));
    }
    return http.build();
  }

  /** In base64 a cookie could carry a NUL, on which PostgreSQL's search for the session fails. */
  @Bean
  DefaultCookieSerializerCustomizer plainSessionCookie() {
    return cookie -> cookie.setUseBase64Encoding(false);
  }

  /** The CSRF token and saved request are cookies, so anonymous visits write no database row. */
  private static CookieCsrfTokenRepository csrfCookie() {
    CookieCsrfTokenRepository tokens = new CookieCsrfTokenRepository();
    // The prefix keeps a neighbouring host from planting a token of its own.
    tokens.setCookieName("__Host-csrf");
    tokens.setCookieCustomizer(cookie -> cookie.path("/").secure(true).sameSite("Lax"));
    return tokens;
  }

  private static void deny(
      HttpServletRequest request,
      HttpServletResponse response,
      AccessDeniedException cause,
      ProblemPages problems)
      throws IOException, ServletException {
    // A sign-in replaces the CSRF token, which outdates the sign-in page in any other tab.
    if (request.getServletPath().equals("/login")
        && request.getAttribute(Viewer.ATTRIBUTE) instanceof Viewer viewer
        && viewer.signedIn()) {
      response.sendRedirect(request.getContextPath() + "/");
      return;
    }
    String detail =
        cause instanceof CsrfException
            ? "This form is out of date or came from another site, so nothing was done. Load its page again."
            : "Your role does not allow this page.";
    problems.write(request, response, new Refusal(HttpStatus.FORBIDDEN, "forbidden", detail));
  }

  private static String oidcFailure(AuthenticationException failure) {
    String code =
        failure instanceof OAuth2AuthenticationException known
            ? known.getError().getErrorCode()
            : "";
    LoggerFactory.getLogger(PageSecurity.class)
        .atWarn()
        .addKeyValue("error", Text.quote(code))
        .log("a sign-in through the provider failed");
    return code.equals(OidcProviders.NO_ROLE) ? "norole" : "provider";
  }
}
