package org.kegver.web.internal.api;

import jakarta.servlet.FilterChain;
import jakarta.servlet.RequestDispatcher;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Objects;
import java.util.regex.Pattern;
import org.kegver.web.internal.Problems;
import org.kegver.web.internal.Refusal;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;
import org.springframework.web.bind.annotation.ControllerAdvice;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.filter.OncePerRequestFilter;

/**
 * Writes RFC 9457 problems for errors that arise before a route: an unknown path or method, a URL
 * that Spring Security rejects, or a database that fails while a credential is looked up.
 */
@Component
@Order(Ordered.HIGHEST_PRECEDENCE + 5)
final class ProblemFilter extends OncePerRequestFilter {
  private static final Pattern ROUTES =
      Pattern.compile("/+(api|actuator|\\.well-known/est)([/;].*)?");

  /** Java's own HTTP client also accepts HTML, so a route's errors stay problems for everyone. */
  static boolean isForPage(HttpServletRequest request) {
    return Problems.wantsPage(request)
        && !ROUTES.matcher(String.valueOf(request.getRequestURI())).matches();
  }

  static Refusal refusal(int status) {
    return switch (status) {
      case 404 -> Refusal.notFound("route");
      case 405 ->
          new Refusal(
              HttpStatus.METHOD_NOT_ALLOWED,
              "method-not-allowed",
              "This route does not take this method.");
      default ->
          new Refusal(
              Objects.requireNonNullElse(HttpStatus.resolve(status), HttpStatus.BAD_REQUEST),
              status < 500 ? "bad-input" : "internal-error",
              "The service cannot take a call with this URL or these headers.");
    };
  }

  @Override
  protected boolean shouldNotFilter(HttpServletRequest request) {
    Object failed = request.getAttribute(RequestDispatcher.ERROR_REQUEST_URI);
    return !ROUTES.matcher(Objects.toString(failed, request.getRequestURI())).matches();
  }

  @Override
  protected boolean shouldNotFilterErrorDispatch() {
    return false;
  }

  @Override
  protected void doFilterInternal(
      HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws IOException {
    // Spring has sent an error, or Tomcat has refused the call, and now asks for the error page.
    if (request.getAttribute(RequestDispatcher.ERROR_STATUS_CODE) instanceof Integer status) {
      Problems.write(response, refusal(status));
      return;
    }
    try {
      chain.doFilter(request, response);
    } catch (ServletException e) {
      Problems.write(
          response, Problems.refusal(e.getCause() instanceof Exception cause ? cause : e));
    } catch (RuntimeException e) {
      Problems.write(response, Problems.refusal(e));
    }
  }

  /** Whatever goes wrong in a route becomes a problem of RFC 9457. */
  @ControllerAdvice(annotations = RestController.class)
  static final class RouteErrors {
    @ExceptionHandler
    void handle(Exception error, HttpServletResponse response) throws IOException {
      Problems.write(response, Problems.refusal(error));
    }
  }
}
