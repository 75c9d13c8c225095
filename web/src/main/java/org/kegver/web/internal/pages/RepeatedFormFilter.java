package org.kegver.web.internal.pages;

import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.kegver.web.internal.Problems;
import org.kegver.web.internal.Refusal;
import org.springframework.dao.DataAccessException;
import org.springframework.http.HttpHeaders;
import org.springframework.web.filter.OncePerRequestFilter;
import org.springframework.web.util.ContentCachingResponseWrapper;

/**
 * Lets a form act once, and gives each repetition the first answer. A browser shows only the answer
 * to the second click, so that one must have the secrets too.
 *
 * <p>Spring masks the CSRF token anew for each page. So two posts with the same token and fields
 * come from the same form, and no template needs a field of its own.
 */
final class RepeatedFormFilter extends OncePerRequestFilter {
  private static final String ACTED = RepeatedFormFilter.class.getName();
  private static final String OWN_PASSWORD = "/password";

  /** This post only looks something up, so it may be sent again at any time. */
  private static final String SEARCH = CodePages.PAGE + "/find";

  private final SentForms sent;
  private final ProblemPages problems;

  RepeatedFormFilter(SentForms sent, ProblemPages problems) {
    this.sent = sent;
    this.problems = problems;
  }

  /** A handler that acts and then answers with a page calls this. A redirect is always kept. */
  static void keepAnswer() {
    Forms.request().setAttribute(ACTED, true);
  }

  @Override
  protected boolean shouldNotFilter(HttpServletRequest request) {
    String path = request.getServletPath();
    return !request.getMethod().equals("POST")
        || !(path.startsWith("/admin/") || path.equals(OWN_PASSWORD))
        || path.equals(SEARCH)
        || request.getParameter("_csrf") == null;
  }

  @Override
  protected void doFilterInternal(
      HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws ServletException, IOException {
    Viewer viewer = (Viewer) request.getAttribute(Viewer.ATTRIBUTE);
    // A changed password ends the session, so its repetition comes from nobody.
    boolean ownPassword = request.getServletPath().equals(OWN_PASSWORD);
    if (!viewer.signedIn() && !ownPassword) {
      chain.doFilter(request, response);
      return;
    }
    SentForms.Form form = sent.form(contents(ownPassword ? "" : viewer.name(), request));
    Optional<SentForms.Answer> earlier;
    try {
      earlier = viewer.signedIn() ? sent.claim(form) : sent.answer(form);
    } catch (Refusal | DataAccessException e) {
      problems.write(request, response, Problems.refusal(e));
      return;
    }
    if (earlier.isPresent()) {
      repeat(earlier.orElseThrow(), response);
    } else if (viewer.signedIn()) {
      act(form, request, response, chain);
    } else {
      chain.doFilter(request, response);
    }
  }

  private void act(
      SentForms.Form form,
      HttpServletRequest request,
      HttpServletResponse response,
      FilterChain chain)
      throws ServletException, IOException {
    // The page is held back until it is kept, since the browser may have hung up on this post.
    ContentCachingResponseWrapper held = new ContentCachingResponseWrapper(response);
    try {
      chain.doFilter(request, held);
    } finally {
      String location = Objects.requireNonNullElse(held.getHeader(HttpHeaders.LOCATION), "");
      try {
        if (!location.isEmpty() || request.getAttribute(ACTED) != null) {
          String page = new String(held.getContentAsByteArray(), StandardCharsets.UTF_8);
          sent.keep(form, new SentForms.Answer(location, page));
        } else {
          sent.release(form);
        }
      } catch (DataAccessException e) {
        // The claim stays and refuses repetitions, so this answer is the only one and must go out.
        logger.warn("the answer to a form could not be kept: " + e.getClass().getName());
      }
    }
    held.copyBodyToResponse();
  }

  private static void repeat(SentForms.Answer answer, HttpServletResponse response)
      throws IOException {
    if (answer.location().isEmpty()) {
      response.setContentType("text/html;charset=UTF-8");
      response.getWriter().write(answer.page());
    } else {
      response.sendRedirect(answer.location());
    }
  }

  private static List<String> contents(String viewer, HttpServletRequest request) {
    List<String> contents = new ArrayList<>(List.of(viewer, request.getServletPath()));
    new TreeMap<>(request.getParameterMap())
        .forEach(
            (name, values) ->
                Arrays.stream(values).forEach(value -> Collections.addAll(contents, name, value)));
    return contents;
  }
}
