package org.kegver.web.internal.security;

import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.security.cert.X509Certificate;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import org.kegver.web.internal.Problems;
import org.kegver.web.internal.Refusal;
import org.kegver.web.internal.connections.ClientConnection;
import org.kegver.web.internal.requester.Caller;
import org.kegver.web.internal.requester.Requesters;
import org.kegver.web.internal.workload.Workloads;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.context.SecurityContext;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.security.web.authentication.preauth.PreAuthenticatedAuthenticationToken;
import org.springframework.web.filter.OncePerRequestFilter;

/**
 * Authenticates a program: by a token, a code or a JWT in its Authorization header, or else by its
 * certificate.
 */
public final class CredentialsFilter extends OncePerRequestFilter {
  private static final List<String> OPEN_IN_EST =
      List.of("/.well-known/est/cacerts", "/.well-known/est/csrattrs");

  private final Accounts accounts;
  private final Requesters requesters;
  private final ClientCertificates certificates;
  private final Workloads workloads;
  private final RateLimits limits;

  CredentialsFilter(
      Accounts accounts,
      Requesters requesters,
      ClientCertificates certificates,
      Workloads workloads,
      RateLimits limits) {
    this.accounts = accounts;
    this.requesters = requesters;
    this.certificates = certificates;
    this.workloads = workloads;
    this.limits = limits;
  }

  /** The client's certificate chain, its own first; empty if it sent none. */
  public static List<X509Certificate> clientChain(HttpServletRequest request) {
    return request.getAttribute("jakarta.servlet.request.X509Certificate")
            instanceof X509Certificate[] chain
        ? List.of(chain)
        : List.of();
  }

  /** Challenges with Basic for EST, whose clients wait for it. Elsewhere browsers would prompt. */
  static void refuse(HttpServletRequest request, HttpServletResponse response, Refusal refusal)
      throws IOException {
    if (refusal.status() == HttpStatus.UNAUTHORIZED) {
      boolean est = request.getServletPath().startsWith("/.well-known/est");
      response.setHeader(
          HttpHeaders.WWW_AUTHENTICATE, (est ? "Basic" : "Bearer") + " realm=\"kegver\"");
    }
    Problems.write(response, refusal);
  }

  /** RFC 7030, 4.1.2: a device must get the CAs even if its own certificate is not accepted. */
  @Override
  protected boolean shouldNotFilter(HttpServletRequest request) {
    return request.getMethod().equals("GET") && OPEN_IN_EST.contains(request.getServletPath());
  }

  @Override
  protected void doFilterInternal(
      HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws ServletException, IOException {
    try {
      authenticate(request)
          .ifPresent(
              authentication -> {
                if (authentication.getPrincipal() instanceof Caller caller) {
                  ClientConnection.belongsToRequester(request, caller.requesterId());
                } else {
                  ClientConnection.belongsToAccount(request, authentication.getName());
                }
                SecurityContext context = SecurityContextHolder.createEmptyContext();
                context.setAuthentication(authentication);
                SecurityContextHolder.setContext(context);
              });
    } catch (Refusal refusal) {
      refuse(request, response, refusal);
      return;
    }
    chain.doFilter(request, response);
  }

  private Optional<Authentication> authenticate(HttpServletRequest request) {
    // A browser sends its certificate and a cached Basic password unasked, also for another site's
    // form.
    if (request.getHeader(HttpHeaders.ORIGIN) != null) {
      throw new Refusal(
          HttpStatus.FORBIDDEN, "cross-site", "These routes are for programs, not for web pages.");
    }
    String header = request.getHeader(HttpHeaders.AUTHORIZATION);
    if (header == null) {
      List<X509Certificate> chain = clientChain(request);
      return chain.isEmpty()
          ? Optional.empty()
          : Optional.of(requester(certificates.identify(chain)));
    }
    String secret = secret(header);
    if (Workloads.isJwt(secret)) {
      return Optional.of(requester(workload(secret, request)));
    }
    Optional<Authentication> found =
        secret.startsWith(Accounts.TOKEN_PREFIX)
            ? accounts
                .withToken(secret)
                .map(
                    account ->
                        new PreAuthenticatedAuthenticationToken(
                            account.name(), "", account.role().authorities()))
            : requesters
                .withCode(secret)
                .map(
                    holder -> requester(new Caller(holder.id(), holder.grant(), Optional.empty())));
    if (found.isEmpty()) {
      // Only failures are limited: secrets are unguessable, and hosts may share an address.
      limits.countFailure(request.getRemoteAddr());
      throw new Refusal(
          HttpStatus.UNAUTHORIZED, "bad-credentials", "The enrollment code or token is not known.");
    }
    return found;
  }

  private Caller workload(String jwt, HttpServletRequest request) {
    try {
      return workloads.identify(jwt);
    } catch (Refusal refusal) {
      limits.countFailure(request.getRemoteAddr());
      throw refusal;
    }
  }

  private Authentication requester(Caller caller) {
    if (requesters.get(caller.requesterId()).disabled()) {
      throw new Refusal(
          HttpStatus.FORBIDDEN,
          "requester-disabled",
          "An administrator has disabled this requester.");
    }
    limits.countRequest(caller.requesterId());
    return new PreAuthenticatedAuthenticationToken(caller, "", Role.REQUESTER.authorities());
  }

  /** The Bearer value, or the password of Basic, whose user name is ignored. */
  private static String secret(String header) {
    String[] parts = header.strip().split(" +", 2);
    if (parts.length == 2 && parts[0].equalsIgnoreCase("Bearer")) {
      return parts[1];
    }
    try {
      String pair =
          parts.length == 2 && parts[0].equalsIgnoreCase("Basic")
              ? new String(Base64.getDecoder().decode(parts[1]), StandardCharsets.UTF_8)
              : "";
      return pair.substring(pair.indexOf(':') + 1).strip();
    } catch (IllegalArgumentException notBase64) {
      return "";
    }
  }
}
