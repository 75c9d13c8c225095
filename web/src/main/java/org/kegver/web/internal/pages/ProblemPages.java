package org.kegver.web.internal.pages;

import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.kegver.web.internal.Problems;
import org.kegver.web.internal.Refusal;
import org.springframework.beans.TypeMismatchException;
import org.springframework.core.Ordered;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;
import org.springframework.web.ErrorResponse;
import org.springframework.web.multipart.MultipartException;
import org.springframework.web.servlet.HandlerExceptionResolver;
import org.springframework.web.servlet.ModelAndView;
import org.thymeleaf.spring6.view.ThymeleafViewResolver;

/** Whatever goes wrong on a page becomes a page that says so. */
@Component
record ProblemPages(ThymeleafViewResolver views) implements HandlerExceptionResolver, Ordered {

  @Override
  public int getOrder() {
    return Ordered.HIGHEST_PRECEDENCE;
  }

  @Override
  public @Nullable ModelAndView resolveException(
      HttpServletRequest request,
      HttpServletResponse response,
      @Nullable Object handler,
      Exception error) {
    // Once part of an export has gone out, only a broken connection shows that it is not whole.
    if (request.getAttribute(Viewer.ATTRIBUTE) == null || response.isCommitted()) {
      return null;
    }
    return new ModelAndView("problem", prepare(response, refusal(error)));
  }

  /** For filters, which run outside Spring MVC. */
  void write(HttpServletRequest request, HttpServletResponse response, Refusal refusal)
      throws ServletException {
    try {
      Objects.requireNonNull(views.resolveViewName("problem", Locale.ROOT))
          .render(prepare(response, refusal), request, response);
    } catch (Exception e) {
      throw new ServletException(e);
    }
  }

  private static Map<String, Object> prepare(HttpServletResponse response, Refusal refusal) {
    int status = refusal.status().value();
    response.setStatus(status);
    refusal
        .retryAfter()
        .ifPresent(wait -> response.setHeader(HttpHeaders.RETRY_AFTER, Problems.seconds(wait)));
    String title =
        switch (status) {
          case 403 -> "Not allowed";
          case 404 -> "Not found";
          case 429, 503 -> "Please wait a moment";
          default -> status < 500 ? "That did not work" : "Something went wrong";
        };
    return Map.of("title", title, "status", status, "detail", refusal.getMessage());
  }

  private static Refusal refusal(Exception error) {
    if (error instanceof TypeMismatchException) {
      return Refusal.badInput("A number was expected, in the address or in the form.");
    }
    if (error instanceof MultipartException) {
      return Refusal.badInput("The file did not arrive whole, or is larger than 1 MiB.");
    }
    return error instanceof ErrorResponse known
            && known.getStatusCode().isSameCodeAs(HttpStatus.NOT_FOUND)
        ? Refusal.notFound("page")
        : Problems.refusal(error);
  }
}
