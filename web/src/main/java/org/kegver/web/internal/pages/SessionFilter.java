package org.kegver.web.internal.pages;

import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpSession;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import org.kegver.web.internal.Refusal;
import org.kegver.web.internal.connections.ClientConnection;
import org.kegver.web.internal.security.RateLimits;
import org.springframework.security.authentication.AnonymousAuthenticationToken;
import org.springframework.security.authentication.UsernamePasswordAuthenticationToken;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.security.oauth2.client.authentication.OAuth2AuthenticationToken;
import org.springframework.web.filter.OncePerRequestFilter;

/** Ends sessions that are out of date, names the viewer, and slows the guessing of passwords. */
final class SessionFilter extends OncePerRequestFilter {
  /** Failed sign-ins are limited per address, so many addresses could still take all threads. */
  private static final int MAX_SIGN_INS_AT_ONCE = 16;

  private final Semaphore places = new Semaphore(MAX_SIGN_INS_AT_ONCE);
  private final LocalSessions sessions;
  private final OidcProviders providers;
  private final RateLimits limits;
  private final ProblemPages problems;

  SessionFilter(
      LocalSessions sessions, OidcProviders providers, RateLimits limits, ProblemPages problems) {
    this.sessions = sessions;
    this.providers = providers;
    this.limits = limits;
    this.problems = problems;
  }

  @Override
  protected void doFilterInternal(
      HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws ServletException, IOException {
    Viewer viewer = viewer(request);
    request.setAttribute(Viewer.ATTRIBUTE, viewer);
    if (viewer.signedIn()) {
      ClientConnection.belongsToAccount(request, viewer.name());
    }
    if (!isSignIn(request)) {
      chain.doFilter(request, response);
      return;
    }
    // Read the form first, so that a slow sender holds no permit and is not counted as a try.
    request.getParameterMap();
    try {
      signIn(request, response, chain);
    } catch (Refusal refusal) {
      problems.write(request, response, refusal);
    }
  }

  /** Whether this is a sign-in, which costs a password hash or calls to a provider. */
  private static boolean isSignIn(HttpServletRequest request) {
    String path = request.getServletPath();
    return (request.getMethod().equals("POST") && path.equals("/login"))
        || path.startsWith("/login/oauth2/");
  }

  private void signIn(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws ServletException, IOException {
    if (!places.tryAcquire()) {
      throw Refusal.unavailable(
          "busy", "Too many people are signing in. Try again shortly.", Duration.ofSeconds(2));
    }
    try {
      // Count the try as a failure until it succeeds, or parallel tries would all pass the limit.
      limits.countFailure(request.getRemoteAddr());
      chain.doFilter(request, response);
    } finally {
      places.release();
    }
    Authentication after = SecurityContextHolder.getContext().getAuthentication();
    if (after instanceof UsernamePasswordAuthenticationToken
        || after instanceof OAuth2AuthenticationToken) {
      limits.forgiveFailure(request.getRemoteAddr());
    }
  }

  private Viewer viewer(HttpServletRequest request) {
    Authentication user = SecurityContextHolder.getContext().getAuthentication();
    if (user == null || user instanceof AnonymousAuthenticationToken) {
      return Viewer.NOBODY;
    }
    Viewer viewer = Viewer.of(user);
    if (viewer.local()
        ? providers.allowPasswords() && sessions.isCurrent(user)
        : !providers.links().isEmpty()) {
      return viewer;
    }
    SecurityContextHolder.clearContext();
    Optional.ofNullable(request.getSession(false)).ifPresent(HttpSession::invalidate);
    return Viewer.NOBODY;
  }
}
