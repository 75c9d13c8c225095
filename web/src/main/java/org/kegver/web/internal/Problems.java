package org.kegver.web.internal;

import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import org.kegver.internal.Json;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;

/** Writes a refusal as a problem of RFC 9457, the same from a filter as from a route. */
public final class Problems {
  private Problems() {}

  public static void write(HttpServletResponse response, Refusal refusal) throws IOException {
    if (response.isCommitted()) {
      // Part of another answer has gone out. Only breaking the connection shows that it is not
      // whole.
      throw new IOException("the answer broke off: " + refusal.code());
    }
    response.resetBuffer();
    response.setStatus(refusal.status().value());
    response.setContentType(MediaType.APPLICATION_PROBLEM_JSON_VALUE);
    refusal
        .retryAfter()
        .ifPresent(wait -> response.setHeader(HttpHeaders.RETRY_AFTER, seconds(wait)));
    response.getOutputStream().write(text(refusal).getBytes(StandardCharsets.UTF_8));
  }

  public static String text(Refusal refusal) {
    Json problem =
        new Json()
            .put("type", "about:blank")
            .put("title", refusal.status().getReasonPhrase())
            .put("status", refusal.status().value())
            .put("detail", refusal.getMessage())
            .put("code", refusal.code());
    refusal.members().forEach(problem::put);
    return problem + "\n";
  }

  /** Whole seconds, rounded up, for Retry-After. */
  public static String seconds(Duration wait) {
    return Long.toString(Math.max(1, (wait.toMillis() + 999) / 1000));
  }
}
