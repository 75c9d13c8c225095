package org.kegver.web.internal;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.catalina.connector.ClientAbortException;
import org.apache.tomcat.util.http.InvalidParameterException;
import org.kegver.sibling.base.Json;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.TypeMismatchException;
import org.springframework.dao.DataAccessException;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.security.web.firewall.RequestRejectedException;
import org.springframework.transaction.TransactionException;
import org.springframework.web.ErrorResponse;

/** Writes a refusal as a problem of RFC 9457, the same from a filter as from a route. */
public final class Problems {
  private static final Logger LOG = LoggerFactory.getLogger(Problems.class);

  private static final String BROKEN = "The body did not arrive whole, or the connection broke.";

  private Problems() {}

  /** For a call whose body cannot be read, or whose answer cannot be sent. */
  public static Refusal brokenCall() {
    return Refusal.badInput(BROKEN);
  }

  /** Whether a browser is going to show the answer. */
  public static boolean wantsPage(HttpServletRequest request) {
    return String.valueOf(request.getHeader(HttpHeaders.ACCEPT)).contains("text/html");
  }

  public static void write(HttpServletResponse response, Refusal refusal) throws IOException {
    if (response.isCommitted()) {
      // Tomcat has handled the broken connection. Anyone can hang up, so it is not logged.
      if (refusal.getMessage().equals(BROKEN)) {
        return;
      }
      // Part of another answer was already sent. Breaking the connection is the only way to show
      // the client that it is incomplete.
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

  /** Maps any exception to a refusal for the caller, and logs the service's own faults. */
  public static Refusal refusal(Exception error) {
    if (error instanceof Refusal refusal) {
      return refusal;
    }
    if (error instanceof TypeMismatchException mismatch) {
      return Refusal.badInput(
          "The value of " + mismatch.getPropertyName() + " has the wrong form.");
    }
    // Parameters and headers are parsed on first use. These messages quote them, so none is logged.
    if (error instanceof InvalidParameterException || error instanceof RequestRejectedException) {
      return Refusal.badInput(
          "A parameter or a header is malformed: it lacks a name, is not UTF-8, or has a control character.");
    }
    if (error instanceof ErrorResponse known && known.getStatusCode().is4xxClientError()) {
      return new Refusal(
          HttpStatus.valueOf(known.getStatusCode().value()),
          "bad-input",
          String.valueOf(known.getBody().getDetail()));
    }
    if (error instanceof DataAccessException || error instanceof TransactionException) {
      // Do not log the driver's message, which can quote a row and so a ticket.
      LOG.atError()
          .addKeyValue("error", error.getClass().getName())
          .addKeyValue("sqlState", sqlState(error))
          .log("the database failed");
      return Refusal.unavailable(
          "cannot-record",
          "The ledger cannot be reached, so nothing was answered. Try again shortly.",
          Duration.ofSeconds(5));
    }
    if (Stream.<Throwable>iterate(error, Objects::nonNull, Throwable::getCause)
        .anyMatch(ClientAbortException.class::isInstance)) {
      return brokenCall();
    }
    LOG.error("a call failed", error);
    return new Refusal(
        HttpStatus.INTERNAL_SERVER_ERROR,
        "internal-error",
        "The service failed; its log says why.");
  }

  private static String sqlState(Exception error) {
    return error.getCause() instanceof SQLException sql ? String.valueOf(sql.getSQLState()) : "";
  }

  /** Whole seconds, rounded up, for Retry-After. */
  public static String seconds(Duration wait) {
    return Long.toString(Math.max(1, (wait.toMillis() + 999) / 1000));
  }
}
