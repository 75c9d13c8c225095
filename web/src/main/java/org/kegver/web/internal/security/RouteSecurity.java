package org.kegver.web.internal.security;

import org.kegver.web.internal.Problems;
import org.kegver.web.internal.Refusal;
import org.kegver.web.internal.data.CaCertificates;
import org.kegver.web.internal.data.DataFolder;
import org.kegver.web.internal.requester.Requesters;
import org.kegver.web.internal.workload.Workloads;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.annotation.Order;
import org.springframework.http.HttpMethod;
import org.springframework.http.HttpStatus;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.annotation.web.configurers.AbstractHttpConfigurer;
import org.springframework.security.config.http.SessionCreationPolicy;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.authentication.AnonymousAuthenticationFilter;

/** Who may call which route. What is not listed is denied. */
@Configuration(proxyBeanMethods = false)
public class RouteSecurity {
  /** The security settings of all API routes. They ignore cookies, so they need no CSRF token. */
  public static HttpSecurity defaults(HttpSecurity http, String... paths) {
    return http.securityMatcher(paths)
        .headers(
            headers ->
                headers.contentSecurityPolicy(
                    policy ->
                        policy.policyDirectives("default-src 'none'; frame-ancestors 'none'")))
        .sessionManagement(
            sessions -> sessions.sessionCreationPolicy(SessionCreationPolicy.STATELESS))
        .csrf(AbstractHttpConfigurer::disable)
        .logout(AbstractHttpConfigurer::disable)
        .requestCache(AbstractHttpConfigurer::disable);
  }

  private static Refusal noCredentials() {
    return new Refusal(
        HttpStatus.UNAUTHORIZED,
        "no-credentials",
        "Give an enrollment code, a token or a client certificate.");
  }

  private static Refusal wrongRole() {
    return new Refusal(
        HttpStatus.FORBIDDEN,
        "forbidden",
        "These credentials do not allow this method and route, or there is no such route.");
  }

  /** The other CAs whose client certificates may enroll. */
  @Bean
  CaCertificates otherCas(TlsSettings settings, DataFolder folder) {
    return CaCertificates.read(folder, settings.clientCas());
  }

  @Bean
  @Order(10)
  SecurityFilterChain routes(
      HttpSecurity http,
      Accounts accounts,
      Requesters requesters,
      ClientCertificates certificates,
      Workloads workloads,
      RateLimits limits) {
    String requester = Role.REQUESTER.name();
    String officer = Role.OFFICER.name();
    String team = Role.TEAM.name();
    return defaults(http, "/api/**", "/.well-known/est/**", "/actuator/**")
        .authorizeHttpRequests(
            routes ->
                routes
                    .requestMatchers(
                        HttpMethod.GET,
                        "/api/v1/parameters/**",
                        "/api/v1/ca/**",
                        "/.well-known/est/cacerts",
                        "/.well-known/est/csrattrs",
                        "/actuator/health/**")
                    .permitAll()
                    .requestMatchers(
                        HttpMethod.POST,
                        "/api/v1/tickets",
                        "/api/v1/keys",
                        "/api/v1/certificates",
                        "/api/v1/enrollments",
                        "/.well-known/est/*")
                    .hasRole(requester)
                    .requestMatchers(HttpMethod.GET, "/api/v1/requester")
                    .hasRole(requester)
                    .requestMatchers(HttpMethod.POST, "/api/v1/revocations")
                    .hasAnyRole(requester, Role.ADMIN.name(), team)
                    // Each route that is open to teams must itself keep them to their patterns.
                    .requestMatchers(
                        HttpMethod.GET,
                        "/api/v1/enrollments",
                        "/api/v1/enrollments/{id:\\d+}",
                        "/api/v1/enrollments/{id:\\d+}/evidence")
                    .hasAnyRole(officer, team)
                    .requestMatchers(
                        HttpMethod.POST,
                        "/api/v1/admin/codes",
                        "/api/v1/admin/requesters/*/reset-attempts",
                        "/api/v1/admin/requesters/*/disable")
                    .hasAnyRole(Role.ADMIN.name(), team)
                    .requestMatchers(HttpMethod.GET, "/api/v1/openapi.json")
                    .hasAnyRole(requester, officer, team)
                    .requestMatchers("/api/v1/verify")
                    .hasAnyRole(requester, officer)
                    .requestMatchers(HttpMethod.GET, "/api/v1/enrollments/**", "/api/v1/ledger/**")
                    .hasRole(officer)
                    .requestMatchers(HttpMethod.GET, "/actuator/prometheus")
                    .hasRole(Role.MONITOR.name())
                    .requestMatchers("/api/v1/admin/**")
                    .hasRole(Role.ADMIN.name())
                    .anyRequest()
                    .denyAll())
        .addFilterBefore(
            new CredentialsFilter(accounts, requesters, certificates, workloads, limits),
            AnonymousAuthenticationFilter.class)
        .exceptionHandling(
            errors ->
                errors
                    .authenticationEntryPoint(
                        (request, response, e) ->
                            CredentialsFilter.refuse(request, response, noCredentials()))
                    .accessDeniedHandler(
                        (request, response, e) -> Problems.write(response, wrongRole())))
        .build();
  }
}
