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
import org.springframework.boot.webmvc.autoconfigure.error.ErrorViewResolver;
import org.springframework.core.Ordered;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;
import org.springframework.web.ErrorResponse;
import org.springframework.web.HttpRequestMethodNotSupportedException;
import org.springframework.web.multipart.MultipartException;
import org.springframework.web.servlet.HandlerExceptionResolver;
import org.springframework.web.servlet.ModelAndView;
import org.thymeleaf.spring6.view.ThymeleafViewResolver;

/** Whatever goes wrong on a page becomes a page that says so. */
@Component
record ProblemPages(ThymeleafViewResolver views)
    implements HandlerExceptionResolver, ErrorViewResolver, Ordered {
  private static final String ONLY_FORMS =
      "This address cannot be opened in this way. If it showed the answer to a form, fill in that form again. Nothing was done.";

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
    return new ModelAndView("problem", prepare(request, response, refusal(error)));
  }

  /** For what Tomcat or a filter refused before any page was asked. */
  @Override
  public ModelAndView resolveErrorView(
      HttpServletRequest request, HttpStatus status, Map<String, Object> unused) {
    String detail =
        switch (status.value()) {
          case 404 -> "There is no such page.";
          case 405 -> ONLY_FORMS;
          case 413 ->
              "The form or its file is larger than 1 MiB, so nothing was done. Go back, and send less.";
          default ->
              status.is5xxServerError()
                  ? "The service failed; its log says why."
                  : "The service cannot read this address or form, so nothing was done.";
        };
    return new ModelAndView("problem", model(request, status.value(), detail));
  }

  /** For filters, which run outside Spring MVC. */
  void write(HttpServletRequest request, HttpServletResponse response, Refusal refusal)
      throws ServletException {
    try {
      Objects.requireNonNull(views.resolveViewName("problem", Locale.ROOT))
          .render(prepare(request, response, refusal), request, response);
    } catch (Exception e) {
      throw new ServletException(e);
    }
  }

  private static Map<String, Object> prepare(
      HttpServletRequest request, HttpServletResponse response, Refusal refusal) {
    int status = refusal.status().value();
    response.setStatus(status);
    refusal
        .retryAfter()
        .ifPresent(wait -> response.setHeader(HttpHeaders.RETRY_AFTER, Problems.seconds(wait)));
    return model(request, status, refusal.getMessage());
  }

  private static Map<String, Object> model(HttpServletRequest request, int status, String detail) {
    String path = request.getServletPath();
    String page = WayBack.pageOf(path);
    String title =
        switch (status) {
          case 403 -> "Not allowed";
          case 404 -> "Not found";
          case 429, 503 -> "Please wait a moment";
          default -> status < 500 ? "That did not work" : "Something went wrong";
        };
    return Map.of(
        "title",
        title,
        "status",
        status,
        "detail",
        PageText.plain(detail),
        "back",
        page.equals(path) ? "/" : page,
        Viewer.ATTRIBUTE,
        Objects.requireNonNullElse(request.getAttribute(Viewer.ATTRIBUTE), Viewer.NOBODY));
  }

  private static Refusal refusal(Exception error) {
    if (error instanceof TypeMismatchException) {
      return Refusal.badInput("A number was expected, in the address or in the form.");
    }
    if (error instanceof HttpRequestMethodNotSupportedException) {
      return new Refusal(HttpStatus.METHOD_NOT_ALLOWED, "method-not-allowed", ONLY_FORMS);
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
