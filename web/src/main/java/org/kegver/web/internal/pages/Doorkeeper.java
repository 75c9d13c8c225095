package org.kegver.web.internal.pages;

import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpSession;
import java.io.IOException;
import java.util.Optional;
import org.kegver.web.internal.Refusal;
import org.kegver.web.internal.security.RateLimits;
import org.springframework.security.authentication.AnonymousAuthenticationToken;
import org.springframework.security.authentication.UsernamePasswordAuthenticationToken;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.web.filter.OncePerRequestFilter;

/** Ends sessions that are out of date, names the viewer, and slows the guessing of passwords. */
final class Doorkeeper extends OncePerRequestFilter {
  private final LocalSessions sessions;
  private final Providers providers;
  private final RateLimits limits;
  private final ProblemPages problems;

  Doorkeeper(
      LocalSessions sessions, Providers providers, RateLimits limits, ProblemPages problems) {
    this.sessions = sessions;
    this.providers = providers;
    this.limits = limits;
    this.problems = problems;
  }

  @Override
  protected void doFilterInternal(
      HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws ServletException, IOException {
    request.setAttribute(Viewer.ATTRIBUTE, viewer(request));
    if (!request.getMethod().equals("POST") || !request.getServletPath().equals("/login")) {
      chain.doFilter(request, response);
      return;
    }
    try {
      // A try counts as wrong until it proves right, or many at once would all get past the limit.
      limits.countFailure(request.getRemoteAddr());
    } catch (Refusal refusal) {
      problems.write(request, response, refusal);
      return;
    }
    chain.doFilter(request, response);
    if (SecurityContextHolder.getContext().getAuthentication()
        instanceof UsernamePasswordAuthenticationToken) {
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
